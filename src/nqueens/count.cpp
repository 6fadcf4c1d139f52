#include "nqueens/count.hpp"

#include "nqueens/run/job.hpp"
#include "nqueens/run/runner.hpp"
#include "nqueens/run/schedule.hpp"
#include "nqueens/run/tally.hpp"
#include "support/stopwatch.hpp"

namespace nqueens {

CountResult count(const Board& board, const CountOptions& options) {
  const support::Stopwatch clock;
  const Job job = prepare_job(board, options);
  const Plan& plan = *job.plan;
  const std::vector<Unit> order = schedule(plan, all_units(plan), job.threads);

  Tally tally;
  Gauge gauge(plan, order);
  const auto add = [&](const Record& record) {
    tally.add(record);
    gauge.add(record.unit);
    if (options.on_progress) options.on_progress(gauge.progress());
  };
  run_units(plan, job.threads, each_of(order), add, options.stop);

  return {.count = tally.units_done == plan.units() ? std::optional(tally.sum) : std::nullopt,
          .partial_count = tally.sum,
          .solver = std::string(job.solver->name),
          .isa = std::string(job.isa.family),
          .threads = job.threads,
          .seconds = clock.seconds()};
}

}  // namespace nqueens
