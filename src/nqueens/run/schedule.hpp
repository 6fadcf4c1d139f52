#pragma once

#include <vector>

#include "nqueens/run/share.hpp"

namespace nqueens {

// The order in which `threads` should take the units. It is scattered, so that any stretch of a
// run is a fair sample and the time left can be told even where the plan's costs are off. It
// starts amid the work, since the ends of a plan are the least like the rest. The last few units
// for each thread go from large to small, so that all threads end together. `units` must rise.
// Those of one Plan::batch stay together.
std::vector<Unit> schedule(const Plan& plan, const std::vector<Unit>& units, int threads);

}  // namespace nqueens
