#include "nqueens/operations/bench.hpp"

#include "nqueens/operations/count.hpp"
#include "nqueens/operations/estimate.hpp"

namespace nqueens {
namespace {

constexpr double kSamplingSeconds = 0.03;

std::vector<std::string> quick_solvers(const Board& board, const BenchOptions& options) {
  const Solver& fastest = choose_solver("auto", board, options.table);
  const auto is_quick = [&](const Solver& solver) {
    if (board.size() > solver.max_size) return false;
    const auto plan = solver.make_plan(board, support::choose_isa("auto"));
    const Forecast guess = forecast(*plan, 1, {.seconds = kSamplingSeconds, .stop = options.stop});
    return guess.core_seconds.high <= options.patience;
  };
  std::vector<std::string> quick;
  std::vector<std::string_view> slow;
  for (const Solver& solver : options.table) {
    if (&solver != &*std::ranges::find(options.table, solver.name, &Solver::name)) continue;
    if (&solver == &fastest || is_quick(solver))
      quick.emplace_back(solver.name);
    else
      slow.push_back(solver.name);
  }
  if (!slow.empty() && options.on_left_out) options.on_left_out(slow);
  return quick;
}

std::vector<Timing> combine(const Board& board, const BenchOptions& options) {
  std::vector<Timing> timings;
  for (const auto& solver :
       options.solvers.empty() ? quick_solvers(board, options) : options.solvers) {
    for (const std::string& isa : options.isas) {
      for (const int threads : options.threads) {
        const Setting setting = setting_of(job_for(board, {solver, isa, threads}, options.table));
        if (std::ranges::find(timings, setting, &Timing::setting) == timings.end())
          timings.push_back({setting});
      }
    }
  }
  return timings;
}

void run_rounds(const Board& board, const BenchOptions& options, std::vector<Timing>& timings) {
  const double all_runs = (options.repeat + 1.0) * static_cast<double>(timings.size());
  int runs = 0;
  const auto tell = [&](const Progress& now) {
    if (options.on_progress) options.on_progress((runs + now.fraction) / all_runs, runs);
  };
  Executor this_process;
  std::optional<Count> agreed;
  for (int round = 0; round <= options.repeat; ++round) {
    for (Timing& timing : timings) {
      const auto& [solver, isa, threads, plan] = timing.setting;
      const CountResult result = count_on(
          this_process, board, {solver, isa, threads, 0, options.stop, tell, plan}, options.table);
      if (!result.count) throw Stopped();
      ++runs;
      if (round > 0) timing.runs.push_back(result.seconds);
      if (round > 0 && !timing.is_right()) continue;
      timing.total = judge_total(board, *result.count);
      if (timing.is_right()) agreed = agreed.value_or(*result.count);
      if (timing.is_right() && result.count != agreed)
        timing.total = judge_total(board, *result.count, true, "the runs disagree");
    }
  }
}

}  // namespace

BenchReport bench(const Board& board, const BenchOptions& options) try {
  if (options.repeat < 1) support::refuse("a benchmark needs at least one timed round");
  std::vector<Timing> timings = combine(board, options);
  run_rounds(board, options, timings);
  for (Timing& timing : timings) {
    timing.median = median(timing.runs);
    timing.fastest = std::ranges::min(timing.runs);
    timing.slowest = std::ranges::max(timing.runs);
    timing.spread = (timing.slowest - timing.fastest) / timing.median;
    timing.speedup = timings.front().median / timing.median;
  }
  const bool all_right = std::ranges::all_of(timings, &Timing::is_right);
  return {all_right ? Outcome::kDone : Outcome::kFailed, std::move(timings)};
} catch (const Stopped&) {
  return {Outcome::kIncomplete};
}

}  // namespace nqueens
