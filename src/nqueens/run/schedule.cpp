#include "nqueens/run/schedule.hpp"

#include <algorithm>
#include <functional>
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

}  // namespace

std::vector<Unit> all_units(const Plan& plan) {
  std::vector<Unit> units(plan.units());
  std::iota(units.begin(), units.end(), 0);
  return units;
}

std::vector<Unit> schedule(const Plan& plan, const std::vector<Unit>& units, int threads) {
  const std::size_t size = units.size(), step = scattering_step(size);
  std::vector<Unit> order(size);
  for (std::size_t i = 0; i < size; ++i) order[i] = units[i * step % size];

  const auto tail = std::span(order).last(std::min(size, kSortedUnitsPerThread * threads));
  std::ranges::stable_sort(tail, std::greater(), [&](Unit unit) { return plan.cost(unit); });
  return order;
}

}  // namespace nqueens
