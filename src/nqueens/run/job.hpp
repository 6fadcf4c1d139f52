// Fits a solver's plan to this machine: its device, instruction set, threads and memory.
#pragma once

#include <vector>

#include "nqueens/run/runner.hpp"

namespace nqueens {

// A count with every choice made and checked.
struct Job {
  Board board;
  const Solver* solver = nullptr;
  support::Isa isa;  // scalar, unless the solver is vectorised
  int threads = 0;
  std::unique_ptr<Plan> plan;
};

// Of the options it heeds `device`, `isa`, `threads` and `memory`, and refuses what the machine
// lacks.
Job prepare_job(const Board& board, const Solver& solver, const CountOptions& options);

// What CountOptions::memory stands for.
std::uint64_t memory_limit(std::uint64_t asked);

// Refuses likewise if the job's threads cannot all recount at once.
void require_memory_to_recount(const Job& job, std::uint64_t asked);

// Where units are counted: in this process, unless a subclass spreads them further.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual int processes() const { return 1; }

  // This process's part of what the user asked for.
  virtual CountOptions local_options(const CountOptions& options) { return options; }

  // As run_units, in the order of schedule(). Returns the number of threads that took part.
  virtual int run(const Job& job, const std::vector<Unit>& units, const RecordSink& sink,
                  const std::stop_token& stop, const AdvanceSink& on_advance);
};

}  // namespace nqueens
