// The words and picks of a vector of games. Highway compiles this header once for each target.
#if defined(INAROW_ENGINES_GENERATOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INAROW_ENGINES_GENERATOR_INL
#undef INAROW_ENGINES_GENERATOR_INL
#else
#define INAROW_ENGINES_GENERATOR_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "inarow/detect/stamps-inl.hpp"
#include "inarow/game/random.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

static_assert(std::endian::native == std::endian::little, "blocks are read as 16-bit lanes");

static_assert(kGroup % kGamesPerBlock == 0);

class GroupGenerator {
 public:
  explicit GroupGenerator(std::uint64_t seed) {
    for (int block = 0; block < kGroup / kGamesPerBlock; ++block)
      for (int round = 0; round <= kArsRounds; ++round)
        std::ranges::copy(round_key(seed, round), &keys_[round][2 * block]);
  }

  // Turns to the group that starts with `first_game`, a multiple of kGroup.
  HWY_INLINE void seek(std::uint64_t first_game) {
    const hn::CappedTag<std::uint64_t, kHalves> d;
    const auto blocks =
        hn::Add(hn::Set(d, first_game / kGamesPerBlock), hn::ShiftRight<1>(hn::Iota(d, 0)));
    hn::Store(blocks, d, counters_);
  }

  // The words of kDraws consecutive draws. Several at once hide each other's latency.
  template <int kDraws>
  HWY_INLINE std::array<Words, kDraws> words(int first_draw, std::uint32_t attempt = 0) const {
    std::array<Words, kDraws> words;
    const std::uint64_t high_half = counter_of(0, first_draw, attempt)[1];
    if constexpr (simd::kIsScalar) {
      for (int i = 0; i < kDraws; ++i)
        std::memcpy(&words[i], ars(keys_[0][0], {counters_[0], high_half + i}).data(),
                    sizeof(Block));
    } else {
      WordVector vectors[kDraws];
      encrypt<kDraws>(WordTag(), 0, high_half, vectors);
      for (int i = 0; i < kDraws; ++i) words[i].store(vectors[i], 0);
    }
    return words;
  }

  // Generator::pick() for a vector of games, given the first words of that draw.
  HWY_INLINE WordVector pick(const Words& first_words, int game, int draw, int choices) const {
    const WordTag d;
    return pick(first_words, game, draw, hn::Set(d, kChoices[choices].count),
                hn::Set(d, kChoices[choices].rejection_limit));
  }

  // The same where each game has its own number of choices. A limit is less than that number, so it
  // is seldom looked up.
  HWY_INLINE WordVector pick(const Words& first_words, int game, int draw,
                             const Words& choices) const {
    const WordVector word = first_words.load(game), factor = choices.load(game);
    if (HWY_LIKELY(hn::AllFalse(WordTag(), hn::Lt(hn::Mul(word, factor), factor))))
      return hn::MulHigh(word, factor);
    Words limits;
    for (int i = game; i < game + kLanes; ++i)
      limits.of_game[i] = kChoices[choices.of_game[i]].rejection_limit;
    return pick(first_words, game, draw, factor, limits.load(game));
  }

 private:
  HWY_INLINE WordVector pick(const Words& first_words, int game, int draw, WordVector factor,
                             WordVector limit) const {
    WordVector word = first_words.load(game);
    for (std::uint32_t attempt = 1;; ++attempt) {
      const auto rejected = hn::Lt(hn::Mul(word, factor), limit);
      if (HWY_LIKELY(hn::AllFalse(WordTag(), rejected))) return hn::MulHigh(word, factor);
      word = hn::IfThenElse(rejected, words<1>(draw, attempt)[0].load(game), word);
    }
  }

  static constexpr int kHalves = 2 * kGroup / kGamesPerBlock;

  // Vectors are filled faster from memory than from a register.
  struct Choices {
    std::uint16_t count, rejection_limit;
  };
  static constexpr auto kChoices = [] {
    std::array<Choices, kMaxCells + 1> table{};
    for (std::uint16_t count = 1; count <= kMaxCells; ++count)
      table[count] = {count, rejection_limit(count)};
    return table;
  }();

  template <int kDraws, class D>
  HWY_INLINE void encrypt(D d, int block, std::uint64_t high_half, hn::Vec<D>* out) const {
    if constexpr (!simd::kHasWideAes && hn::MaxLanes(D()) > kGamesPerBlock) {
      // AES takes one block at a time here: join the results once, and not after every round.
      const hn::Half<D> part;
      hn::Vec<hn::Half<D>> lower[kDraws], upper[kDraws];
      encrypt<kDraws>(part, block, high_half, lower);
      encrypt<kDraws>(part, block + hn::Lanes(part) / kGamesPerBlock, high_half, upper);
      for (int i = 0; i < kDraws; ++i) out[i] = Combine(d, upper[i], lower[i]);
    } else {
      const hn::Repartition<std::uint8_t, D> d8;
      const hn::Repartition<std::uint64_t, D> d64;
      const auto next_draw = OddEven(hn::Set(d64, 1), hn::Zero(d64));
      auto counter = OddEven(hn::Set(d64, high_half), hn::Load(d64, counters_ + 2 * block));
      hn::Vec<decltype(d8)> states[kDraws];
      for (auto& state : states) {
        state = hn::BitCast(d8, hn::Xor(counter, hn::Load(d64, keys_[0])));
        counter = hn::Add(counter, next_draw);
      }
#pragma GCC unroll 8
      for (int round = 1; round <= kArsRounds; ++round) {
        const auto key = hn::BitCast(d8, hn::Load(d64, keys_[round]));
        for (auto& state : states)
          state = round < kArsRounds ? AESRound(state, key) : AESLastRound(state, key);
      }
      for (int i = 0; i < kDraws; ++i) out[i] = hn::BitCast(d, states[i]);
    }
  }

  alignas(Words) std::uint64_t keys_[kArsRounds + 1][kHalves] = {};  // repeated for each block
  alignas(Words) std::uint64_t counters_[kHalves] = {};              // in their low halves
};

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
