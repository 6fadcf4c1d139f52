// The textbook parallel solver: a task for each queen of the first row, bitmask backtracking below
// it, and no symmetry.
#pragma once

#include "nqueens/core/plan.hpp"

namespace nqueens {

// Ledgers store its units, as docs/units.md defines them.
std::unique_ptr<Plan> make_first_row_plan(const Board& board, const support::Isa& isa);

}  // namespace nqueens
