#include <memory>

#include "nqueens/cli/commands.hpp"
#include "nqueens/cli/total.hpp"
#include "nqueens/run/job.hpp"
#include "support/cli/common.hpp"
#include "support/cli/interrupt.hpp"
#include "support/cli/output.hpp"
#include "support/cli/progress.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/parse.hpp"

namespace nqueens::cli {
namespace {

using namespace support::cli;

struct Request {
  int first = 0, last = 0;
  bool is_range = false, json = false;
  std::optional<std::uint64_t> black_rows;
  std::optional<double> time_limit;
  CountOptions options;
};

void read_sizes(std::string_view text, Request& request) {
  const auto size = [](std::string_view part) {
    return static_cast<int>(support::parse_number(part, "N", 0, Board::kMaxSize));
  };
  const std::size_t dots = text.find("..");
  request.is_range = dots != std::string_view::npos;
  request.first = size(text.substr(0, dots));
  request.last = request.is_range ? size(text.substr(dots + 2)) : request.first;
  if (request.first > request.last)
    support::refuse("the range {0}..{1} runs backwards; write {1}..{0}", request.first,
                    request.last);
}

Exit count_board(const Request& request, const Board& board, const Interrupt& interrupt) {
  CountOptions options = request.options;
  std::optional<ProgressBar> bar(std::in_place, fmt::format("N = {}", board.size()), "units");
  options.stop = interrupt.token();
  options.on_progress = [&](const Progress& now) { bar->update(now.fraction, now.units_done); };
  const CountResult result = count(board, options);
  bar.reset();

  const Total total(board, result.partial_count, result.count.has_value());
  if (request.json) {
    total.json()
        .set("solver", result.solver)
        .set("isa", result.isa)
        .set("threads", result.threads)
        .set("seconds", result.seconds)
        .print();
  } else if (total.is_count()) {
    if (request.is_range) print("{}\t", board.size());
    print("{}\n", to_string(*result.count));
  }
  flush();
  if (total.is_rejected())
    total.explain_rejection();
  else if (!total.is_count())
    error("{}: N = {} is not finished, so there is no count", interrupt.cause(), board.size());
  else
    note("N = {} in {} ({}, {}, threads: {}){}", board.size(),
         support::format_duration(result.seconds), result.solver, result.isa, result.threads,
         total.checks_passed());
  return total.exit();
}

Exit run(const Request& request) {
  std::vector<Board> boards;
  for (int size = request.first; size <= request.last; ++size) {
    Board& board = boards.emplace_back(size);
    if (request.black_rows) board.set_black_rows(*request.black_rows);
    choose_solver(request.options.solver, board);
  }
  const Interrupt interrupt(request.time_limit);
  for (const Board& board : boards)
    if (const Exit exit = count_board(request, board, interrupt); exit != Exit::kDone) return exit;
  return Exit::kDone;
}

}  // namespace

void add_count_command(Program& program) {
  auto request = std::make_shared<Request>();
  Command command = program.command("count", "Count the solutions", {"nqueens count 16"});
  command
      .option(
          "N", "N|A..B", "The board's size, or a range of sizes",
          [request](const std::string& text) { read_sizes(text, *request); }, Times::kOnce)
      .option("--solver", "NAME", "auto, reference, bitmask, vector, split or tightest",
              [request](const std::string& text) { request->options.solver = text; })
      .option("--black-rows", "HEX", "Only solutions with a queen on black in exactly these rows",
              [request](const std::string& text) {
                request->black_rows = support::parse_hex(text, "--black-rows");
              })
      .option("--memory", "SIZE", "The most memory to use, such as 8G",
              [request](const std::string& text) {
                request->options.memory = support::parse_bytes(text, "--memory");
              })
      .option("--time-limit", "TIME", "Stop after this long, such as 90s, 30m or 8h",
              [request](const std::string& text) {
                request->time_limit = support::parse_duration(text, "--time-limit");
              });
  add_threads_option(command, request->options.threads);
  add_isa_option(command, request->options.isa);
  add_json_flag(command, request->json);
  command.action([request] { return run(*request); });
}

}  // namespace nqueens::cli
