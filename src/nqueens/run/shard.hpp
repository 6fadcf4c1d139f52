#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "nqueens/run/plan.hpp"

namespace nqueens {

// One of `count` shares of a plan.
struct Shard {
  std::uint32_t index = 0, count = 1;
};

// From "I/K". Refuses all else.
Shard parse_shard(std::string_view text);

// In rising order. Shards that start years apart must still fit together, so the rule is fixed
// with the ledger format: see docs/ledger.md.
std::vector<Unit> units_of(const Shard& shard, Unit units);

}  // namespace nqueens
