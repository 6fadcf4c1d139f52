// Times whole counts of one board under several settings.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "nqueens/count.hpp"

namespace nqueens::measure {

struct Setting {
  std::string solver, isa;
  int threads = 0;

  bool operator==(const Setting&) const = default;
};

// Every combination, as count() would settle it, without repeats: a solver that has no use for
// threads or vectors appears once. Refuses what count() refuses.
std::vector<Setting> combine(const Board& board, const std::vector<std::string>& solvers,
                             const std::vector<std::string>& isas, const std::vector<int>& threads);

// The solvers, from simple to fast, that a short sample shows to count the board within
// `core_seconds`. The one that `auto` takes is always among them. Throws Stopped.
std::vector<std::string> solvers_within(const Board& board, double core_seconds,
                                        const std::stop_token& stop);

struct Timing {
  Setting setting;
  std::vector<double> runs = {};  // in seconds, without the warm-up
  Count count = 0;                // a wrong one, if any run gave one
  bool right = true;  // every run gave the known count or, if none is known, the first run's
  double median = 0, fastest = 0, slowest = 0;
  double spread = 0;   // (slowest - fastest) / median
  double speedup = 0;  // over the first setting
};

// A round to warm up, then `repeat` timed ones. Each round runs every setting, so that a slow spell
// of the machine falls on all alike. `on_progress` gets the share and the number of the runs that
// are done. Throws Stopped.
std::vector<Timing> time_settings(const Board& board, const std::vector<Setting>& settings,
                                  int repeat, const std::stop_token& stop,
                                  const std::function<void(double, int)>& on_progress);

}  // namespace nqueens::measure
