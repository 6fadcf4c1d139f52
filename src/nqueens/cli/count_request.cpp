#include "nqueens/cli/count_request.hpp"

#include "nqueens/black_rows.hpp"
#include "nqueens/formats/arguments.hpp"
#include "nqueens/run/solvers.hpp"
#include "support/cli/common.hpp"
#include "support/error.hpp"
#include "support/parse.hpp"

namespace nqueens::cli {

using support::refuse;

void CountRequest::add_to(Command& command) {
  using Text = const std::string&;
  command.option("N", "", "The board's size, or a range A..B; up to 32, or with constraints 64",
                 [this](Text text) { std::tie(size, last_size) = parse_sizes(text); });
  add_solver_option(command, options.solver);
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
      .text("--ledger", "FILE", "Keep finished work in this file, and resume from it", ledger)
      .option("--shard", "I/K", "Count only share I of K, from 0; needs --ledger",
              [this](Text text) { shard = parse_shard(text); });
  support::cli::add_time_limit_option(command, time_limit);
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
    if (black_rows) board = with_black_rows(board, *black_rows);
    choose_solver(options.solver, board);
    breakdown.check(board, options.solver, json, ledger.has_value());
  }
  return boards;
}

}  // namespace nqueens::cli
