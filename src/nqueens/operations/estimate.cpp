// A draw divided by its chance is an unbiased estimate of the whole (Hansen and Hurwitz). A plan's
// costs need not be right for that; the better they are, the narrower the intervals.
#include "nqueens/operations/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <random>

#include "nqueens/operations/solvers.hpp"
#include "nqueens/run/lottery.hpp"
#include "nqueens/run/share.hpp"
#include "support/error.hpp"
#include "support/machine.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

constexpr std::size_t kFewestDraws = 2;
constexpr std::size_t kMostDraws = 50'000;  // a small board is known well enough by then
constexpr double kDrawsPerThread = 256;     // if each takes all the time that it is offered

// Lets a shard be a little larger than the rest, or a node a little slower.
constexpr double kJobMargin = 1.25;

// Work waits to be recorded until its unit ends, and the threads take a unit's parts side by side.
// A stop meets a unit in proportion to its cost, as a draw does, and on average halfway.
double cost_lost_in_a_stop(const Plan& plan, const std::vector<Draw>& draws, int threads) {
  double lost = 0;
  for (const Draw& draw : draws)
    lost += plan.cost(draw.unit) * (1 + (threads - 1.0) / plan.parts(draw.unit)) / 2;
  return lost / static_cast<double>(draws.size());
}

// The costliest unit at a slow pace, two standard deviations above the mean; or a drawn one with no
// neighbours to help it, as at the start of a batch.
double longest_seconds(const Plan& plan, const std::vector<Draw>& draws, double pace,
                       double highest_cost) {
  double squares = 0, alone = 0;
  for (const Draw& draw : draws) {
    squares += std::pow(draw.sample.seconds / plan.cost(draw.unit) - pace, 2);
    alone = std::max(alone, draw.sample.seconds + draw.sample.saved_seconds);
  }
  const double deviation = std::sqrt(squares / static_cast<double>(draws.size()));
  return std::max(alone, highest_cost * (pace + 2 * deviation));
}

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
      const Unit unit = lottery.pick(random);
      Draw draw{unit, plan.cost(unit) / lottery.total_cost(), {}};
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
  if (plan.units() == 0) return {};  // there is nothing to be unsure of
  const std::vector<Draw> draws = draw_units(plan, options);
  const auto whole = [&draws](double Sample::* field) {
    std::vector<double> scaled;
    scaled.reserve(draws.size());
    for (const Draw& draw : draws) scaled.push_back(draw.sample.*field / draw.chance);
    return mean_of(scaled);
  };
  const Interval time = whole(&Sample::seconds);
  double total_cost = 0, highest_cost = 0;
  Unit costliest = 0;
  for (Unit unit = 0; unit < plan.units(); ++unit) {
    poll(options.stop);
    const double cost = plan.cost(unit);
    total_cost += cost;
    if (cost > highest_cost) std::tie(highest_cost, costliest) = std::pair(cost, unit);
  }
  const double pace = time.value / total_cost;
  const double longest = std::min(longest_seconds(plan, draws, pace, highest_cost), time.value);
  return {
      .core_seconds = time,
      .wall_seconds = {time.value / threads, time.low / threads, time.high / threads},
      .count = whole(&Sample::count),
      .draws = draws.size(),
      .longest_unit_wall = longest / std::min(threads, plan.parts(costliest)),
      .saved_seconds = whole(&Sample::saved_seconds).value,
      .mean_unit = time.value / plan.units(),
      .longest_unit = longest,
      .lost_in_a_stop = std::min(pace * cost_lost_in_a_stop(plan, draws, threads), time.value / 2)};
}

// More shards cost more, which may call for more again.
Sharding shard_for_jobs(const Forecast& forecast, Unit units, int threads, double job_seconds) {
  for (Sharding plan{1, forecast.core_seconds.value};;) {
    const double jobs = std::ceil(kJobMargin * plan.core_seconds / (threads * job_seconds));
    const auto shards = static_cast<Unit>(std::min<double>(jobs, units));
    if (shards <= plan.shards) return plan;
    plan = {shards,
            forecast.core_seconds.value + forecast.saved_seconds / shard_block(shards, units)};
  }
}

EstimateReport estimate_count(const Board& board, CountOptions run, SamplingOptions sampling) {
  const support::Stopwatch clock;
  const std::uint64_t node_memory = run.memory > 0 ? run.memory : UINT64_MAX;
  run.memory = node_memory;
  const Job job = job_for(board, run);
  EstimateReport report;
  report.setting = setting_of(job);
  report.units = job.plan->units();
  const Memory memory = job.plan->memory();
  report.memory = memory.with_threads(job.threads);

  // The sample cuts its work as the run would, but keeps within the cores and memory that are here.
  sampling.threads = report.sampling_threads = std::min(job.threads, support::available_threads());
  const std::uint64_t absent = memory.per_thread * (job.threads - sampling.threads);
  job.plan->fit_memory(std::min(node_memory, support::available_memory() + absent), job.threads);
  try {
    report.forecast = forecast(*job.plan, report.setting.threads, sampling);
    report.outcome = Outcome::kDone;
  } catch (const Stopped&) {
    report.outcome = Outcome::kIncomplete;
  }
  report.seconds = clock.seconds();
  return report;
}

std::optional<Estimate> estimate(const Board& board, double seconds, const CountOptions& options) {
  if (!(seconds > 0 && seconds <= support::kLongestDuration))
    support::refuse("a sample takes a time above zero and up to ten years, not {} s", seconds);
  const auto tell = [&options](double share, std::size_t) {
    if (options.on_progress) options.on_progress({.fraction = std::min(share, 1.0)});
  };
  const EstimateReport report = estimate_count(
      board, options, {.seconds = seconds, .stop = options.stop, .on_progress = tell});
  if (report.outcome != Outcome::kDone) return std::nullopt;
  return Estimate{.core_seconds = report.forecast.core_seconds,
                  .wall_seconds = report.forecast.wall_seconds,
                  .count = report.forecast.count,
                  .memory = report.memory,
                  .units_total = report.units,
                  .solver = report.setting.solver,
                  .threads = report.setting.threads};
}

}  // namespace nqueens
