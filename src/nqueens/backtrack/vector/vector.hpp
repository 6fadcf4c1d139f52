// SIMD backtracking with all eight symmetries. It shares no counting code with the colour split,
// so each checks the other.
#pragma once

#include <memory>

#include "nqueens/board.hpp"
#include "nqueens/run/plan.hpp"
#include "support/isa.hpp"

namespace nqueens {

// For boards up to N = 32. Ledgers store its units, as docs/vector.md defines them.
std::unique_ptr<Plan> make_vector_plan(const Board& board, const support::Isa& isa);

}  // namespace nqueens
