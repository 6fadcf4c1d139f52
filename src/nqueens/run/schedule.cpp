#include "nqueens/run/schedule.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numbers>
#include <numeric>
#include <span>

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
std::size_t middle_of_work(const Plan& plan, const std::vector<Unit>& units) {
  const std::size_t stride = 1 + units.size() / 1024;
  std::vector<double> cost_before = {0};
  for (std::size_t i = 0; i < units.size(); i += stride)
    cost_before.push_back(cost_before.back() + plan.cost(units[i]));
  const auto past = std::ranges::upper_bound(cost_before, cost_before.back() / 2);
  return stride * (past - cost_before.begin() - 1);
}

}  // namespace

std::vector<Unit> schedule(const Plan& plan, const std::vector<Unit>& units, int threads) {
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
    order.insert(order.end(), batch.begin(), batch.end());
  };
  std::size_t place = 0;
  while (order.size() + kSortedUnitsPerThread * threads < units.size()) take(batch_at(place++));

  std::multimap<double, std::span<const Unit>, std::greater<>> tail;  // by the longest unit
  for (; place < batches; ++place) {
    double longest = 0;
    for (const Unit unit : batch_at(place)) longest = std::max(longest, plan.cost(unit));
    tail.emplace(longest, batch_at(place));
  }
  for (const auto& [longest, batch] : tail) take(batch);
  return order;
}

}  // namespace nqueens
