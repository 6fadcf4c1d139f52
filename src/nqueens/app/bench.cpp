#include "nqueens/operations/bench.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "nqueens/app/arguments.hpp"
#include "nqueens/app/options.hpp"
#include "nqueens/app/report.hpp"
#include "support/cli/bench_table.hpp"

namespace nqueens::app {
namespace {

constexpr double kPatience = 3;  // core-seconds a run, for a solver that nobody has named

struct Arguments {
  std::optional<int> size, last_size;
  BoardOptions constraints;
  std::vector<std::string> solvers;
  std::optional<double> drop_after;
  BenchArguments shared;
};

BenchLayout layout() {
  using enum BenchLayout::Style;
  return {.names = {"solver", "isa", "board"},
          .sizes = {"n"},
          .amount = {},
          .csv = {"n", "solver", "isa", "threads", "seconds", "seconds_min", "seconds_max",
                  "spread", "speedup", "count", "ok", "nodes", "nodes_per_second", "board"},
          .table = {{"n", "N", kNumber, 2},
                    {"solver", "solver", kText, 9},
                    {"isa", "isa", kText, 6},
                    {"threads", "threads", kNumber},
                    {"seconds", "median", kDuration, 10},
                    {"spread", "spread", kPercent},
                    {"speedup", "speed-up", kFactor},
                    {"scaling", "scaling", kFactor},
                    {"efficiency", "efficiency", kPercent},
                    {"nodes_per_second", "nodes/s", kRate},
                    {"count", "count", kText, 15}}};
}

BenchRow row_of(const Board& board, const Contestant& entry) {
  const auto& [solver, isa, threads, plan] = entry.setting;
  const bool has_failed = !entry.failure.empty();
  BenchRow row = {has_failed ? Json().set("n", board.size()) : to_json(entry.total), entry.timing};
  Json& keys = add_keys(row.keys, entry.setting);
  if (!board.is_open()) keys.set("board", ledger::board_text(board));
  keys.set("nodes", {}).set("nodes_per_second", {});
  if (entry.nodes && !entry.timing.runs.empty())
    keys.set("nodes", to_string(*entry.nodes))
        .set("nodes_per_second", static_cast<double>(*entry.nodes) / entry.timing.median());
  if (entry.external) keys.set("plan", {}).set("isa", {});
  if (threads == 0) keys.set("threads", {});
  if (has_failed) {
    row.fault = fmt::format("FAILED: at N = {}, {} {}", board.size(), solver, entry.failure);
    row.has_failed = true;
  } else if (entry.is_wrong() && entry.external) {
    row.fault =
        fmt::format("WRONG COUNT: at N = {}, {} gave {}", board.size(), solver, entry.total.sum);
  } else if (entry.is_wrong()) {
    row.fault =
        fmt::format("WRONG COUNT: at N = {}, {} ({}, threads: {}) gave {}; run 'nqueens verify'",
                    board.size(), solver, isa, threads, entry.total.sum);
  }
  return row;
}

std::vector<Board> boards_of(const Arguments& given) {
  if (given.size && given.last_size > given.size)
    return given.constraints.boards(*given.size, *given.last_size);
  return {given.constraints.board(given.size)};
}

std::vector<std::string_view> all_solvers() {
  const std::vector<std::string_view> names = solver_names();
  return {names.begin() + 1, names.end()};
}

// Who still takes part, as the boards grow.
class Field {
 public:
  explicit Field(const Arguments& given) : given_(given) {}

  BenchOptions options_for(const Board& board, const std::stop_token& stop) {
    const BenchArguments& shared = given_.shared;
    BenchOptions options = {
        given_.solvers, shared.isas, shared.threads, shared.externals, {shared.repeat, stop}};
    if (options.solvers.empty()) {
      options.solvers = quick_solvers(board, kPatience, stop);
      std::vector<std::string_view> slow;
      for (const std::string_view solver : all_solvers())
        if (std::ranges::count(options.solvers, solver) == 0 && left_out_.emplace(solver).second)
          slow.push_back(solver);
      if (!slow.empty() && !stop.stop_requested())
        note("left out as slow from N = {}: {}; --solvers takes any", board.size(),
             fmt::join(slow, ","));
    }
    for (std::string& solver : options.solvers) solver = choose_solver(solver, board).name;
    std::erase_if(options.solvers, [&](const auto& solver) { return dropped_.contains(solver); });
    std::erase_if(options.externals, [&](const auto& one) { return dropped_.contains(one.name); });
    return options;
  }

  void drop_the_slow(const std::vector<Contestant>& entries) {
    for (const Contestant& entry : entries)
      if (given_.drop_after && !entry.timing.runs.empty() &&
          entry.timing.median() > *given_.drop_after)
        dropped_.insert(entry.setting.solver);
  }

 private:
  const Arguments& given_;
  std::set<std::string> left_out_, dropped_;
};

Exit run(const Arguments& given) {
  const Interrupt interrupt(given.shared.time_limit);
  const std::vector<Board> boards = boards_of(given);
  BenchTable table(given.shared, layout());
  choose_solver("auto", boards.back());  // what the last board refuses is refused at once
  for (const std::string& solver : given.solvers) choose_solver(solver, boards.back());

  Field field(given);
  for (const Board& board : boards) {
    std::optional<ProgressBar> bar(std::in_place, fmt::format("N = {}", board.size()), "runs");
    BenchOptions options = field.options_for(board, interrupt.token());
    if (options.solvers.empty() && options.externals.empty()) break;
    options.rounds.on_progress = [&](double share, int runs) { bar->update(share, runs); };
    const std::vector<Contestant> entries = bench(board, options);
    bar.reset();

    std::vector<BenchRow> rows;
    rows.reserve(entries.size());
    for (const Contestant& entry : entries) rows.push_back(row_of(board, entry));
    table.print(rows);
    if (table.is_cut_short()) break;
    field.drop_the_slow(entries);
  }
  return table.finish(interrupt);
}

}  // namespace

void add_bench_command(Program& program) {
  using Text = const std::string&;
  auto given = std::make_shared<Arguments>();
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
  given->shared.add_to(command, "{n} and {threads}");
  given->constraints.add_to(command);
  command.action([given] { return run(*given); });
}

}  // namespace nqueens::app
