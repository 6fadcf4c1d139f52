// Which units a run takes.
#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "nqueens/core/plan.hpp"
#include "nqueens/count.hpp"

namespace nqueens {

// Refuses a shard that does not exist, or has no ledger to keep its work.
void check_shard(const Shard& shard, bool has_ledger);

struct UnitRange {
  Unit first = 0, last = 0;  // both belong to it

  auto operator<=>(const UnitRange&) const = default;
};

// How many neighbours go to one shard together, of a plan with so many units.
Unit shard_block(std::uint32_t shards, Unit units);

// Shards that start years apart must still fit together, so the rule is fixed with the ledger
// format: see docs/ledger.md.
std::uint32_t shard_of(Unit unit, std::uint32_t shards, Unit units);

// The units of a shard, within a range if there is one.
struct Share {
  Shard shard = {};
  std::optional<UnitRange> range = {};

  bool is_partial() const { return shard.count > 1 || range; }

  bool spans(Unit unit) const { return !range || (range->first <= unit && unit <= range->last); }

  bool holds(Unit unit, Unit units) const {
    return spans(unit) && shard_of(unit, shard.count, units) == shard.index;
  }

  auto operator<=>(const Share&) const = default;
};

// Both in rising order.
std::vector<Unit> units_of(const Share& share, Unit units);
inline std::vector<Unit> all_units(const Plan& plan) { return units_of({}, plan.units()); }

}  // namespace nqueens
