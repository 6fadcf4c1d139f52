// The boards of many games, one per vector lane, each with all its stones at once. Highway compiles
// this header once for each target.
//
// A stone is a stamp that says who places it and when. A line is complete at the latest of its
// stamps, and a player wins with its earliest complete line: a minimum of maxima, with no branch on
// any game.
//
// Read as unsigned, all the first player's stamps come before the other's; read as signed, the
// reverse. So one board serves both, and the other player's stone never completes a line in time.
#if defined(INAROW_DETECT_STAMPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INAROW_DETECT_STAMPS_INL
#undef INAROW_DETECT_STAMPS_INL
#else
#define INAROW_DETECT_STAMPS_INL
#endif

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "inarow/game/random.hpp"
#include "support/simd/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace simd = support::HWY_NAMESPACE;

using WordTag = hn::ScalableTag<std::uint16_t>;
using WordVector = hn::Vec<WordTag>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(WordTag()));

// Games that are played together: one vector of them, or on the scalar target 128 bits' worth.
constexpr int kGroup = std::max(kLanes, 8);

// A word for each game of a group.
struct alignas(2 * kGroup) Words {
  std::uint16_t of_game[kGroup];

  HWY_INLINE WordVector load(int game) const { return hn::Load(WordTag(), of_game + game); }
  HWY_INLINE void store(WordVector words, int game) { hn::Store(words, WordTag(), of_game + game); }

  // `Reading` is the type that puts a player's stamps first.
  template <class Reading>
  HWY_INLINE auto read(int game) const {
    return hn::BitCast(hn::Rebind<Reading, WordTag>(), load(game));
  }
};

class StampBoard {
 public:
  explicit StampBoard(const Rules& rules) : rules_(rules), cells_(cell_count(rules) + 1) {
    for (Words& cell : cells_) std::ranges::fill(cell.of_game, kNoStone);
    for (const Direction direction : kDirections)
      for (const auto& [start, before, after] : list_windows(rules, direction))
        windows_[direction].push_back({cells_.data() + start, &cells_[before], &cells_[after]});
  }
  StampBoard(const StampBoard&) = delete;
  StampBoard& operator=(const StampBoard&) = delete;
  ~StampBoard() = default;

  Words* cells() { return cells_.data(); }
  const Words* cells() const { return cells_.data(); }

  // For each player, the stamp that completes its first line. Without one it is none of its own.
  void find_wins(std::array<Words, 2>& wins) const {
    with_length(rules_.k, [&](auto k) HWY_ATTR {
      switch (rules_.rule) {
        case Rule::kFreestyle: return find_earliest<Rule::kFreestyle>(k, wins);
        case Rule::kExact: return find_earliest<Rule::kExact>(k, wins);
      }
    });
  }

 private:
  struct Cells {  // of a Window
    const Words *core, *before, *after;
  };

  template <Rule kRule, class Reading>
  static HWY_INLINE auto completion(const Cells& window, std::ptrdiff_t stride, int k, int game) {
    const auto end = hn::Min(window.before->read<Reading>(game), window.after->read<Reading>(game));
    auto latest = end;
    switch (kRule) {
      case Rule::kFreestyle:
        for (std::ptrdiff_t i = 0; i < k - 1; ++i)
          latest = hn::Max(latest, window.core[i * stride].read<Reading>(game));
        break;
      case Rule::kExact:
        latest = window.core->read<Reading>(game);
        for (std::ptrdiff_t i = 1; i < k; ++i)
          latest = hn::Max(latest, window.core[i * stride].read<Reading>(game));
        // An earlier stone at either end makes the run too long.
        latest = hn::IfThenElse(hn::Lt(end, latest), never<Reading>(), latest);
    }
    return latest;
  }

  template <class Reading>
  static HWY_INLINE auto never() {
    return hn::Set(hn::Rebind<Reading, WordTag>(), std::numeric_limits<Reading>::max());
  }

  template <Rule kRule, class Length>
  HWY_NOINLINE void find_earliest(Length k, std::array<Words, 2>& wins) const {
    for (int game = 0; game < kGroup; game += kLanes) {
      auto first = never<std::uint16_t>();
      auto second = never<std::int16_t>();
      for (const Direction direction : kDirections) {
        const std::ptrdiff_t stride = stride_of(rules_, direction);
        for (const Cells& window : windows_[direction]) {
          first = hn::Min(first, completion<kRule, std::uint16_t>(window, stride, k, game));
          second = hn::Min(second, completion<kRule, std::int16_t>(window, stride, k, game));
        }
      }
      wins[0].store(first, game);
      wins[1].store(hn::BitCast(WordTag(), second), game);
    }
  }

  Rules rules_;
  std::vector<Words> cells_;                   // and then one for all that are off the board
  std::array<std::vector<Cells>, 4> windows_;  // by direction
};

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
