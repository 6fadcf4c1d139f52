// Solutions as text and as pictures.
#pragma once

#include <span>
#include <string>

#include "nqueens/core/board.hpp"

namespace nqueens {

enum class Format {
  kBoard,    // rows of Q and .
  kColumns,  // 1 3 0 2
  kJsonl,    // {"n":4,"columns":[1,3,0,2]}
  kSvg,
};

// Appends a solution and a newline, in any format but kSvg, which needs the constraints too.
void append_solution(std::string& text, Format format, std::span<const int> columns);

// A chessboard with a solution on it, the puzzle's placed queens marked and its blocked squares
// crossed out. Its length is linear in the size and the constraints.
std::string draw_svg(const Puzzle& puzzle, std::span<const int> columns);

}  // namespace nqueens
