// Two staircases of knight's moves, one on the odd columns and one on the even ones. They share a
// diagonal only if the size is 2 or 3 modulo 6, and then moving a few queens mends that.
#include <algorithm>

#include "nqueens/solutions.hpp"
#include "support/error.hpp"

namespace nqueens {

std::optional<std::vector<int>> construct_solution(int size) {
  if (size < 0) support::refuse("a board's size must be 0 or more, not {}", size);
  if (size == 2 || size == 3) return std::nullopt;

  std::vector<int> columns(size);
  const int half = size / 2;
  for (int row = 0; row < size; ++row) columns[row] = row < half ? 2 * row + 1 : 2 * (row - half);

  const auto evens = columns.begin() + half;
  if (size % 6 == 2) {  // 1 3 5 ... | 2 0 6 8 ... 4
    std::iter_swap(evens, evens + 1);
    std::rotate(evens + 2, evens + 3, columns.end());
  } else if (size % 6 == 3) {  // 3 5 ... 1 | 4 6 ... 0 2
    std::rotate(columns.begin(), columns.begin() + 1, evens);
    std::rotate(evens, evens + 2, columns.end());
  }
  return columns;
}

}  // namespace nqueens
