#include "inarow/engines/ties.hpp"

#include <algorithm>

#include "inarow/detect/line_board.hpp"

namespace inarow {
namespace {

// As std::partition, but with no branch on the answers, which are coin tosses.
template <class Iterator, class Predicate>
Iterator move_to_front(Iterator first, Iterator last, Predicate wanted) {
  for (Iterator next = first; next != last; ++next) {
    const bool is_wanted = wanted(*next);
    std::iter_swap(first, next);
    first += is_wanted;
  }
  return first;
}

}  // namespace

int moves_before_win(const Rules& rules, std::span<const std::int16_t> position,
                     std::vector<StampedCell> cells, Stamp from, const Dice& dice) {
  const auto first = cells.begin();
  const auto last = move_to_front(first, cells.end(), [from](const StampedCell& cell) {
    return (cell.stamp ^ from) < kSecondPlayersBit;
  });
  const auto open =
      move_to_front(first, last, [from](const StampedCell& cell) { return cell.stamp < from; });
  const auto in_order = [&](const auto& a, const auto& b) { return comes_before(a, b, dice); };
  LineBoard board;
  int given = 0;
  for (std::size_t ply = from / kSecondPlayersBit; ply < position.size(); ply += 2, ++given)
    for (const Direction direction : kDirections)
      board.add(cell_at(rules, position[ply]), 0, direction);
  for (auto move = first; move != last; ++move) {
    if (move >= open) std::iter_swap(move, std::min_element(move, last, in_order));
    const Cell cell = cell_at(rules, move->cell);
    for (const Direction direction : kDirections) {
      board.add(cell, 0, direction);
      if (move >= open && is_winning_run(rules, board.run(cell, 0, direction).length()))
        return given + static_cast<int>(move - first);
    }
  }
  return given + static_cast<int>(last - first);
}

}  // namespace inarow
