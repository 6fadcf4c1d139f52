#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "nqueens/core/plan.hpp"

namespace nqueens {

// Picks units in proportion to their costs. The plan must have some.
class Lottery {
 public:
  // Throws Stopped.
  Lottery(const Plan& plan, const std::stop_token& stop) : cost_up_to_(plan.units()) {
    double sum = 0;
    for (Unit unit = 0; unit < cost_up_to_.size(); ++unit) {
      poll(stop);
      cost_up_to_[unit] = sum += plan.cost(unit);
    }
  }

  double total_cost() const { return cost_up_to_.back(); }

  Unit pick(std::mt19937_64& random) const {
    const double ticket = total_cost() * static_cast<double>(random() >> 11) * 0x1p-53;
    const auto winner = std::upper_bound(cost_up_to_.begin(), cost_up_to_.end() - 1, ticket);
    return static_cast<Unit>(winner - cost_up_to_.begin());
  }

 private:
  std::vector<double> cost_up_to_;
};

}  // namespace nqueens
