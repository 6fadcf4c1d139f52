#include "nqueens/run/engine.hpp"

#include "nqueens/run/schedule.hpp"
#include "support/stopwatch.hpp"

namespace nqueens {

int Engine::run(const Job& job, const std::vector<Unit>& units, const RecordSink& sink,
                const std::stop_token& stop) {
  const std::vector<Unit> order = schedule(*job.plan, units, job.threads);
  run_units(*job.plan, job.threads, each_of(order), sink, stop);
  return job.threads;
}

CountResult count_on(Engine& engine, const Board& board, const CountOptions& options) {
  const support::Stopwatch clock;
  const Job job = prepare_job(board, options);
  const std::vector<Unit> units = all_units(*job.plan);
  Tally tally;
  Gauge gauge(*job.plan, units);
  const auto add = [&](const Record& record) {
    tally.add(record);
    gauge.add(record.unit);
    if (options.on_progress) options.on_progress(gauge.progress());
  };
  const int threads = engine.run(job, units, add, options.stop);
  return result_of(job, tally, threads, clock.seconds());
}

CountResult result_of(const Job& job, const Tally& tally, int threads, double seconds) {
  return {.count = tally.units_done == job.plan->units() ? std::optional(tally.sum) : std::nullopt,
          .partial_count = tally.sum,
          .solver = std::string(job.solver->name),
          .isa = std::string(job.isa.family),
          .threads = threads,
          .seconds = seconds};
}

}  // namespace nqueens
