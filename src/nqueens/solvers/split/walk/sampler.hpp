#pragma once

#include "nqueens/solvers/split/walk/walker.hpp"

namespace nqueens::split {

// Works on about this share of a walk, picked at random, and scales the result up to all of it.
// Each tile is charged as in a run in which so many neighbouring walks can share it.
Sample sample_walk(const Shared& shared, const Walk& walk, double share, int neighbours,
                   std::uint64_t seed, Workspace& workspace, const std::stop_token& stop);

}  // namespace nqueens::split
