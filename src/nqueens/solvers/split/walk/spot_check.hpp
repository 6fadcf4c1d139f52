#pragma once

#include "nqueens/solvers/split/walk/walker.hpp"

namespace nqueens::split {

// The weighted solutions of one row set of a walk, in some cells that the seed picks.
SpotCheck spot_check(const Shared& shared, const Walk& walk, std::uint64_t seed,
                     Workspace& workspace, const std::stop_token& stop);

}  // namespace nqueens::split
