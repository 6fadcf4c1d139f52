// A draw divided by its chance is an unbiased estimate of the whole (Hansen and Hurwitz). A plan's
// costs need not be right for that; the better they are, the narrower the intervals.
#include "nqueens/operations/estimate.hpp"

#include <algorithm>
#include <mutex>
#include <random>

#include "nqueens/operations/solvers.hpp"
#include "support/machine.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

constexpr std::size_t kFewestDraws = 2;
constexpr std::size_t kMostDraws = 50'000;  // a small board is known well enough by then
constexpr double kDrawsPerThread = 64;      // if each takes all the time that it is offered

// Picks units in proportion to their costs.
class Lottery {
 public:
  Lottery(const Plan& plan, const std::stop_token& stop) : plan_(plan), cost_up_to_(plan.units()) {
    double sum = 0;
    for (Unit unit = 0; unit < cost_up_to_.size(); ++unit) {
      poll(stop);
      cost_up_to_[unit] = sum += plan.cost(unit);
    }
  }

  Draw pick(std::mt19937_64& random) const {
    const double total = cost_up_to_.back();
    const double ticket = total * static_cast<double>(random() >> 11) * 0x1p-53;
    const auto winner = std::upper_bound(cost_up_to_.begin(), cost_up_to_.end() - 1, ticket);
    const auto unit = static_cast<Unit>(winner - cost_up_to_.begin());
    return {unit, plan_.cost(unit) / total, {}};
  }

 private:
  const Plan& plan_;
  std::vector<double> cost_up_to_;
};

}  // namespace

std::vector<Draw> draw_units(const Plan& plan, const SamplingOptions& options) {
  if (plan.units() == 0) return {};
  const support::Stopwatch clock;
  const Lottery lottery(plan, options.stop);
  const double seconds_per_draw = options.seconds / kDrawsPerThread;

  std::mutex mutex;  // guards the three below
  std::mt19937_64 random(options.seed);
  std::vector<Draw> draws;
  std::size_t started = 0;

  // A draw that has begun is always finished and kept: dropping the slow ones would bias the time.
  const auto work = [&](std::size_t /*thread*/) {
    const support::Stopwatch own_clock;
    std::unique_lock lock(mutex);
    for (int own_draws = 0; started < kMostDraws; ++own_draws) {
      const double next_end = clock.seconds() + own_clock.seconds() / std::max(own_draws, 1);
      if (started >= kFewestDraws && next_end > options.seconds) return;
      ++started;
      Draw draw = lottery.pick(random);
      const std::uint64_t seed = random();
      lock.unlock();
      poll(options.stop);
      draw.sample = plan.sample(draw.unit, seed, seconds_per_draw, options.stop);
      lock.lock();
      draws.push_back(draw);
      if (options.on_progress)
        options.on_progress(std::min(1.0, clock.seconds() / options.seconds), draws.size());
    }
  };
  support::with_threads(options.threads, [&] { support::run_tasks(options.threads, work); });
  return draws;
}

Forecast forecast(const Plan& plan, int threads, const SamplingOptions& options) {
  std::vector<double> seconds, counts;
  for (const Draw& draw : draw_units(plan, options)) {
    seconds.push_back(draw.sample.seconds / draw.chance);
    counts.push_back(draw.sample.count / draw.chance);
  }
  // Without units there is nothing to be unsure of.
  const Interval time = plan.units() ? mean_of(seconds) : Interval{};
  return {.core_seconds = time,
          .wall_seconds = {time.value / threads, time.low / threads, time.high / threads},
          .count = plan.units() ? mean_of(counts) : Interval{},
          .draws = counts.size()};
}

EstimateReport estimate(const Board& board, CountOptions run, SamplingOptions sampling) {
  const support::Stopwatch clock;
  const int threads = support::resolve_threads(run.threads);
  run.threads = std::min(threads, support::available_threads());  // more would slow each other
  const Job job = job_for(board, run);
  EstimateReport report;
  report.setting = setting_of(job);
  report.units = job.plan->units();
  report.sampling_threads = sampling.threads = job.threads;
  if (job.solver->threaded) report.setting.threads = threads;

  // The sample cuts its work as the run would, and keeps within the memory that is here.
  job.plan->fit_memory(UINT64_MAX, report.setting.threads);
  const Memory memory = job.plan->memory();
  report.memory = memory.with_threads(report.setting.threads);
  const std::uint64_t absent = memory.per_thread * (report.setting.threads - job.threads);
  job.plan->fit_memory(memory_limit(run.memory) + absent, report.setting.threads);
  try {
    report.forecast = forecast(*job.plan, report.setting.threads, sampling);
    report.outcome = Outcome::kDone;
  } catch (const Stopped&) {
    report.outcome = Outcome::kIncomplete;
  }
  report.seconds = clock.seconds();
  return report;
}

}  // namespace nqueens
