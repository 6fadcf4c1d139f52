#include "support/timing.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "support/error.hpp"

namespace nqueens::support {

double median(std::vector<double> values) {
  assert(!values.empty());
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

double Timing::fastest() const { return std::ranges::min(runs); }
double Timing::slowest() const { return std::ranges::max(runs); }

std::vector<Timing> time_by_turns(std::span<const Trial> trials, const Rounds& rounds) {
  if (rounds.repeat < 1) refuse("a benchmark needs at least one timed round");
  const double all_runs = (rounds.repeat + 1.0) * static_cast<double>(trials.size());
  int runs = 0;
  const auto tell = [&](double share) {
    if (rounds.on_progress) rounds.on_progress((runs + share) / all_runs, runs);
  };
  std::vector<Timing> timings(trials.size());
  std::vector<std::optional<double>> latest(trials.size());
  const auto keep_latest = [&](int whole_rounds) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (latest[i]) timings[i].runs.push_back(*latest[i]);
      timings[i].rounds = whole_rounds;
    }
  };
  for (int round = 0; round <= rounds.repeat; ++round) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const std::optional<double> seconds = round == 0 || latest[i] ? trials[i](tell) : latest[i];
      if (rounds.stop.stop_requested()) {
        if (round <= 1) keep_latest(0);
        return timings;
      }
      latest[i] = seconds;
      if (!seconds) timings[i].runs.clear();
      ++runs;
      tell(0);
    }
    if (round > 0) keep_latest(round);
  }
  return timings;
}

// A spread sees only the seconds in which it was taken, and a machine also drifts between them.
Change judge_change(double ratio, double old_spread, double new_spread) {
  constexpr double kDrift = 0.1;
  const double noise = 1 + kDrift + old_spread + new_spread;
  return ratio > noise ? Change::kSlower : ratio * noise < 1 ? Change::kFaster : Change::kSame;
}

}  // namespace nqueens::support
