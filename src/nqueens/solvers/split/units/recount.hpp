// Subtotals straight from their definition, with no families, joins or tables of the solver.
#pragma once

#include "nqueens/solvers/split/units/colour_search.hpp"
#include "nqueens/solvers/split/units/walks.hpp"

namespace nqueens::split {

// It spreads over the oneTBB arena.
Work recount(const Board& board, const Walk& walk, const OnAdvance& advance,
             const std::stop_token& stop);

// The nodes that recount() will meet, to within about a tenth.
double recount_nodes(const Board& board, const Walk& walk);

// The weighted solutions with their black queens in exactly these rows and columns.
Count recount_cell(const Board& board, const Walk& walk, std::uint64_t rows, std::uint64_t columns,
                   Odometer& odometer);

// recount() holds one whole table of 32-bit cells, and less than that of all else.
constexpr std::uint64_t recount_bytes(int n) {
  std::uint64_t lists = 1;  // the middle binomial coefficient
  for (int half = half_size(n, 0), i = 1; i <= half / 2; ++i) lists = lists * (half + 1 - i) / i;
  return 4 * lists * lists + (1 << 20);
}

}  // namespace nqueens::split
