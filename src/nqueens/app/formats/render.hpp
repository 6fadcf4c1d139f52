// Solutions as text.
#pragma once

#include <span>
#include <string>

namespace nqueens {

// Each appends a solution, given as the queens' columns, and ends with a newline.
void append_board(std::string& text, std::span<const int> columns);    // rows of Q and .
void append_columns(std::string& text, std::span<const int> columns);  // 1 3 0 2
void append_jsonl(std::string& text, std::span<const int> columns);  // {"n":4,"columns":[1,3,0,2]}

}  // namespace nqueens
