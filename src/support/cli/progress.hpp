#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "support/stopwatch.hpp"

namespace nqueens::support::cli {

// Progress on standard error, for work that lasts over a second: a bar on a terminal, and an
// occasional plain line anywhere else. It draws from its own thread, so updates are cheap.
class ProgressBar {
 public:
  // The start of uneven work says little of the rest, so it gets no time left for a while.
  enum class Pace { kSteady, kUneven };

  // `items` names what the rate counts, such as "units" or "games".
  ProgressBar(std::string label, std::string items, Pace pace = Pace::kSteady);
  ~ProgressBar();

  // For resumed work: the share that was done before, which says nothing of the speed.
  void start_from(double fraction);

  // The share of the work that is done, and the items done in this run. Any thread may call it.
  void update(double fraction, double items);

 private:
  struct Mark {
    double seconds = 0, fraction = 0;
    std::uint64_t updates = 0;
  };

  void draw_until(const std::stop_token& stop);
  std::optional<double> seconds_left() const;
  std::string figures() const;

  std::string label_, items_name_;
  Pace pace_;
  Stopwatch clock_;
  std::mutex mutex_;
  double items_ = 0;
  Mark start_, latest_;
  // The pace is taken since the older mark, which lies a quarter to a half into the run so far.
  // That leaves out the warming up of caches.
  Mark older_, newer_;
  std::condition_variable_any sleeper_;
  std::jthread painter_;
};

}  // namespace nqueens::support::cli
