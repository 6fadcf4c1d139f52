// Runs work on a chosen number of threads, through oneTBB, also in a process that forks.
#pragma once

#include <functional>
#include <system_error>
#include <thread>
#include <utility>

namespace nqueens::support {

constexpr int kMaxThreads = 4096;

// The threads that a request gets: itself, or for 0 those of the caller's oneTBB arena, which by
// default are all that the process may use. Refuses a request outside 0 to kMaxThreads.
int resolve_threads(int requested);

// Runs `work` in a oneTBB arena of that many threads, also past the number of cores. That is the
// caller's own arena if it has the right size.
void with_threads(int threads, const std::function<void()>& work);

// Runs task(0) to task(count - 1) on the current arena. All of them run, or it throws. A plain
// oneTBB loop would return as if it had finished when a loop around it is cancelled.
void run_tasks(std::size_t count, const std::function<void(std::size_t)>& task);

// A std::jthread, or an exception that says what to do.
template <class Body>
std::jthread start_thread(Body body) try {
  return std::jthread(std::move(body));
} catch (const std::system_error& failure) {
  throw std::system_error(failure.code(),
                          "cannot start another thread; use fewer, or raise the limit on processes "
                          "or memory");
}

// Marks a use of oneTBB. A forked child inherits the locks that other threads held. So in a child
// that was forked while one lived, making another throws: the work might wait for ever.
class TbbInUse {
 public:
  TbbInUse();
  TbbInUse(const TbbInUse&) = delete;
  TbbInUse& operator=(const TbbInUse&) = delete;
  ~TbbInUse();
};

// From now on each call starts threads of its own, and ends them. Those of oneTBB's pool keep the
// affinity of its first use, and still take locks after a call has returned. A child always does.
void shun_thread_pool();

}  // namespace nqueens::support
