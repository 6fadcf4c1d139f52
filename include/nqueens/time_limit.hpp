// Stops a call after some time.
#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <thread>

namespace nqueens {

/// A stop token for any call, which asks it to stop after some time.
///
///   const TimeLimit limit(std::chrono::hours(1));
///   count(Board(24), {.stop = limit.token(), .ledger = "q24.ledger"});
class TimeLimit {
 public:
  using Seconds = std::chrono::duration<double>;

  /// It also passes on a stop from `other`. A time that is not above zero throws
  /// std::invalid_argument, and an empty one never runs out.
  explicit TimeLimit(std::optional<Seconds> time, const std::stop_token& other = {});

  std::stop_token token() const { return source_.get_token(); }
  bool has_run_out() const { return Clock::now() >= end_; }

  /// From 0 to 1.
  double share_used() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Forward {
    std::stop_source to;
    void operator()() { to.request_stop(); }
  };

  Clock::time_point start_ = Clock::now(), end_ = Clock::time_point::max();
  std::stop_source source_;
  std::stop_callback<Forward> forward_;
  std::jthread timer_;
};

}  // namespace nqueens
