// Resolves the options of a count, and refuses those that this machine cannot serve.
#include "nqueens/run/job.hpp"

#include "nqueens/run/share.hpp"
#include "support/error.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

void require_memory(const Job& job, const Memory& memory, std::uint64_t limit) {
  const std::uint64_t need = memory.with_threads(job.threads);
  if (need <= limit) return;
  const std::string way_out = memory.with_threads(1) <= limit
                                  ? fmt::format("set the threads to {} or fewer",
                                                (limit - memory.shared) / memory.per_thread)
                                  : "allow more, or use the solver bitmask";
  support::refuse<support::TooLittleMemory>(
      "too little memory: {} needs {} for N = {} on {}, and may use {}; {}", job.solver->name,
      support::format_bytes(need), job.board.size(),
      support::format_quantity(job.threads, "thread"), support::format_bytes(limit), way_out);
}

}  // namespace

Job prepare_job(const Board& board, const Solver& solver, const Devices& devices,
                const CountOptions& options) {
  const support::Isa wanted = support::choose_isa(options.isa);
  const support::Isa isa = solver.vectorised ? wanted : support::choose_isa("scalar");
  const int threads = support::resolve_threads(options.threads);
  Job job{.board = board,
          .solver = &solver,
          .isa = isa,
          .threads = !devices.cpu      ? 0
                     : solver.threaded ? threads
                                       : 1,
          .plan = solver.make_plan(board, isa)};
  if (!devices.gpus.empty() && !job.plan->suits_gpus())
    support::refuse("a GPU counts only open boards, by the solver split; choose the device cpu");
  for (const Gpu& gpu : devices.gpus)
    job.gpus.push_back(std::make_unique<GpuWorker>(*job.plan, gpu, options.on_warning));
  const std::uint64_t limit = memory_limit(options.memory);
  job.plan->fit_memory(limit, std::max(job.threads, 1));
  require_memory(job, job.plan->memory(), limit);
  return job;
}

void Job::run(const UnitSource& source, const RecordSink& sink, const std::stop_token& stop,
              const AdvanceSink& on_advance) const {
  if (gpus.empty()) return run_units(*plan, threads, source, sink, stop, on_advance);
  run_on_devices(*plan, threads, gpus, source, sink, stop, on_advance);
}

std::vector<Gpu> Job::all_gpus() const {
  std::vector<Gpu> all;
  all.reserve(gpus.size());
  for (const auto& worker : gpus) all.push_back(worker->gpu());
  return all;
}

std::uint64_t memory_limit(std::uint64_t asked) {
  return asked > 0 ? asked : support::available_memory();
}

void require_memory_to_recount(const Job& job, std::uint64_t asked) {
  require_memory(job, job.plan->recount_memory(), memory_limit(asked));
}

int Executor::run(const Job& job, const std::vector<Unit>& units, const RecordSink& sink,
                  const std::stop_token& stop, const AdvanceSink& on_advance) {
  const std::vector<Unit> order = schedule(*job.plan, units, job.units_at_once(), stop);
  job.run(each_of(order), sink, stop, on_advance);
  return job.threads;
}

}  // namespace nqueens
