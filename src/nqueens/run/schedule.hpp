// Which units a run takes, and in which order.
#pragma once

#include <vector>

#include "nqueens/core/plan.hpp"

namespace nqueens {

std::vector<Unit> all_units(const Plan& plan);

// One of `count` shares of a plan.
struct Shard {
  std::uint32_t index = 0, count = 1;
};

struct UnitRange {
  Unit first = 0, last = 0;  // both belong to it
};

// In rising order. Shards that start years apart must still fit together, so the rule is fixed
// with the ledger format: see docs/ledger.md.
std::vector<Unit> units_of(const Shard& shard, Unit units);

// The order in which `threads` should take the units. It is scattered, so that any stretch of a
// run is a fair sample and the time left can be told even where the plan's costs are off. The
// last few units for each thread go from large to small, so that all threads end together.
// `units` must rise. Those of one Plan::batch stay together.
std::vector<Unit> schedule(const Plan& plan, const std::vector<Unit>& units, int threads);

}  // namespace nqueens
