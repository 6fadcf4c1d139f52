#include "nqueens/measure/bench.hpp"

#include <algorithm>
#include <optional>

#include "nqueens/known.hpp"
#include "nqueens/measure/estimate.hpp"
#include "nqueens/run/job.hpp"

namespace nqueens::measure {
namespace {

constexpr double kSamplingSeconds = 0.03;

CountOptions options_for(const Setting& setting) {
  return {.solver = setting.solver, .isa = setting.isa, .threads = setting.threads};
}

void summarise(std::vector<Timing>& timings) {
  for (Timing& timing : timings) {
    timing.median = median(timing.runs);
    timing.fastest = std::ranges::min(timing.runs);
    timing.slowest = std::ranges::max(timing.runs);
    timing.spread = (timing.slowest - timing.fastest) / timing.median;
    timing.speedup = timings.front().median / timing.median;
  }
}

}  // namespace

std::vector<Setting> combine(const Board& board, const std::vector<std::string>& solvers,
                             const std::vector<std::string>& isas,
                             const std::vector<int>& threads) {
  std::vector<Setting> settings;
  for (const std::string& solver : solvers) {
    for (const std::string& isa : isas) {
      for (const int thread_count : threads) {
        const Job job = prepare_job(board, options_for({solver, isa, thread_count}));
        const Setting setting{std::string(job.solver->name), std::string(job.isa.family),
                              job.threads};
        if (std::ranges::find(settings, setting) == settings.end()) settings.push_back(setting);
      }
    }
  }
  return settings;
}

std::vector<std::string> solvers_within(const Board& board, double core_seconds,
                                        const std::stop_token& stop) {
  const Solver& fastest = choose_solver("auto", board);
  const auto is_quick = [&](const Solver& solver) {
    if (board.size() > solver.max_size) return false;
    const auto plan = solver.make_plan(board, support::choose_isa("auto"));
    const Forecast guess = forecast(*plan, 1, {.seconds = kSamplingSeconds, .stop = stop});
    return guess.core_seconds.high <= core_seconds;
  };
  std::vector<std::string> names;
  for (const Solver& solver : solvers())
    if (&solver == &fastest || is_quick(solver)) names.emplace_back(solver.name);
  return names;
}

std::vector<Timing> time_settings(const Board& board, const std::vector<Setting>& settings,
                                  int repeat, const std::stop_token& stop,
                                  const std::function<void(double, int)>& on_progress) {
  std::vector<Timing> timings;
  timings.reserve(settings.size());
  for (const Setting& setting : settings) timings.push_back({setting});
  std::optional<Count> expected;
  if (board.is_open()) expected = known_counts(board.size()).all;

  const double all_runs = (repeat + 1.0) * static_cast<double>(settings.size());
  int runs = 0;
  for (int round = 0; round <= repeat; ++round) {
    for (Timing& timing : timings) {
      CountOptions options = options_for(timing.setting);
      options.stop = stop;
      options.on_progress = [&](const Progress& now) {
        on_progress((runs + now.fraction) / all_runs, runs);
      };
      const CountResult result = count(board, options);
      if (!result.count) throw Stopped();
      ++runs;
      if (round > 0) timing.runs.push_back(result.seconds);
      expected = expected.value_or(*result.count);
      if (timing.right) timing.count = *result.count;
      timing.right = timing.count == *expected;
    }
  }
  summarise(timings);
  return timings;
}

}  // namespace nqueens::measure
