#include "support/threads.hpp"

#include <pthread.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <list>
#include <stdexcept>
#include <utility>

#include "support/error.hpp"
#include "support/machine.hpp"

namespace nqueens::support {
namespace {

std::atomic<int> uses = 0;
std::atomic<bool> may_hold_locks = false, shuns_pool = false;

[[maybe_unused]] const int registered = pthread_atfork(nullptr, nullptr, [] {
  if (uses > 0) may_hold_locks = true;
  shuns_pool = true;
});

thread_local bool is_in_own_arena = false;

void execute_in(tbb::task_arena& own, const std::function<void()>& work) {
  struct Restore {
    bool before;
    ~Restore() { is_in_own_arena = before; }
  } const restore{std::exchange(is_in_own_arena, true)};
  own.execute(work);
}

// An arena of another size than the default is the caller's choice.
bool suits_current_arena(int threads) {
  if (threads != tbb::this_task_arena::max_concurrency()) return false;
  return is_in_own_arena || !shuns_pool || threads != tbb::info::default_concurrency();
}

// A thread that runs an arena's tasks for as long as it lives. It waits for a task that never
// starts, and a waiting thread takes on others.
class Helper {
 public:
  explicit Helper(tbb::task_arena& arena)
      : thread_(start_thread([this, &arena] {
          try {
            execute_in(arena, [this] { group_.wait(); });
          } catch (const std::bad_alloc&) {
            return;  // the others do its share, or meet the same error and report it
          }
        })) {}

  ~Helper() { never_run_ = {}; }

 private:
  tbb::task_group_context context_{tbb::task_group_context::isolated};
  tbb::task_group group_{context_};
  tbb::task_handle never_run_ = group_.defer([] {});
  std::jthread thread_;
};

}  // namespace

TbbInUse::TbbInUse() {
  if (may_hold_locks)
    throw std::runtime_error(
        "this process was forked during another call of nqueens, and cannot start work; fork "
        "between calls, or start a new program, as multiprocessing's method 'spawn' does");
  ++uses;
}

TbbInUse::~TbbInUse() { --uses; }

void shun_thread_pool() { shuns_pool = true; }

int resolve_threads(int requested) {
  if (requested < 0 || requested > kMaxThreads)
    refuse("the number of threads must be from 1 to {}, not {}", kMaxThreads, requested);
  if (requested > 0) return requested;
  // oneTBB's default arena ignores cgroup quotas. One of another size is the caller's choice.
  const int arena = tbb::this_task_arena::max_concurrency();
  return arena == tbb::info::default_concurrency() ? available_threads() : arena;
}

// The arena's threads are our own. oneTBB's would be capped at a number that is fixed at its first
// use, and one that fails to start throws where nothing can catch it.
void with_threads(int threads, const std::function<void()>& work) {
  const TbbInUse in_use;
  if (suits_current_arena(threads)) return work();
  tbb::task_arena arena(threads, /*reserved_for_masters=*/threads);
  std::list<Helper> helpers;
  while (std::ssize(helpers) + 1 < threads) helpers.emplace_back(arena);
  execute_in(arena, work);
}

void run_tasks(std::size_t count, const std::function<void(std::size_t)>& task) {
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner(), context);
}

}  // namespace nqueens::support
