#pragma once

#include "nqueens/run/runner.hpp"
#include "support/error.hpp"

namespace nqueens {

// The sum over finished units, each of which must be added once.
struct Tally {
  Count sum = 0;
  Unit units_done = 0;
  double core_seconds = 0;

  void add(const Record& record) {
    if (__builtin_add_overflow(sum, record.subtotal, &sum))
      support::refuse("the subtotals add up to more than 128 bits, so they are not true");
    ++units_done;
    core_seconds += record.seconds;
  }
};

}  // namespace nqueens
