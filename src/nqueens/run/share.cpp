// Deals units to shards, orders them for a run, and draws them at random.
#include "nqueens/run/share.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numbers>
#include <numeric>
#include <span>

#include "support/error.hpp"

namespace nqueens {
namespace {

constexpr std::size_t kSortedUnitsPerThread = 16;

// Steps of the golden ratio spread the most evenly, and a coprime step reaches every index.
std::size_t scattering_step(std::size_t size) {
  auto step = static_cast<std::size_t>(static_cast<double>(size) / std::numbers::phi);
  while (std::gcd(step, size) != 1) ++step;
  return step;
}

// The index of a unit that has about half of the cost before it.
std::size_t middle_of_work(const Units& plan, const std::vector<Unit>& units) {
  const std::size_t stride = 1 + units.size() / 1024;
  std::vector<double> cost_before = {0};
  for (std::size_t i = 0; i < units.size(); i += stride)
    cost_before.push_back(cost_before.back() + plan.cost(units[i]));
  const auto past = std::ranges::upper_bound(cost_before, cost_before.back() / 2);
  return stride * (past - cost_before.begin() - 1);
}

}  // namespace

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

std::uint32_t shard_of(Unit unit, std::uint32_t shards, Unit units) {
  const std::uint64_t angle = angle_of_block(unit / shard_block(shards, units));
  return static_cast<std::uint32_t>((angle * shards) >> 32);
}

bool Share::holds(Unit unit, Unit units) const {
  return (!range || (range->first <= unit && unit <= range->last)) &&
         shard_of(unit, shard.count, units) == shard.index;
}

std::vector<Unit> units_of(const Share& share, Unit units) {
  std::vector<Unit> held;
  for (Unit unit = 0; unit < units; ++unit)
    if (share.holds(unit, units)) held.push_back(unit);
  return held;
}

std::vector<Unit> schedule(const Units& plan, const std::vector<Unit>& units, int threads,
                           const std::stop_token& stop) {
  const Unit batch_size = plan.batch();
  std::vector<Unit> starts;  // of the batches, as indices into `units`
  for (Unit i = 0; i < units.size(); ++i)
    if (i == 0 || units[i] / batch_size != units[i - 1] / batch_size) starts.push_back(i);
  const std::size_t batches = starts.size(), step = scattering_step(batches);
  const std::size_t first =
      std::ranges::upper_bound(starts, middle_of_work(plan, units)) - starts.begin() - 1;
  starts.push_back(static_cast<Unit>(units.size()));
  const auto batch_at = [&](std::size_t place) {
    const std::size_t batch = (first + place * step) % batches;
    return std::span(units).subspan(starts[batch], starts[batch + 1] - starts[batch]);
  };

  std::vector<Unit> order;
  order.reserve(units.size());
  const auto take = [&order](std::span<const Unit> batch) {
    // One by one: most batches are a single unit, for which memmove is far slower.
    for (const Unit unit : batch) order.push_back(unit);
  };
  std::size_t place = 0;
  while (order.size() + kSortedUnitsPerThread * threads < units.size()) {
    if (stop.stop_requested()) return {};
    take(batch_at(place++));
  }

  std::multimap<double, std::span<const Unit>, std::greater<>> tail;  // by the longest unit
  for (; place < batches; ++place) {
    double longest = 0;
    for (const Unit unit : batch_at(place)) longest = std::max(longest, plan.cost(unit));
    tail.emplace(longest, batch_at(place));
  }
  for (const auto& [longest, batch] : tail) take(batch);
  return order;
}

UnitsByCost::UnitsByCost(const Plan& plan, const std::stop_token& stop)
    : cost_up_to_(plan.units()) {
  double sum = 0;
  for (Unit unit = 0; unit < cost_up_to_.size(); ++unit) {
    poll(stop);
    cost_up_to_[unit] = sum += plan.cost(unit);
  }
}

Unit UnitsByCost::draw(std::mt19937_64& random) const {
  const double point = total_cost() * static_cast<double>(random() >> 11) * 0x1p-53;
  const auto found = std::upper_bound(cost_up_to_.begin(), cost_up_to_.end() - 1, point);
  return static_cast<Unit>(found - cost_up_to_.begin());
}

}  // namespace nqueens
