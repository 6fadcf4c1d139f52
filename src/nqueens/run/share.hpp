// Which units a run takes, and in what order.
#pragma once

#include <random>
#include <vector>

#include "nqueens/core/plan.hpp"
#include "nqueens/count.hpp"

namespace nqueens {

// Refuses a shard that does not exist, or has no ledger to keep its work.
void check_shard(const Shard& shard, bool has_ledger);

// How many neighbours go to one shard together, of a plan with so many units.
Unit shard_block(std::uint32_t shards, Unit units);

// Multiples of the golden ratio cover a circle of 2^32 evenly, and a shard is an arc of it: so it
// gets some of every stretch of the plan, and of every pattern in it.
constexpr std::uint32_t angle_of_block(Unit block) { return block * 2654435769U; }

// Shards that start years apart must still fit together, so the rule is fixed with the ledger
// format: see docs/ledger.md.
std::uint32_t shard_of(Unit unit, std::uint32_t shards, Unit units);

// Both in rising order.
std::vector<Unit> units_of(const Share& share, Unit units);
inline std::vector<Unit> all_units(const Plan& plan) { return units_of({}, plan.units()); }

// The order in which `threads` should take the units. It is scattered, so that any stretch of a
// run is a fair sample and the time left can be told even where the plan's costs are off. It
// starts amid the work, since the ends of a plan are the least like the rest. The last few units
// for each thread go from large to small, so that all threads end together. `units` must rise.
// Those of one Plan::batch stay together. After a stop there are none.
std::vector<Unit> schedule(const Units& plan, const std::vector<Unit>& units, int threads,
                           const std::stop_token& stop = {});

// Draws units in proportion to their costs. The plan must have some.
class UnitsByCost {
 public:
  // Throws Stopped.
  UnitsByCost(const Plan& plan, const std::stop_token& stop);

  double total_cost() const { return cost_up_to_.back(); }
  Unit draw(std::mt19937_64& random) const;

 private:
  std::vector<double> cost_up_to_;
};

}  // namespace nqueens
