// Solutions as text and as pictures.
#pragma once

#include <span>
#include <string>

#include "nqueens/core/board.hpp"

namespace nqueens {

// Each appends a solution, given as the queens' columns, and ends with a newline.
void append_board(std::string& text, std::span<const int> columns);    // rows of Q and .
void append_columns(std::string& text, std::span<const int> columns);  // 1 3 0 2
void append_jsonl(std::string& text, std::span<const int> columns);  // {"n":4,"columns":[1,3,0,2]}

// A chessboard with a solution on it, the puzzle's placed queens marked and its blocked squares
// crossed out. Its length is linear in the size and the constraints.
std::string draw_svg(const Puzzle& puzzle, std::span<const int> columns);

}  // namespace nqueens
