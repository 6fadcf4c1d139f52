// `nqueens bench`: times whole counts under several settings, and checks each count.
#include "nqueens/app/bench.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>

#include "nqueens/app/arguments.hpp"
#include "nqueens/app/options.hpp"
#include "nqueens/app/report.hpp"
#include "nqueens/core/decimal.hpp"
#include "nqueens/operations/count.hpp"
#include "nqueens/operations/estimate.hpp"
#include "support/lines.hpp"
#include "support/threads.hpp"

namespace nqueens::app {
namespace {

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

// Runs and judges the rows of one board.
class Contest {
 public:
  Contest(const Board& board, SolverTable table, std::stop_token stop)
      : board_(board), table_(table), stop_(std::move(stop)) {}

  double run_solver(const Setting& setting, CountOptions options, BenchRow& row,
                    const BenchRow::Tell& tell) {
    // A shorter count would time the threads' waking and the cold caches, so a run repeats it.
    constexpr double kLeastSeconds = 0.02;
    const auto& [solver, isa, threads, plan] = setting;
    options.memory = memory_;
    options.stop = stop_;
    options.on_warning = warn;
    options.on_progress = [&](const Progress& now) { tell(now.fraction); };
    if (!nodes_.contains(solver))
      nodes_[solver] = count_nodes(*job_for(board_, {solver}, table_).plan, stop_);
    if (const std::optional<Count> nodes = nodes_[solver]) row.keys.set("nodes", to_string(*nodes));

    Executor this_process;
    double seconds = 0;
    int counts = 0;
    for (; seconds < kLeastSeconds; ++counts, options.on_progress = {}) {
      const CountResult result = count_on(this_process, board_, options, table_);
      if (!result.count || stop_.stop_requested()) return 0;
      judge(row, *result.count, fmt::format("{} ({}, threads: {})", solver, isa, threads),
            "; run 'nqueens verify'");
      seconds += result.seconds;
    }
    return seconds / counts;
  }

  // An external program's count is the last line that is one.
  std::string judge_output(BenchRow& row, std::string_view output) {
    std::optional<Count> last;
    for (const std::string_view line : support::split(output, '\n'))
      if (const std::optional<Count> count = count_on_line(line)) last = count;
    if (!last) return "has no line on standard output with the count alone";
    judge(row, *last, row.keys.get("solver").plain_text(), "");
    return "";
  }

 private:
  // A row keeps its first wrong count.
  void judge(BenchRow& row, Count count, const std::string& who, std::string_view advice) {
    if (!row.fault.empty()) return;
    Total total = judge_total(board_, count);
    if (total.outcome() != Outcome::kFailed) {
      first_count_ = first_count_.value_or(count);
      if (count != first_count_) total = judge_total(board_, count, true, "the runs disagree");
    }
    row.result = to_json(total);
    if (total.outcome() == Outcome::kFailed)
      row.fault =
          fmt::format("WRONG COUNT: at N = {}, {} gave {}{}", board_.size(), who, count, advice);
  }

  Board board_;
  SolverTable table_;
  std::stop_token stop_;
  std::uint64_t memory_ = memory_limit(0);  // finding it out takes longer than a small count
  std::optional<Count> first_count_;
  std::map<std::string, std::optional<Count>> nodes_;  // by solver
};

struct BenchCommand {
  std::optional<int> size, last_size;
  BoardOptions constraints;
  std::vector<std::string> solvers;
  std::optional<double> drop_after;
  std::string device = "auto";
  BenchArguments shared;
};

BenchLayout bench_layout() {
  using enum BenchLayout::Style;
  return {.names = {"solver", "isa", "board"},
          .sizes = {"n"},
          .amount = {},
          .rates = {"nodes"},
          .csv =
              "n,solver,isa,threads,seconds,seconds_min,seconds_max,spread,speedup,count,ok,"
              "nodes,nodes_per_second,board,device",
          .left = {{"n", "N", kNumber, 2}, {"solver", "solver", kText, 9}},
          .right = {{"count", "count", kText, 15}}};
}

std::vector<std::string_view> all_solvers() {
  const std::vector<std::string_view> names = solver_names();
  return {names.begin() + 1, names.end()};
}

// Those that nobody has named. It tells of each other one once.
std::vector<std::string> default_solvers(const Board& board, std::set<std::string>& left_out,
                                         const std::stop_token& stop) {
  constexpr double kPatience = 3;  // core-seconds a run
  std::vector<std::string> quick = quick_solvers(board, kPatience, stop);
  std::vector<std::string_view> slow;
  for (const std::string_view solver : all_solvers())
    if (std::ranges::count(quick, solver) == 0 && left_out.emplace(solver).second)
      slow.push_back(solver);
  if (!slow.empty() && !stop.stop_requested())
    note("left out as slow from N = {}: {}; --solvers takes any", board.size(),
         fmt::join(slow, ","));
  return quick;
}

Exit run_bench(BenchCommand given) {
  if (given.solvers.empty() && !choose_devices(given.device).gpus.empty())
    given.solvers = {"split"};
  Bench bench(given.shared, bench_layout());
  const std::vector<Board> boards = given.size && given.last_size > given.size
                                        ? given.constraints.boards(*given.size, *given.last_size)
                                        : std::vector{given.constraints.board(given.size)};
  choose_solver("auto", boards.back());  // what the last board refuses is refused at once
  for (const std::string& solver : given.solvers) choose_solver(solver, boards.back());

  BenchArguments shared = given.shared;
  std::set<std::string> left_out, dropped;
  for (const Board& board : boards) {
    std::vector<std::string> names =
        given.solvers.empty() ? default_solvers(board, left_out, bench.stop()) : given.solvers;
    for (std::string& name : names) name = choose_solver(name, board).name;
    std::erase_if(names, [&](const std::string& name) { return dropped.contains(name); });
    std::erase_if(shared.externals,
                  [&](const External& one) { return dropped.contains(one.name); });
    if (names.empty() && shared.externals.empty()) break;

    std::vector<BenchRow> rows =
        bench_rows(board, names, shared, bench.stop(), solvers(), given.device);
    if (!bench.run(fmt::format("N = {}", board.size()), rows)) break;
    for (const BenchRow& row : rows)
      if (given.drop_after && !row.has_failed && row.median() > *given.drop_after)
        dropped.insert(row.keys.get("solver").plain_text());
  }
  return bench.finish();
}

}  // namespace

std::vector<std::string> quick_solvers(const Board& board, double patience,
                                       const std::stop_token& stop) {
  constexpr double kSamplingSeconds = 0.03;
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

std::vector<BenchRow> bench_rows(const Board& board, std::vector<std::string> names,
                                 const BenchArguments& given, const std::stop_token& stop,
                                 SolverTable table, const std::string& device) {
  // Where no count is known, a solver must say what an external program has to print.
  const Verdict verdict = judge_total(board, 0).verdict;
  if (names.empty() && verdict != Verdict::kMatch && verdict != Verdict::kMismatch)
    names = {"auto"};
  const auto contest = std::make_shared<Contest>(board, table, stop);
  const auto keys_of = [&](const Setting& setting) {
    Json keys = Json().set("n", board.size());
    add_keys(keys, setting);
    if (!board.is_open()) keys.set("board", ledger::board_text(board));
    return keys.set("nodes", {});
  };
  std::vector<BenchRow> rows;
  for (const std::string& solver : names)
    for (const std::string& isa : given.isas)
      for (const int threads : given.threads) {
        const CountOptions options{
            .solver = solver, .isa = isa, .threads = threads, .device = device};
        const Setting setting = setting_of(job_for(board, options, table));
        add_row(rows, {keys_of(setting).set("device", name_of(choose_devices(device))),
                       [=](BenchRow& row, const BenchRow::Tell& tell) {
                         return contest->run_solver(setting, options, row, tell);
                       }});
      }
  const ExternalWork work = {
      keys_of({}).set("plan", {}).set("device", {}),
      "solver",
      fmt::format("at N = {}", board.size()),
      {{"n", board.size()}},
      [=](BenchRow& row, std::string_view output) { return contest->judge_output(row, output); }};
  add_external_rows(rows, given, work, stop);
  return rows;
}

void add_bench_command(Program& program) {
  using Text = const std::string&;
  auto given = std::make_shared<BenchCommand>();
  Command command = program.command(
      "bench", "Compare solvers, thread counts, instruction sets and other programs",
      {"nqueens bench 10..14", "nqueens bench 18 --solvers vector,split --threads all --csv",
       "nqueens bench 15 --threads 1 --external 'mine=./queens {n}'"});
  command
      .option("N", "", "The board's size, or a range A..B",
              [given](Text text) { std::tie(given->size, given->last_size) = parse_sizes(text); })
      .option("--solvers", "LIST",
              "Such as bitmask,split, or all (default: those that take only seconds)",
              [given](Text text) { given->solvers = parse_list(text, all_solvers()); })
      .suggest(solver_names())
      .option("--drop-after", "TIME",
              "Leave a solver or program out once a run has taken this long", [given](Text text) {
                given->drop_after = support::parse_duration(text, "--drop-after");
              });
  given->shared.add_to(command, "{n} and {threads}", "a solver", solver_names());
  add_device_option(command, given->device);
  given->constraints.add_to(command);
  command.action([given] { return run_bench(*given); });
}

}  // namespace nqueens::app
