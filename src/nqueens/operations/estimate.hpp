// What a whole count would take and give, projected from a random sample of its units.
#pragma once

#include <span>
#include <vector>

#include "nqueens/core/plan.hpp"
#include "nqueens/estimate.hpp"

namespace nqueens {

struct SamplingOptions {
  double seconds = 5;  // may be overrun, for the fewest draws that give an interval
  std::uint64_t seed = 0;
  int threads = 1;
  std::stop_token stop = {};
  // Gets the share of the time that is used and the draws so far; never from two threads at once.
  std::function<void(double, std::size_t)> on_progress = {};
  Device* gpu = nullptr;  // samples in the place of the CPU, on one thread
};

struct Draw {
  Unit unit = 0;
  double chance = 0;  // that a draw picks this unit
  Sample sample;
};

// Samples units, each with a chance in proportion to its cost. The seed fixes their sequence, and
// the clock its length. Throws Stopped.
std::vector<Draw> draw_units(const Plan& plan, const SamplingOptions& options);

// The mean of the population that these independent values, none negative, come from.
Interval mean_of(std::span<const double> draws);

// The times and the count of a run on `threads`, each with a core as fast as those that sample.
// Throws Stopped.
Estimate forecast(const Plan& plan, int threads, const SamplingOptions& options);

// `run` holds the solver, plan, ISA, threads and memory of the run to project. The sample takes as
// many of those threads as there are cores, whatever `sampling` says. Empty after a stop.
std::optional<Estimate> estimate_count(const Board& board, CountOptions run,
                                       SamplingOptions sampling);

// A count cut into shards, each of which one node should finish in one job.
struct Sharding {
  Unit shards = 1;
  double core_seconds = 0;  // of them all: small shards separate more neighbours
};

Sharding shard_for_jobs(const Estimate& estimate, double job_seconds);

}  // namespace nqueens
