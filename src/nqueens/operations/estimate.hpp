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
  double longest_unit_wall = 0;  // with all the threads that it can use
  // The rest is core time.
  double saved_seconds = 0;  // by neighbouring units, for each other
  double mean_unit = 0, longest_unit = 0;
  double lost_in_a_stop = 0;  // on average, by all the threads
};

// A count cut into shards, each of which one node should finish in one job.
struct Sharding {
  Unit shards = 1;
  double core_seconds = 0;  // of them all: small shards part more neighbours
};

Sharding shard_for_jobs(const Forecast& forecast, Unit units, int threads, double job_seconds);

// For a run on `threads`, each with a core as fast as those that sample. Throws Stopped.
Forecast forecast(const Plan& plan, int threads, const SamplingOptions& options);

struct EstimateReport {
  Outcome outcome = Outcome::kIncomplete;
  Forecast forecast;
  Setting setting;           // of the run that is projected
  std::uint64_t memory = 0;  // that it takes
  int sampling_threads = 0;
  Unit units = 0;
  double seconds = 0;
};

// `run` holds the solver, plan, ISA, threads and memory of the run to project. The sample takes as
// many of those threads as there are cores, whatever `sampling` says.
EstimateReport estimate_count(const Board& board, CountOptions run, SamplingOptions sampling);

}  // namespace nqueens
