// shuffled_deck() for each game, with the top card first. Scalar code deals a few cards ahead of
// the games, which then take theirs together.
#if defined(INAROW_ROWS_DECKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INAROW_ROWS_DECKS_INL
#undef INAROW_ROWS_DECKS_INL
#else
#define INAROW_ROWS_DECKS_INL
#endif

#include <array>
#include <memory>
#include <utility>

#include "inarow/engines/dice-inl.hpp"
#include "inarow/engines/rows/lanes-inl.hpp"
#include "inarow/selfplay.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

class Decks {
 public:
  static constexpr int kHand = 8;

  explicit Decks(const Match& match) : dice_(match.seed), cells_(cell_count(match.rules)) {
    for (int i = 0; i < cells_; ++i)
      new_deck_[i] = static_cast<std::uint8_t>(pack(cell_at(match.rules, cells_ - 1 - i)));
  }

  // The games must come in order.
  HWY_INLINE void start(int lane, std::uint64_t game) {
    if (!picks_ || game % kGroup == 0) draw_picks(game - game % kGroup);
    picks_of_[lane] = {picks_, picks_->data() + game % kGroup};
    decks_[lane] = new_deck_;
    dealt_.of_game[lane] = taken_.of_game[lane] = 0;
  }

  // Deals a hand to those of the games that have room for one.
  HWY_NOINLINE void deal(Games games) {
    games = hn::And(games, hn::Lt(hn::Sub(dealt_.load(0), taken_.load(0)), each(kHand + 1)));
    for_each_lane(games, [&](int lane) {
      const std::size_t top = dealt_.of_game[lane];
      std::uint8_t* const deck = decks_[lane].data();
      const std::uint8_t* const picks = picks_of_[lane].get() + top * kGroup;
      Words* const cards = &cards_[top % std::size(cards_)];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kHand; ++i)
        cards[i].of_game[lane] = std::exchange(deck[picks[i * kGroup]], deck[top + i]);
    });
    dealt_.store(simd::add_if(games, dealt_.load(0), each(kHand)), 0);
  }

  // The next card of each of these games.
  HWY_INLINE WordVector take(Games games) {
    const WordVector taken = taken_.load(0);
    const Games empty_handed = hn::And(games, hn::Eq(taken, dealt_.load(0)));
    if (HWY_UNLIKELY(any(empty_handed))) deal(empty_handed);
    taken_.store(simd::plus_one_if(WordTag(), games, taken), 0);
    return look_up<2 * kHand>(cards_, taken);
  }

 private:
  static constexpr int kRoom = kRowBits * kRowBits;  // for two hands past the deck's end
  using Deck = std::array<std::uint8_t, kRoom>;
  using Picks = std::array<std::uint8_t, kRoom * kGroup>;  // by place in the deck, then by game

  HWY_NOINLINE void draw_picks(std::uint64_t first_game) {
    picks_ = std::make_shared_for_overwrite<Picks>();
    dice_.seek(first_game);
    for (int low = 0; low < cells_; low += kHand) {
      const auto words = dice_.words<kHand>(low);
      for (int draw = low; draw < std::min(low + kHand, cells_); ++draw) {
        const WordVector picks = dice_.pick(words[draw - low], 0, draw, draw + 1);
        const hn::Rebind<std::uint8_t, WordTag> bytes;
        hn::StoreU(hn::TruncateTo(bytes, hn::Sub(each(cells_ - 1), picks)), bytes,
                   &(*picks_)[(cells_ - 1 - draw) * kGroup]);
      }
    }
    std::fill_n(picks_->begin() + cells_ * kGroup, 2 * kHand * kGroup, 0);
  }

  GroupDice dice_;
  Words cards_[2 * kHand] = {}, dealt_{}, taken_{};
  alignas(Words) Deck new_deck_{};
  std::array<Deck, kLanes> decks_{};
  std::shared_ptr<Picks> picks_;  // of the latest group; they last until its last game ends
  std::array<std::shared_ptr<const std::uint8_t>, kLanes> picks_of_;
  int cells_;
};

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
