// Requests a stop when a time has run out.
#include "nqueens/time_limit.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "support/error.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens {

TimeLimit::TimeLimit(std::optional<Seconds> time, const std::stop_token& other)
    : forward_(other, Forward{source_}) {
  if (!time) return;
  if (!(time->count() > 0))
    support::refuse("a time limit must be above zero, not {} s", time->count());
  if (time->count() > support::kLongestDuration) return;  // the clock's ticks would overflow
  end_ = start_ + std::chrono::ceil<Clock::duration>(*time);
  timer_ = support::start_thread([this](const std::stop_token& ended) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, ended, end_, [] { return false; });
    if (has_run_out()) source_.request_stop();
  });
}

double TimeLimit::share_used() const {
  return std::min(1.0, Seconds(Clock::now() - start_) / Seconds(end_ - start_));
}

}  // namespace nqueens
