#pragma once

#include "nqueens/solvers/split/units/walks.hpp"

namespace nqueens::split {

// A unit's subtotal, straight from its definition: each colour is searched a queen at a time, on
// the real board. It uses no families, joins or tables of the solver.
Count recount(const Board& board, const Walk& walk, const std::stop_token& stop);

// It holds one whole table of 32-bit cells, and less than that of all else.
constexpr std::uint64_t recount_bytes(int n) {
  std::uint64_t lists = 1;  // the middle binomial coefficient
  for (int half = half_size(n, 0), i = 1; i <= half / 2; ++i) lists = lists * (half + 1 - i) / i;
  return 4 * lists * lists + (1 << 20);
}

}  // namespace nqueens::split
