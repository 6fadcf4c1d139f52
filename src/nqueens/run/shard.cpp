#include "nqueens/run/shard.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/parse.hpp"

namespace nqueens {

Shard parse_shard(std::string_view text) {
  const auto parts = support::split(text, '/');
  if (parts.size() != 2)
    support::refuse("--shard must be I/K, such as 0/4, not {}", support::quote(text));
  const auto count = support::parse_number(parts[1], "K in --shard I/K", 1, kMaxUnits);
  const auto index = support::parse_number(parts[0], "I in --shard I/K", 0, count - 1);
  return {.index = static_cast<std::uint32_t>(index), .count = static_cast<std::uint32_t>(count)};
}

// Neighbouring units often share tables, so they are dealt in blocks, as long as each shard still
// gets enough blocks to even out. Multiples of the golden ratio cover a circle evenly, and a shard
// is an arc of it: so it gets its part of every stretch of the plan, and of every pattern in it.
std::vector<Unit> units_of(const Shard& shard, Unit units) {
  constexpr Unit kLeastBlocks = 100, kLargestBlock = 32;
  constexpr std::uint32_t kGoldenTurn = 2654435769;  // 2^32 / phi
  const Unit block = std::clamp<Unit>(units / (kLeastBlocks * shard.count), 1, kLargestBlock);
  std::vector<Unit> share;
  for (Unit unit = 0; unit < units; ++unit) {
    const std::uint32_t angle = unit / block * kGoldenTurn;
    if ((std::uint64_t{angle} * shard.count) >> 32 == shard.index) share.push_back(unit);
  }
  return share;
}

}  // namespace nqueens
