// The solver for tight boards: it always fills the row or column with the fewest squares left.
#pragma once

#include "nqueens/core/plan.hpp"

namespace nqueens {

std::unique_ptr<Plan> make_tightest_plan(const Board& board, const support::Isa& isa);

// The nodes of a count up to N = 32, from a sample that is the same on every machine.
Count estimate_tightest_nodes(const Board& board);

// Whether a constrained board is too large or too tight for `split` and `bitmask`.
bool suits_tightest(const Board& board);

}  // namespace nqueens
