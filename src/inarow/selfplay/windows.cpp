#include "inarow/selfplay/windows.hpp"

namespace inarow {

std::vector<Window> list_windows(const Rules& rules, Direction direction) {
  const auto index_or = [&](Cell cell, int off_board) {
    return is_on_board(rules, cell) ? index_of(rules, cell) : off_board;
  };
  std::vector<Window> windows;
  for (int edge = 0; edge < cell_count(rules); ++edge) {
    Cell first = cell_at(rules, edge);
    if (is_on_board(rules, step(first, direction, -1))) continue;
    while (is_on_board(rules, step(first, direction, rules.k - 1))) {
      const int start = index_of(rules, first);
      const Cell beyond = step(first, direction, rules.k);
      if (rules.rule == Rule::kExact) {
        windows.push_back({start, index_or(step(first, direction, -1), cell_count(rules)),
                           index_or(beyond, cell_count(rules))});
      } else {
        windows.push_back(
            {index_or(step(first, direction, 1), start), start, index_or(beyond, start)});
      }
      first = step(first, direction, rules.rule == Rule::kExact ? 1 : 2);
    }
  }
  return windows;
}

}  // namespace inarow
