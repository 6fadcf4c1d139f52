#pragma once

#include <span>

namespace nqueens {

// A value and its 95% confidence interval. `high` is infinite if the sample cannot bound it.
struct Interval {
  double value = 0, low = 0, high = 0;
};

// The mean of the population that these independent draws, none negative, come from.
Interval mean_of(std::span<const double> draws);

}  // namespace nqueens
