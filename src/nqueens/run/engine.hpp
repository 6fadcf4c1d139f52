#pragma once

#include <vector>

#include "nqueens/run/job.hpp"
#include "nqueens/run/runner.hpp"
#include "nqueens/run/tally.hpp"

namespace nqueens {

// Where units are counted: in this process, unless a subclass spreads them further.
class Engine {
 public:
  virtual ~Engine() = default;

  // This process's part of what the user asked for.
  virtual CountOptions local_options(const CountOptions& options) { return options; }

  // As run_units, in the order of schedule(). Returns the number of threads that took part.
  virtual int run(const Job& job, const std::vector<Unit>& units, const RecordSink& sink,
                  const std::stop_token& stop);
};

// nqueens::count, on any engine.
CountResult count_on(Engine& engine, const Board& board, const CountOptions& options);

// It has a count only if the tally covers the plan.
CountResult result_of(const Job& job, const Tally& tally, int threads, double seconds);

}  // namespace nqueens
