// Backtracking on three bit masks: the free columns, and the squares of the next row that each
// kind of diagonal attacks.
#pragma once

#include "nqueens/solvers/rows/reference.hpp"

namespace nqueens {

// The tree below `prefix`, and just its solutions. Both throw Stopped.
Searched search_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop);
Count count_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop);

// Ledgers store its units, as docs/units.md defines them.
std::unique_ptr<Plan> make_bitmask_plan(const Board& board, const support::Isa& isa);

}  // namespace nqueens
