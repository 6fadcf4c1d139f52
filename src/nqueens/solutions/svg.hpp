#pragma once

#include <span>
#include <string>

#include "nqueens/core/puzzle.hpp"

namespace nqueens {

// A chessboard with a solution on it, the puzzle's placed queens marked and its blocked squares
// crossed out. Its length is linear in the size and the constraints.
std::string draw_svg(const Puzzle& puzzle, std::span<const int> columns);

}  // namespace nqueens
