#include "inarow/detect/windows.hpp"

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
      switch (rules.rule) {
        case Rule::kExact:
          windows.push_back({start, index_or(step(first, direction, -1), cell_count(rules)),
                             index_or(beyond, cell_count(rules))});
          break;
        case Rule::kFreestyle:  // serves the next line too
          first = step(first, direction, 1);
          windows.push_back({index_or(first, start), start, index_or(beyond, start)});
      }
      first = step(first, direction, 1);
    }
  }
  return windows;
}

}  // namespace inarow
