#include "nqueens/run/share.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace nqueens {

void check_shard(const Shard& shard, bool has_ledger) {
  if (shard.index >= shard.count)
    support::refuse("there is no shard {} of {}; they are numbered from 0", shard.index,
                    shard.count);
  if (shard.count > 1 && !has_ledger) support::refuse("a shard needs a ledger");
}

// Neighbouring units often share tables, so they are dealt in blocks, as long as each shard still
// gets enough blocks to even out.
Unit shard_block(std::uint32_t shards, Unit units) {
  constexpr Unit kLeastBlocks = 100, kLargestBlock = 32;
  return std::clamp<Unit>(units / (kLeastBlocks * shards), 1, kLargestBlock);
}

// Multiples of the golden ratio cover a circle evenly, and a shard is an arc of it: so it gets its
// part of every stretch of the plan, and of every pattern in it.
std::uint32_t shard_of(Unit unit, std::uint32_t shards, Unit units) {
  constexpr std::uint32_t kGoldenTurn = 2654435769;  // 2^32 / phi
  const std::uint32_t angle = unit / shard_block(shards, units) * kGoldenTurn;
  return static_cast<std::uint32_t>((std::uint64_t{angle} * shards) >> 32);
}

std::vector<Unit> units_of(const Share& share, Unit units) {
  std::vector<Unit> held;
  for (Unit unit = 0; unit < units; ++unit)
    if (share.holds(unit, units)) held.push_back(unit);
  return held;
}

}  // namespace nqueens
