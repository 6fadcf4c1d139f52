#include "support/threads.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>

#include "support/error.hpp"
#include "support/machine.hpp"

namespace support {

int resolve_threads(int requested) {
  if (requested < 0 || requested > kMaxThreads)
    refuse("the number of threads must be from 1 to {}, not {}", kMaxThreads, requested);
  if (requested > 0) return requested;
  // oneTBB's default arena ignores cgroup quotas. One of another size is the caller's choice.
  const int arena = tbb::this_task_arena::max_concurrency();
  return arena == tbb::info::default_concurrency() ? available_threads() : arena;
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == tbb::this_task_arena::max_concurrency()) return work();
  // oneTBB obeys the lowest of all live limits, so every job lifts it to the same height: one
  // job then never throttles another.
  std::optional<tbb::global_control> limit;
  if (threads > tbb::info::default_concurrency())
    limit.emplace(tbb::global_control::max_allowed_parallelism, kMaxThreads);
  tbb::task_arena(threads).execute(work);
}

}  // namespace support
