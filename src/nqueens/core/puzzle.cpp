#include "nqueens/core/puzzle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace nqueens {

Board Puzzle::board() const {
  Board result(size);
  for (const auto [row, column] : queens) result.place(row, column);
  for (const auto [row, column] : blocked) result.block(row, column);
  return result;
}

std::optional<std::string> Puzzle::conflict() const {
  const std::set<Square> distinct(queens.begin(), queens.end());
  for (auto later = distinct.begin(); later != distinct.end(); ++later) {
    for (auto earlier = distinct.begin(); earlier != later; ++earlier)
      if (attacks(*earlier, *later))
        return fmt::format("the queens placed on {},{} and {},{} attack each other", earlier->row,
                           earlier->column, later->row, later->column);
    if (std::ranges::find(blocked, *later) != blocked.end())
      return fmt::format("the queen placed on {},{} stands on a blocked square", later->row,
                         later->column);
  }
  return std::nullopt;
}

}  // namespace nqueens
