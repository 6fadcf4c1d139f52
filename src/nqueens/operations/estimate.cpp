// Projects the time and the result of a count from draws. A draw divided by its chance is an
// unbiased estimate of the whole (Hansen and Hurwitz). A plan's costs need not be right for that;
// the better they are, the narrower the intervals.
#include "nqueens/operations/estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <mutex>
#include <numeric>
#include <random>

#include "nqueens/operations/solvers.hpp"
#include "nqueens/operations/total.hpp"
#include "nqueens/run/share.hpp"
#include "support/error.hpp"
#include "support/machine.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

// The 97.5% point of Student's t: a table, then the start of Fisher's expansion.
double student_t(std::size_t degrees) {
  constexpr std::array kTable = {12.706, 4.303, 3.182, 2.776, 2.571};
  if (degrees <= kTable.size()) return kTable[degrees - 1];
  const double inverse = 1.0 / static_cast<double>(degrees);
  return 1.96 + inverse * (2.372 + inverse * (2.823 + inverse * 2.556));
}

constexpr std::size_t kFewestDraws = 2;
constexpr std::size_t kMostDraws = 50'000;  // a small board is known well enough by then
constexpr double kDrawsPerThread = 256;     // if each takes all the time that it is offered
constexpr double kDrawsPerGpu = 64;         // a small draw would leave much of a GPU idle

// Lets a shard be a little larger than the rest, or a node a little slower.
constexpr double kJobMargin = 1.25;

// Work waits to be recorded until its unit ends, and the threads take a unit's portions side by
// side. A stop meets a unit in proportion to its cost, as a draw does, and on average halfway.
double cost_lost_in_a_stop(const Plan& plan, const std::vector<Draw>& draws, int threads) {
  double lost = 0;
  for (const Draw& draw : draws)
    lost += plan.cost(draw.unit) * (1 + (threads - 1.0) / plan.portions(draw.unit)) / 2;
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

// Each device has an equal part of the time to sample, and their paces add up.
Estimate forecast_with_gpus(const Job& job, SamplingOptions sampling) {
  const int gpus = static_cast<int>(job.gpus.size());
  sampling.seconds /= gpus + (job.threads > 0);
  std::vector<Estimate> alone;
  for (const auto& worker : job.gpus) {
    SamplingOptions on_gpu = sampling;
    on_gpu.threads = 1;
    try {
      on_gpu.gpu = &worker->tested_device(sampling.stop);
      alone.push_back(forecast(*job.plan, 1, on_gpu));
    } catch (const DeviceFailure& failure) {
      const Gpu& gpu = worker->gpu();
      support::refuse<DeviceFailure>("{} ({}): {}", gpu.device(), gpu.name, failure.what());
    }
  }
  if (job.threads > 0) alone.push_back(forecast(*job.plan, job.threads, sampling));

  Estimate all = alone.front();
  all.gpus = gpus;
  all.draws = 0;
  for (const Estimate& own : alone) all.draws += own.draws;
  for (double Interval::* end : {&Interval::value, &Interval::low, &Interval::high}) {
    double pace = 0;
    for (const Estimate& own : alone) pace += 1 / own.wall_seconds.*end;
    all.wall_seconds.*end = 1 / pace;
    all.core_seconds.*end = job.threads > 0 ? job.threads / pace : 0;
    all.gpu_seconds.*end = gpus / pace;
  }
  all.lost_in_a_stop *= gpus * GpuWorker::kChannels;
  return all;
}

}  // namespace

// Times and counts of subtrees have a long upper tail, so a sample that misses the tail is both too
// low and too sure of itself. The interval is therefore laid around the mean's logarithm, which
// reaches further up than down, and never below zero.
Interval mean_of(std::span<const double> draws) {
  const auto size = static_cast<double>(draws.size());
  const double mean = draws.empty() ? 0 : std::reduce(draws.begin(), draws.end()) / size;
  if (draws.size() < 2 || mean == 0) return {mean, 0, std::numeric_limits<double>::infinity()};

  double squares = 0;
  for (const double draw : draws) squares += (draw / mean - 1) * (draw / mean - 1);
  const double relative_error = std::sqrt(squares / (size - 1) / size);
  const double factor = std::exp(student_t(draws.size() - 1) * relative_error);
  return {mean, mean / factor, mean * factor};
}

std::vector<Draw> draw_units(const Plan& plan, const SamplingOptions& options) {
  if (plan.units() == 0) return {};
  const support::Stopwatch clock;
  const UnitsByCost by_cost(plan, options.stop);
  const double seconds_per_draw = options.seconds / (options.gpu ? kDrawsPerGpu : kDrawsPerThread);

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
      const Unit unit = by_cost.draw(random);
      Draw draw{unit, plan.cost(unit) / by_cost.total_cost(), {}};
      const std::uint64_t seed = random();
      lock.unlock();
      poll(options.stop);
      draw.sample = options.gpu ? options.gpu->sample(unit, seed, seconds_per_draw, options.stop)
                                : plan.sample(unit, seed, seconds_per_draw, options.stop);
      lock.lock();
      draws.push_back(draw);
      if (options.on_progress)
        options.on_progress(std::min(1.0, clock.seconds() / options.seconds), draws.size());
    }
  };
  support::with_threads(options.threads, [&] { support::run_tasks(options.threads, work); });
  return draws;
}

Estimate forecast(const Plan& plan, int threads, const SamplingOptions& options) {
  Estimate result;
  if (plan.units() == 0) return result;  // there is nothing to be unsure of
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
  result.core_seconds = time;
  result.wall_seconds = {time.value / threads, time.low / threads, time.high / threads};
  result.count = whole(&Sample::count);
  result.draws = draws.size();
  result.saved_seconds = whole(&Sample::saved_seconds).value;
  result.mean_unit = time.value / plan.units();
  result.longest_unit = longest;
  result.longest_unit_wall = longest / std::min(threads, plan.portions(costliest));
  result.lost_in_a_stop =
      std::min(pace * cost_lost_in_a_stop(plan, draws, threads), time.value / 2);
  return result;
}

// More shards cost more, which may call for more again.
Sharding shard_for_jobs(const Estimate& estimate, double job_seconds) {
  const auto units = static_cast<Unit>(estimate.units_total);
  for (Sharding cut{1, estimate.core_seconds.value};;) {
    const double wall =
        estimate.gpus > 0 ? estimate.wall_seconds.value : cut.core_seconds / estimate.threads;
    const double jobs = std::ceil(kJobMargin * wall / job_seconds);
    const auto shards = static_cast<Unit>(std::min<double>(jobs, units));
    if (shards <= cut.shards) return cut;
    cut = {shards,
           estimate.core_seconds.value + estimate.saved_seconds / shard_block(shards, units)};
  }
}

std::optional<Estimate> estimate_count(const Board& board, CountOptions run,
                                       SamplingOptions sampling) try {
  const support::Stopwatch clock;
  if (run.memory == 0) run.memory = UINT64_MAX;
  const Job job = job_for(board, run);
  const Memory memory = job.plan->memory();

  // The sample cuts its work as the run would, but keeps within the cores and memory that are here.
  sampling.threads = std::min(job.threads, support::available_threads());
  const std::uint64_t absent = memory.per_thread * (job.threads - sampling.threads);
  job.plan->fit_memory(std::min(run.memory, support::available_memory() + absent),
                       std::max(job.threads, 1));
  Estimate result = job.gpus.empty() ? forecast(*job.plan, job.threads, sampling)
                                     : forecast_with_gpus(job, sampling);
  static_cast<Setting&>(result) = setting_of(job);
  result.size = board.size();
  result.units_total = job.plan->units();
  result.memory = memory.with_threads(job.threads);
  result.sampling_threads = sampling.threads;
  result.seconds = clock.seconds();
  return result;
} catch (const Stopped&) {
  return std::nullopt;
}

std::optional<Estimate> estimate(const Board& board, double seconds, const CountOptions& options) {
  if (!(seconds > 0 && seconds <= support::kLongestDuration))
    support::refuse("a sample takes a time above zero and up to ten years, not {} s", seconds);
  const auto tell = [&options](double share, std::size_t) {
    if (options.on_progress) options.on_progress({.fraction = share});
  };
  return estimate_count(board, options,
                        {.seconds = seconds, .stop = options.stop, .on_progress = tell});
}

}  // namespace nqueens
