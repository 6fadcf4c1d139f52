// SIMD backtracking with all eight symmetries. It shares no counting code with the colour split,
// so each checks the other.
#pragma once

#include "nqueens/core/plan.hpp"

namespace nqueens {

// For boards up to N = 32. Ledgers store its units, as docs/units.md defines them.
std::unique_ptr<Plan> make_vector_plan(const Board& board, const support::Isa& isa);

struct VectorWork {
  Count units = 0, nodes = 0;
};

// The nodes come from a sample that is the same on every machine.
VectorWork estimate_vector_work(const Board& board);

}  // namespace nqueens
