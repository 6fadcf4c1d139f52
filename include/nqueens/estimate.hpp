#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "nqueens/count.hpp"

namespace nqueens {

/// A value and its 95% confidence interval. `high` is infinite if the sample cannot bound it.
struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct Estimate {
  Interval core_seconds;
  Interval wall_seconds;  ///< if each thread has a core like those that took the sample
  Interval count;
  std::uint64_t memory = 0;  ///< in bytes
  std::uint64_t units_total = 0;
  std::string solver;
  int threads = 0;
};

/// Projects a count of the whole board from a sample that takes about so many seconds. Of the
/// options, `threads` and `memory` may describe a larger machine than this one; those from `unique`
/// on play no part. The result is empty after a stop.
std::optional<Estimate> estimate(const Board& board, double seconds = 5,
                                 const CountOptions& options = {});

}  // namespace nqueens
