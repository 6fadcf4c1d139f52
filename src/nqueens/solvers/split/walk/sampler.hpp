#pragma once

#include "nqueens/solvers/split/walk/walker.hpp"

namespace nqueens::split {

// Works on about this share of a walk, picked at random, and scales the result up to all of it.
// Each tile is charged as in a run that takes `batch` neighbouring walks at a time.
Sample sample_walk(const Shared& shared, const Walk& walk, double share, int batch,
                   std::uint64_t seed, Workspace& workspace, const std::stop_token& stop);

}  // namespace nqueens::split
