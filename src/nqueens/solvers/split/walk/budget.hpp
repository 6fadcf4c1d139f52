// Shares out memory between the threads and the cache.
#pragma once

#include "nqueens/core/plan.hpp"
#include "nqueens/solvers/split/walk/tuning.hpp"

namespace nqueens::split {

struct Budget {
  // Makes the pieces of `wanted` as much smaller as the limit needs, which costs only time. If that
  // does not suffice, `memory` is the least that will.
  Budget(int n, Unit units, const Tuning& wanted, std::uint64_t limit, int threads);

  Tuning tuning;
  std::size_t cache_bytes;
  bool keeps_every_tile;  // else just those of a batch
  Memory memory, recount_memory;
};

}  // namespace nqueens::split
