// What a whole count would take and give, projected from a random sample of its units.
#pragma once

#include <vector>

#include "nqueens/operations/report.hpp"
#include "nqueens/operations/statistics.hpp"

namespace nqueens {

struct SamplingOptions {
  double seconds = 5;  // may be overrun, for the fewest draws that give an interval
  std::uint64_t seed = 0;
  int threads = 1;
  std::stop_token stop = {};
  // Gets the share of the time that is used and the draws so far; never from two threads at once.
  std::function<void(double, std::size_t)> on_progress = {};
};

struct Draw {
  Unit unit = 0;
  double chance = 0;  // that a draw picks this unit
  Sample sample;
};

// Samples units, each with a chance in proportion to its cost. The seed fixes their sequence, and
// the clock its length. Throws Stopped.
std::vector<Draw> draw_units(const Plan& plan, const SamplingOptions& options);

struct Forecast {
  Interval core_seconds, wall_seconds, count;
  std::size_t draws = 0;
};

// For a run on `threads`, each with a core as fast as those that sample. Throws Stopped.
Forecast forecast(const Plan& plan, int threads, const SamplingOptions& options);

struct EstimateReport {
  Outcome outcome = Outcome::kIncomplete;
  Forecast forecast;
  Setting setting;           // of the run that is projected
  std::uint64_t memory = 0;  // that it takes, unless it is given less
  int sampling_threads = 0;
  Unit units = 0;
  double seconds = 0;
};

// `run` holds the solver, ISA and threads of the run to project. The sample takes as many of those
// threads as there are cores, whatever `sampling` says.
EstimateReport estimate(const Board& board, CountOptions run, SamplingOptions sampling);

}  // namespace nqueens
