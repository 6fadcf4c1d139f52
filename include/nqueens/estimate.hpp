// Projects the time and the result of a count from a sample.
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

/// Its setting is that of the run that is projected.
struct Estimate : Setting {
  Interval core_seconds = {};  ///< of CPUs alone
  Interval wall_seconds = {};  ///< if each thread has a core like those that took the sample
  Interval count = {};
  std::uint64_t memory = 0;  ///< in bytes
  std::uint64_t units_total = 0;
  int size = 0;  ///< of the board

  /// In seconds of core time, or with GPUs in those of the first.
  double mean_unit = 0, longest_unit = 0;
  double lost_in_a_stop = 0;  ///< on average, by all the threads
  double saved_seconds = 0;   ///< by neighbouring units, for each other

  double longest_unit_wall = 0;  ///< with all the threads that it can use

  /// Of the sample itself.
  std::uint64_t draws = 0;
  int sampling_threads = 0;
  double seconds = 0;

  int gpus = 0;
  Interval gpu_seconds = {};  ///< of them all
};

/// Projects a count of the whole board from a sample that takes about so many seconds. Of the
/// options, `threads` and `memory` may describe a larger machine than this one; those from `unique`
/// to `campaign` play no part. The result is empty after a stop.
std::optional<Estimate> estimate(const Board& board, double seconds = 5,
                                 const CountOptions& options = {});

}  // namespace nqueens
