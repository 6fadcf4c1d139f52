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

  explicit StampSorter(const std::vector<int>& cells) : cells_(cells), keys_(cells.size()) {}

  // The games from `first` on, of the group that the board and the dice are at.
  HWY_NOINLINE void sort(const Words* board, const GroupDice& dice, int first) {
    const KeyTag d;
    for (Keys* keys = keys_.data(); const int cell : cells_) {
      const auto stamps = hn::Load(hn::Rebind<Stamp, KeyTag>(), board[cell].of_game + first);
      hn::Store(hn::Or(hn::ShiftLeft<16>(hn::PromoteTo(d, stamps)), hn::Set(d, cell)), d,
                (keys++)->of_game);
    }
    merge_exchange();
    for (std::size_t place = 1; place < keys_.size(); ++place) {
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

  // Batcher's network, as Knuth's algorithm 5.2.2M. The inner loop takes each i without the bit p.
  HWY_INLINE void merge_exchange() {
    const KeyTag tag;
    Keys* const keys = keys_.data();
    const std::size_t size = keys_.size(), top = std::bit_ceil(size) / 2;
    for (std::size_t p = top; p > 0; p /= 2) {
      for (std::size_t q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
        Keys* const low = keys + r;
        Keys* const high = low + d;
        for (std::size_t i = 0; i + r + d < size; i = (i + p + 1) & ~p) {
          const auto a = hn::Load(tag, low[i].of_game), b = hn::Load(tag, high[i].of_game);
          hn::Store(hn::Min(a, b), tag, low[i].of_game);
          hn::Store(hn::Max(a, b), tag, high[i].of_game);
        }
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
