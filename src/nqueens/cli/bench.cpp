#include "nqueens/measure/bench.hpp"

#include <algorithm>
#include <memory>

#include "nqueens/cli/commands.hpp"
#include "nqueens/cli/total.hpp"
#include "nqueens/run/solvers.hpp"
#include "support/cli/common.hpp"
#include "support/cli/interrupt.hpp"
#include "support/cli/output.hpp"
#include "support/cli/progress.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/parse.hpp"
#include "support/threads.hpp"

namespace nqueens::cli {
namespace {

using namespace support::cli;
using measure::Timing;

constexpr double kPatience = 3;  // core-seconds a run, for solvers that nobody asked for by name
constexpr int kMostRepeats = 10'000;

struct Request {
  int size = 0, repeat = 5;
  std::vector<std::string> solvers, isas = {"auto"};
  std::vector<int> threads = {0};
  bool json = false, csv = false;
};

std::vector<std::string> read_list(std::string_view text) {
  const std::vector<std::string_view> items = support::split(text, ',');
  return {items.begin(), items.end()};
}

std::vector<std::string> default_solvers(const Board& board, const std::stop_token& stop) {
  std::vector<std::string> names = measure::solvers_within(board, kPatience, stop);
  std::string slow;
  for (const Solver& solver : solvers())
    if (std::ranges::find(names, solver.name) == names.end())
      slow += fmt::format("{}{}", slow.empty() ? "" : ",", solver.name);
  if (!slow.empty()) note("left out as slow at this size: {}; --solvers takes any", slow);
  return names;
}

void print_json(const Board& board, const std::vector<Timing>& timings) {
  for (const Timing& timing : timings) {
    Json result =
        timing.right ? Total(board, timing.count, true).json()
                     : Json().set("n", board.size()).set("rejected_count", to_string(timing.count));
    result.set("ok", timing.right)
        .set("solver", timing.setting.solver)
        .set("isa", timing.setting.isa)
        .set("threads", timing.setting.threads)
        .set("seconds", timing.median)
        .set("seconds_min", timing.fastest)
        .set("seconds_max", timing.slowest)
        .set("spread", timing.spread)
        .set("speedup", timing.speedup)
        .set("runs", std::vector<Json>(timing.runs.begin(), timing.runs.end()))
        .print();
  }
}

void print_csv(const Board& board, const std::vector<Timing>& timings) {
  print("n,solver,isa,threads,seconds,seconds_min,seconds_max,spread,speedup,count,ok\n");
  for (const Timing& timing : timings)
    print("{},{},{},{},{:.6g},{:.6g},{:.6g},{:.4f},{:.4f},{},{}\n", board.size(),
          timing.setting.solver, timing.setting.isa, timing.setting.threads, timing.median,
          timing.fastest, timing.slowest, timing.spread, timing.speedup,
          timing.right ? to_string(timing.count) : "", timing.right);
}

void print_table(const std::vector<Timing>& timings) {
  static constexpr char kRow[] = "{:<9}  {:<6}  {:>7}  {:>10}  {:>6}  {:>9}  {}\n";
  print(kRow, "solver", "isa", "threads", "median", "spread", "speed-up", "count");
  for (const Timing& timing : timings)
    print(kRow, timing.setting.solver, timing.setting.isa, timing.setting.threads,
          support::format_duration(timing.median), fmt::format("{:.1f}%", 100 * timing.spread),
          fmt::format("{:.2f}x", timing.speedup), timing.right ? to_string(timing.count) : "WRONG");
}

Exit run(const Request& request) {
  if (request.json && request.csv) support::refuse("--json and --csv exclude each other; pick one");
  const Board board(request.size);
  const Interrupt interrupt;
  std::vector<Timing> timings;
  try {
    const auto names =
        request.solvers.empty() ? default_solvers(board, interrupt.token()) : request.solvers;
    const auto settings = measure::combine(board, names, request.isas, request.threads);
    ProgressBar bar(fmt::format("N = {}", board.size()), "runs");
    timings = time_settings(board, settings, request.repeat, interrupt.token(),
                            [&](double share, int runs) { bar.update(share, runs); });
  } catch (const Stopped&) {
    error("{}: the runs are not finished, so there are no timings", interrupt.cause());
    return Exit::kIncomplete;
  }

  if (request.json)
    print_json(board, timings);
  else if (request.csv)
    print_csv(board, timings);
  else
    print_table(timings);
  flush();
  for (const Timing& timing : timings)
    if (!timing.right)
      error("WRONG COUNT: {} ({}, threads: {}) gave {}; run 'nqueens verify'",
            timing.setting.solver, timing.setting.isa, timing.setting.threads,
            to_string(timing.count));
  return std::ranges::all_of(timings, &Timing::right) ? Exit::kDone : Exit::kNo;
}

}  // namespace

void add_bench_command(Program& program) {
  auto request = std::make_shared<Request>();
  Command command = program.command(
      "bench", "Compare solvers, thread counts and instruction sets",
      {"nqueens bench 14", "nqueens bench 18 --solvers vector,split --threads 1,2 --csv"});
  command.number("N", "", "The board's size", request->size, kBoardSizes, Times::kOnce)
      .option("--solvers", "LIST", "Such as bitmask,split (default: all that take only seconds)",
              [request](const std::string& text) { request->solvers = read_list(text); })
      .suggest(solver_names())
      .option("-t,--threads", "LIST", "Such as 1,2,4 (default: all that the process may use)",
              [request](const std::string& text) {
                request->threads.clear();
                for (const std::string& item : read_list(text))
                  request->threads.push_back(static_cast<int>(
                      support::parse_number(item, "--threads", 1, support::kMaxThreads)));
              })
      .option("--isa", "LIST", "Such as avx2,scalar (default: auto)",
              [request](const std::string& text) {
                request->isas = read_list(text);
                for (std::string& isa : request->isas) isa = support::choose_isa(isa).family;
              })
      .number("--repeat", "R", "Timed runs of each, after one to warm up (default: 5)",
              request->repeat, {1, kMostRepeats})
      .flag("--csv", "Print comma-separated values", request->csv);
  add_json_flag(command, request->json);
  command.action([request] { return run(*request); });
}

}  // namespace nqueens::cli
