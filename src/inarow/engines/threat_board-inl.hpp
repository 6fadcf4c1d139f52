// One game's bitboards and threats. A threat is a free cell that wins at once. Highway compiles
// this header once for each target.
#if defined(INAROW_ENGINES_THREAT_BOARD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INAROW_ENGINES_THREAT_BOARD_INL
#undef INAROW_ENGINES_THREAT_BOARD_INL
#else
#define INAROW_ENGINES_THREAT_BOARD_INL
#endif

#include <bit>
#include <limits>
#include <optional>
#include <vector>

#include "inarow/detect/stamps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

// A Line is a row, column or diagonal: the first player's stones in its lower half, and the other's
// in the upper. A place off the board is set in both.
template <class Line>
constexpr int kSide = std::numeric_limits<Line>::digits / 2;

// The places where a stone makes a run of at least k: those with j stones before them and k - 1 - j
// after, for some j.
template <class V>
HWY_INLINE V places_making(V stones, int k) {
  V before = hn::Not(hn::Xor(stones, stones)), places = before;
#pragma GCC unroll 8
  for (int j = 1; j < k; ++j) {
    before = hn::ShiftLeft<1>(hn::And(before, stones));
    places = hn::Or(before, hn::And(places, hn::ShiftRightSame(stones, k - j)));
  }
  return places;
}

// In each line, the player's threats, and its stones that have won.
template <class Tag>
HWY_INLINE hn::Vec<Tag> winning_places(Tag tag, hn::Vec<Tag> lines, int player, int k, Rule rule) {
  using Line = hn::TFromD<Tag>;
  const auto upper = hn::ShiftRight<kSide<Line>>(lines);
  const auto usable =
      hn::AndNot(player == 0 ? upper : lines, hn::Set(tag, (Line{1} << kSide<Line>)-1));
  const auto stones = hn::And(usable, player == 0 ? lines : upper);
  const auto places = hn::And(usable, places_making(stones, k));
  switch (rule) {
    case Rule::kFreestyle: break;
    case Rule::kExact: return hn::AndNot(places_making(stones, k + 1), places);
  }
  return places;
}

template <class Line>
class ThreatBoard {
 public:
  static constexpr int kWidth = kSide<Line>;

  explicit ThreatBoard(const Rules& rules) {
    lines_.fill(~Line{0});
    for (int index = 0; index < cell_count(rules); ++index)
      for (const Direction direction : kDirections) {
        const Cell cell = cell_at(rules, index);
        lines_[line_index(cell, direction, kWidth)] &=
            ~(stone(cell, direction, 0) | stone(cell, direction, 1));
      }
  }

  HWY_INLINE bool is_free(Cell cell) const {
    return (lines_[cell.row] >> cell.column & (1 | Line{1} << kWidth)) == 0;
  }

  // Adds the stone to one of its four lines, and returns that line.
  HWY_INLINE Line add(Cell cell, int player, Direction direction) {
    return lines_[line_index(cell, direction, kWidth)] |= stone(cell, direction, player);
  }

  HWY_INLINE bool is_threat(Cell cell, int player, Direction direction, const Rules& rules) const {
    const hn::CappedTag<Line, 1> one;
    const auto line = hn::Set(one, lines_[line_index(cell, direction, kWidth)]);
    const Line places = hn::GetLane(winning_places(one, line, player, rules.k, rules.rule));
    return is_free(cell) && (places >> place_in_line(cell, direction) & 1) != 0;
  }

  HWY_INLINE void note_threat(Cell cell, int player, Direction direction) {
    const Cell key = oriented(cell, direction);
    threats_[player].push_back(
        static_cast<Threat>(int{direction} * kMaxCells + key.row * kMaxSide + key.column));
  }

  bool may_have_threats() const { return !threats_[0].empty() || !threats_[1].empty(); }

  // Removes the first in the policies' order, and those that have lapsed.
  HWY_INLINE std::optional<Cell> take_threat(int player, const Rules& rules) {
    for (std::vector<Threat>& threats = threats_[player]; !threats.empty();) {
      const auto first = std::ranges::min_element(threats);
      const auto direction = static_cast<Direction>(*first / kMaxCells);
      const Cell cell = oriented({*first / kMaxSide % kMaxSide, *first % kMaxSide}, direction);
      *first = threats.back();
      threats.pop_back();
      // Only under `exact` can a player spoil its own threat.
      if (rules.rule == Rule::kFreestyle ? is_free(cell)
                                         : is_threat(cell, player, direction, rules))
        return cell;
    }
    return std::nullopt;
  }

 private:
  // A direction and a cell in one number, which sorts in the policies' order.
  using Threat = std::uint16_t;

  // A column's cells are turned over, so that they sort by column first.
  static constexpr Cell oriented(Cell cell, Direction direction) {
    const int turn = (cell.row ^ cell.column) & -static_cast<int>(direction == kColumn);
    return {cell.row ^ turn, cell.column ^ turn};
  }

  static constexpr Line stone(Cell cell, Direction direction, int player) {
    return Line{1} << kWidth * player << place_in_line(cell, direction);
  }

  std::array<Line, 6 * kWidth> lines_;
  std::array<std::vector<Threat>, 2> threats_;
};

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
