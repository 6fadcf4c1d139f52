#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nqueens/core/queens.hpp"

namespace nqueens {

// The most queens of an open board that is solved or checked, and of one that is drawn.
constexpr int kMaxQueens = 10'000'000, kMaxDrawnSize = 1024;

// Constraints as the user stated them. A Board keeps only the squares that they leave.
struct Puzzle {
  int size = 0;
  std::vector<Square> queens = {};
  std::vector<Square> blocked = {};

  bool is_open() const { return queens.empty() && blocked.empty(); }

  // Refuses a size or a square out of range.
  Board board() const;

  // Why the placed queens rule out every solution, if they attack each other or are blocked.
  std::optional<std::string> conflict() const;
};

}  // namespace nqueens
