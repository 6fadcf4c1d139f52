// What constraints leave of a board, for choosing a solver.
#pragma once

#include "nqueens/bits.hpp"
#include "nqueens/board.hpp"

namespace nqueens {

inline int allowed_squares(const Board& board) {
  int squares = 0;
  for (int row = 0; row < board.size(); ++row) squares += std::popcount(board.allowed(row));
  return squares;
}

// Then the colour split has a single row set to count.
inline bool has_one_colour_per_row(const Board& board) {
  for (int row = 0; row < board.size(); ++row)
    if ((board.allowed(row) & kEvenLines) && (board.allowed(row) & ~kEvenLines)) return false;
  return true;
}

}  // namespace nqueens
