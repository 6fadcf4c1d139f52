#include "nqueens/solutions/clash.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "nqueens/solutions.hpp"

namespace nqueens {

std::optional<Clash> first_clash(std::span<const int> columns) {
  // A flag for each column, then each rising diagonal, then each falling one.
  const std::size_t size = columns.size();
  std::vector<bool> taken(5 * size);
  const auto take = [&taken](std::size_t line) {
    const bool was_free = !taken[line];
    taken[line] = true;
    return was_free;
  };

  for (int row = 0; std::cmp_less(row, size); ++row) {
    const int column = columns[row];
    if (take(column) && take(size + row + column) && take(4 * size + row - column)) continue;
    for (int upper = 0;; ++upper)
      if (const int across = std::abs(columns[upper] - column); !across || across == row - upper)
        return Clash{upper, row};
  }
  return std::nullopt;
}

bool is_solution(std::span<const int> columns) {
  const auto on_board = [&](int column) {
    return column >= 0 && std::cmp_less(column, columns.size());
  };
  return std::ranges::all_of(columns, on_board) && !first_clash(columns);
}

}  // namespace nqueens
