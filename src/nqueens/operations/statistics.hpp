#pragma once

#include <span>

#include "nqueens/estimate.hpp"

namespace nqueens {

// The mean of the population that these independent draws, none negative, come from.
Interval mean_of(std::span<const double> draws);

}  // namespace nqueens
