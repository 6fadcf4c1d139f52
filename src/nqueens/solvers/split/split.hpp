// The colour split. Queens on black and on white squares can clash only in a row or a column, so
//
//     Q = sum over R, C of  Black(R, C) * White(not R, not C)
//
// where Black(R, C) counts the placements on black squares in exactly the rows R and columns C.
// That counts solutions in bulk, without visiting one. docs/split.md tells the whole method.
#pragma once

#include "nqueens/core/plan.hpp"
#include "nqueens/solvers/split/counting/tuning.hpp"

namespace nqueens {

namespace split {
std::unique_ptr<Plan> make_plan(const Board& board, const support::Isa& isa, const Tuning& tuning,
                                int version = 1);
}

template <int Version = 1>
std::unique_ptr<Plan> make_split_plan(const Board& board, const support::Isa& isa) {
  return split::make_plan(board, isa, {}, Version);
}

}  // namespace nqueens
