// Fits a solver's plan to this machine: its devices, instruction set, threads and memory.
#pragma once

#include <vector>

#include "nqueens/run/gpus.hpp"

namespace nqueens {

// A count with every choice made and checked.
struct Job {
  Board board;
  const Solver* solver = nullptr;
  support::Isa isa;  // scalar, unless the solver is vectorised
  int threads = 0;   // of the CPU. None, if only GPUs count
  std::unique_ptr<Plan> plan;
  GpuWorkers gpus = {};

  std::vector<Gpu> all_gpus() const;

  int units_at_once() const { return threads + GpuWorker::kChannels * std::ssize(gpus); }

  // As run_units, on all its devices.
  void run(const UnitSource& source, const RecordSink& sink, const std::stop_token& stop,
           const AdvanceSink& on_advance = {}) const;
};

// What CountOptions::device stands for.
struct Devices {
  bool cpu = true;
  std::vector<Gpu> gpus = {};
};

// Of the options it heeds `isa`, `threads`, `memory` and `on_warning`, and refuses what the machine
// lacks.
Job prepare_job(const Board& board, const Solver& solver, const Devices& devices,
                const CountOptions& options);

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
