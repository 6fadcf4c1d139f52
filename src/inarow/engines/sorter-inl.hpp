// Puts the stamps of a vector of games in order, which gives their moves. Highway compiles this
// header once for each target.
#if defined(INAROW_ENGINES_SORTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INAROW_ENGINES_SORTER_INL
#undef INAROW_ENGINES_SORTER_INL
#else
#define INAROW_ENGINES_SORTER_INL
#endif

#include <bit>
#include <vector>

#include "inarow/engines/dice-inl.hpp"
#include "inarow/policies/deck.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

// A sorting network compares the same places whatever they hold, so each lane can sort a game.
class StampSorter {
 public:
  // A key is a stamp, and below it the cell.
  using KeyTag = hn::ScalableTag<std::uint32_t>;
  static constexpr int kGames = static_cast<int>(hn::MaxLanes(KeyTag()));

  explicit StampSorter(const std::vector<int>& cells)
      : cells_(cells), keys_(std::bit_ceil(cells.size())) {
    for (Keys& padding : keys_) std::ranges::fill(padding.of_game, UINT32_MAX);
  }

  // The games from `first` on, of the group that the board and the dice are at.
  HWY_NOINLINE void sort(const Words* board, const GroupDice& dice, int first) {
    const KeyTag d;
    for (Keys* keys = keys_.data(); const int cell : cells_) {
      const auto stamps = hn::Load(hn::Rebind<Stamp, KeyTag>(), board[cell].of_game + first);
      hn::Store(hn::Or(hn::ShiftLeft<16>(hn::PromoteTo(d, stamps)), hn::Set(d, cell)), d,
                (keys++)->of_game);
    }
    for (std::size_t block = 2; block <= keys_.size(); block *= 2) merge<true>(block);
    for (std::size_t place = 1; place < cells_.size(); ++place) {
      const auto difference =
          hn::Xor(hn::Load(d, keys_[place - 1].of_game), hn::Load(d, keys_[place].of_game));
      if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Eq(hn::ShiftRight<16>(difference), hn::Zero(d)))))
        settle_ties(place, dice, first);
    }
  }

  std::int16_t cell(std::size_t place, int lane) const {
    return static_cast<std::int16_t>(keys_[place].of_game[lane]);
  }

 private:
  struct alignas(4 * kGames) Keys {
    std::uint32_t of_game[kGames];
  };

  struct LaneDice {
    const GroupDice& dice;
    int game;

    std::uint16_t word(int draw, std::uint32_t attempt) const {
      return dice.words<1>(draw, attempt)[0].of_game[game];
    }
  };

  // Batcher's bitonic merge of each block's two sorted halves. Its first step compares a place with
  // its mirror image, and each further one with the place half a smaller block away.
  template <bool kMirrors>
  void merge(std::size_t block) {
    if (block == 2) return take_steps<2, kMirrors>(block);
    if (block == 4) return take_steps<4, kMirrors>(block);
    take_steps<8, kMirrors>(block);
    if (block > 8) merge<false>(block / 8);
  }

  // As many steps as kHeld keys can take among themselves, in registers.
  template <int kHeld, bool kMirrors>
  HWY_INLINE void take_steps(std::size_t block) {
    const KeyTag d;
    const std::size_t stride = block / kHeld;
    const Keys* const end = keys_.data() + cells_.size();
    for (Keys* start = keys_.data(); start < end; start += block) {
      for (std::size_t offset = 0; offset < stride; ++offset) {
        const auto place = [&](int i) {
          return start[i * stride + (kMirrors && 2 * i >= kHeld ? stride - 1 - offset : offset)]
              .of_game;
        };
        hn::Vec<KeyTag> held[kHeld];
#pragma GCC unroll 8
        for (int i = 0; i < kHeld; ++i) held[i] = hn::Load(d, place(i));
#pragma GCC unroll 3
        for (int half = kHeld / 2; half > 0; half /= 2) {
#pragma GCC unroll 8
          for (int i = 0; i < kHeld; ++i) {
            const int other = kMirrors && 2 * half == kHeld ? kHeld - 1 - i : i ^ half;
            if (other < i) continue;
            const auto low = hn::Min(held[i], held[other]);
            held[other] = hn::Max(held[i], held[other]);
            held[i] = low;
          }
        }
#pragma GCC unroll 8
        for (int i = 0; i < kHeld; ++i) hn::Store(held[i], d, place(i));
      }
    }
  }

  // One step of an insertion sort.
  HWY_NOINLINE void settle_ties(std::size_t place, const GroupDice& dice, int first) {
    const auto unpack = [](std::uint32_t key) {
      return StampedCell{static_cast<Stamp>(key >> 16), static_cast<int>(key & 0xffff)};
    };
    for (int lane = 0; lane < kGames; ++lane) {
      for (std::size_t at = place; at > 0; --at) {
        std::uint32_t &key = keys_[at].of_game[lane], &before = keys_[at - 1].of_game[lane];
        if ((key ^ before) >> 16 != 0 ||
            !comes_before(unpack(key), unpack(before), LaneDice{dice, first + lane}))
          break;
        std::swap(key, before);
      }
    }
  }

  std::vector<int> cells_;
  std::vector<Keys> keys_;
};

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
