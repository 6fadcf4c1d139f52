#include "nqueens/operations/bench.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "nqueens/core/decimal.hpp"
#include "nqueens/known.hpp"
#include "nqueens/operations/count.hpp"
#include "nqueens/operations/estimate.hpp"
#include "support/lines.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

constexpr double kSamplingSeconds = 0.03;

// A shorter count would time the threads' waking and the cold caches, so a run repeats it.
constexpr double kLeastSeconds = 0.02;

// By a search of its own, on all cores, so that no timed run counts them.
std::optional<Count> count_nodes(const Plan& plan, const std::stop_token& stop) {
  std::optional<Count> nodes = plan.nodes_above_units();
  if (!nodes) return nodes;
  std::atomic<Unit> next = 0;
  std::mutex mutex;
  const auto search = [&](const std::stop_token& token) {
    for (Unit unit = next++; unit < plan.units() && !token.stop_requested(); unit = next++) {
      const Count more = plan.nodes_in(unit, token);
      const std::scoped_lock lock(mutex);
      *nodes += more;
    }
  };
  run_on_each_thread(support::resolve_threads(0), search, stop);
  return nodes;
}

std::optional<Count> known_count(const Board& board) {
  return board.is_open() ? known_counts(board.size()).all : std::nullopt;
}

// From "14200", "14,200" or "count 14200".
std::optional<Count> count_on_line(std::string_view line) {
  line = support::trimmed(line.substr(0, line.find_last_not_of('\r') + 1));
  if (line.starts_with("count ")) line = support::trimmed(line.substr(line.find(' ')));
  const std::vector<std::string_view> groups = support::split(line, ',');
  if (groups.size() > 1 && (groups.front().empty() || groups.front().size() > 3)) return {};
  std::string digits(groups.front());
  for (const std::string_view group : std::span(groups).subspan(1)) {
    if (group.size() != 3) return {};
    digits += group;
  }
  return read_count(digits);
}

std::optional<Count> last_count_in(std::string_view output) {
  std::optional<Count> last;
  for (const std::string_view line : support::split(output, '\n'))
    if (const std::optional<Count> count = count_on_line(line)) last = count;
  return last;
}

std::vector<Contestant> line_up(const Board& board, const BenchOptions& options) {
  std::vector<Contestant> entries;
  const auto enter = [&](const Contestant& entry) {
    if (std::ranges::find(entries, entry.setting, &Contestant::setting) == entries.end())
      entries.push_back(entry);
  };
  for (const std::string& solver : options.solvers)
    for (const std::string& isa : options.isas)
      for (const int threads : options.threads)
        enter({setting_of(job_for(board, {solver, isa, threads}, options.table))});
  // Someone must say what an external program has to print.
  if (entries.empty() && !known_count(board))
    enter({setting_of(job_for(board, {}, options.table))});
  for (const support::External& external : options.externals) {
    const std::vector<std::string_view> taken = solver_names(options.table);
    if (std::ranges::find(taken, external.name) != taken.end())
      support::refuse("{} names a solver; give the external program another name", external.name);
    for (const int threads : options.threads)
      enter({{external.name, "", external.threads_for(threads)}, external});
  }
  return entries;
}

class Contest {
 public:
  Contest(const Board& board, const BenchOptions& options)
      : board_(board),
        options_(options),
        stop_(options.rounds.stop),
        expected_(known_count(board)) {}

  double run_solver(Contestant& entry, const std::function<void(double)>& tell) {
    const auto& [solver, isa, threads, plan] = entry.setting;
    CountOptions options = {solver, isa, threads, memory_, stop_, {}, plan};
    options.on_progress = [&](const Progress& now) { tell(now.fraction); };
    if (!nodes_.contains(solver))
      nodes_[solver] = count_nodes(*job_for(board_, {solver}, options_.table).plan, stop_);
    entry.nodes = nodes_[solver];

    Executor this_process;
    double seconds = 0;
    int counts = 0;
    for (; seconds < kLeastSeconds; ++counts, options.on_progress = {}) {
      const CountResult result = count_on(this_process, board_, options, options_.table);
      if (!result.count || stop_.stop_requested()) return 0;
      judge(entry, *result.count);
      seconds += result.seconds;
    }
    return seconds / counts;
  }

  std::optional<double> run_external(Contestant& entry, const support::External& program) {
    const auto [seconds, output, failure] = support::run_external(
        program, {{"n", board_.size()}, {"threads", entry.setting.threads}}, stop_);
    if (entry.is_wrong() || stop_.stop_requested()) return seconds;
    const std::optional<Count> count = last_count_in(output);
    if (failure.empty() && count) {
      judge(entry, *count);
      return seconds;
    }
    entry.failure = !failure.empty() ? failure
                                     : "has no line on standard output with the count alone; " +
                                           support::last_words(output);
    return std::nullopt;
  }

 private:
  void judge(Contestant& entry, Count count) {
    if (entry.is_wrong()) return;
    entry.total = judge_total(board_, count);
    if (entry.is_wrong()) return;
    expected_ = expected_.value_or(count);
    if (count != expected_) entry.total = judge_total(board_, count, true, "the runs disagree");
  }

  const Board& board_;
  const BenchOptions& options_;
  std::stop_token stop_;
  std::uint64_t memory_ = memory_limit(0);  // finding it out takes longer than a small count
  std::optional<Count> expected_;
  std::map<std::string, std::optional<Count>> nodes_;  // by solver
};

}  // namespace

std::vector<std::string> quick_solvers(const Board& board, double patience,
                                       const std::stop_token& stop) {
  const Solver& fastest = choose_solver("auto", board);
  const auto is_quick = [&](const Solver& solver) {
    if (board.size() > solver.max_size) return false;
    const auto plan = solver.make_plan(board, support::choose_isa("auto"));
    return forecast(*plan, 1, {.seconds = kSamplingSeconds, .stop = stop}).core_seconds.high <=
           patience;
  };
  std::vector<std::string> quick;
  try {
    for (const Solver& solver : solvers()) {
      if (&solver != &*std::ranges::find(solvers(), solver.name, &Solver::name)) continue;
      if (&solver == &fastest || is_quick(solver)) quick.emplace_back(solver.name);
    }
  } catch (const Stopped&) {
    return {"auto"};
  }
  return quick;
}

std::vector<Contestant> bench(const Board& board, const BenchOptions& options) {
  Contest contest(board, options);
  const auto run = [&](Contestant& entry, const auto& tell) {
    return entry.external ? contest.run_external(entry, *entry.external)
                          : contest.run_solver(entry, tell);
  };
  return support::time_each(line_up(board, options), run, options.rounds);
}

}  // namespace nqueens
