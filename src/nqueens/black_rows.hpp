#pragma once

#include "nqueens/bits.hpp"
#include "nqueens/board.hpp"
#include "support/error.hpp"

namespace nqueens {

// Demands a black square in the rows whose bits are set, and a white square in the others.
inline Board with_black_rows(Board board, std::uint64_t rows) {
  const int size = board.size();
  if (rows & ~first_bits(size))
    support::refuse("the black rows {:x} name a row that is off a board of size {}", rows, size);
  for (int row = 0; row < size; ++row) {
    const std::uint64_t wanted = rows & bit(row) ? black_squares(row) : ~black_squares(row);
    for (std::uint64_t others = board.allowed(row) & ~wanted; others;)
      board.block(row, pop_lowest(others));
  }
  return board;
}

}  // namespace nqueens
