#include "nqueens/cli/count_request.hpp"

#include "nqueens/run/solvers.hpp"
#include "support/cli/common.hpp"
#include "support/error.hpp"
#include "support/parse.hpp"

namespace nqueens::cli {
namespace {

using support::refuse;

int parse_size(std::string_view text) {
  return static_cast<int>(support::parse_number(text, "N", 0, Board::kMaxSize));
}

void read_sizes(std::string_view text, CountRequest& request) {
  const std::size_t dots = text.find("..");
  request.size = parse_size(text.substr(0, dots));
  if (dots == std::string_view::npos) return;
  request.last_size = parse_size(text.substr(dots + 2));
  if (request.size > request.last_size)
    refuse("the range {0}..{1} runs backwards; write {1}..{0}", *request.size, *request.last_size);
}

}  // namespace

void CountRequest::add_to(Command& command) {
  using Text = const std::string&;
  command
      .option("N", "N|A..B", "The board's size, or a range of sizes",
              [this](Text text) { read_sizes(text, *this); })
      .option("--solver", "NAME", "auto, reference, bitmask, vector, split or tightest",
              [this](Text text) { options.solver = text; });
  support::cli::add_threads_option(command, options.threads);
  support::cli::add_isa_option(command, options.isa);
  support::cli::add_json_flag(command, json);
  constraints.add_to(command);
  command.option("--black-rows", "HEX",
                 "Demand a queen on black (row + column even) in exactly these rows",
                 [this](Text text) { black_rows = support::parse_hex(text, "--black-rows"); });
  breakdown.add_to(command);
  command
      .option("--memory", "SIZE", "The most to use, such as 8G (default: all that the process may)",
              [this](Text text) { options.memory = support::parse_bytes(text, "--memory"); })
      .option("--time-limit", "TIME", "Stop after this long, such as 90s, 30m or 8h",
              [this](Text text) { time_limit = support::parse_duration(text, "--time-limit"); })
      .option("--ledger", "FILE", "Keep finished work in this file, and resume from it",
              [this](Text text) { ledger = text; })
      .option("--shard", "I/K", "Count only share I of K, from 0; needs --ledger",
              [this](Text text) { shard = parse_shard(text); });
}

std::vector<Board> CountRequest::boards() const {
  if (shard && !ledger) refuse("--shard needs --ledger FILE, to keep its share for 'merge'");
  if (ledger && size < last_size) refuse("a ledger needs a single N, not a range");
  if (constraints.file && size < last_size) refuse("--board needs a single N, not a range");
  if (breakdown.unique && shard && shard->count > 1)
    refuse("--unique needs the whole total, not a shard; use it on the ledger of 'merge -o'");

  std::vector<Board> boards = {constraints.board(size)};
  while (boards.back().size() < last_size)
    boards.push_back(constraints.board(boards.back().size() + 1));
  for (Board& board : boards) {
    if (black_rows) board.set_black_rows(*black_rows);
    choose_solver(options.solver, board);
    breakdown.check(board, options.solver, json, ledger.has_value());
  }
  return boards;
}

}  // namespace nqueens::cli
