// The rounds and statistics of every benchmark.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

namespace nqueens::support {

// Of at least one value.
double median(std::vector<double> values);

// The seconds of each timed run of one piece of work.
struct Timing {
  std::vector<double> runs;
  int rounds = 0;  // the timed ones that were whole

  // These need at least one run.
  double median() const { return support::median(runs); }
  double fastest() const;
  double slowest() const;
  double spread() const { return (slowest() - fastest()) / median(); }
};

// Does the work once, and returns its seconds, or nothing if it failed. It may tell what share of
// itself is done. After a stop it may return anything.
using Trial = std::function<std::optional<double>(const std::function<void(double share)>& tell)>;

struct Rounds {
  int repeat = 5;
  std::stop_token stop = {};
  std::function<void(double share, int runs)> on_progress = {};
};

// A round to warm up, then `repeat` timed ones. Each round runs every trial, so that a slow spell
// of the machine falls on all alike. For the same reason a stop keeps only the whole rounds. If
// there is none, as when one trial hangs, each keeps its latest run, be that the warm-up.
// A trial that fails has no runs, and is not tried again.
std::vector<Timing> time_by_turns(std::span<const Trial> trials, const Rounds& rounds);

// The same for entries that each have a `timing` to fill in. Their trial is run(entry, tell).
template <class Entry, class Run>
std::vector<Entry> time_each(std::vector<Entry> entries, const Run& run, const Rounds& rounds) {
  std::vector<Trial> trials;
  trials.reserve(entries.size());
  for (Entry& entry : entries)
    trials.emplace_back([&](const auto& tell) { return run(entry, tell); });
  const std::vector<Timing> timings = time_by_turns(trials, rounds);
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i].timing = timings[i];
  return entries;
}

enum class Change { kFaster, kSame, kSlower };

// What a `ratio` of a new time to an old one shows, given the spreads of their runs.
Change judge_change(double ratio, double old_spread, double new_spread);

}  // namespace nqueens::support
