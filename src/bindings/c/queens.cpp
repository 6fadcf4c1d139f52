#include <fmt/format.h>

#include "bindings/c/call.hpp"
#include "nqueens/core/puzzle.hpp"
#include "nqueens/count.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/solutions/gather.hpp"

using namespace nqueens;
using namespace nqueens::c;

namespace {

Puzzle puzzle_of(const nqueens_board* given) {
  const nqueens_board board = read(given, "board");
  Puzzle puzzle{board.n};
  for (const auto [row, column] : items(board.placed, board.placed_count, "placed"))
    puzzle.queens.push_back({row, column});
  for (const auto [row, column] : items(board.blocked, board.blocked_count, "blocked"))
    puzzle.blocked.push_back({row, column});
  return puzzle;
}

}  // namespace

char* nqueens_total_text(nqueens_total total, char* text) {
  if (text != nullptr) *fmt::format_to(text, "{}", Count{total.high} << 64 | total.low) = '\0';
  return text;
}

nqueens_code nqueens_count(const nqueens_board* board, const nqueens_options* options,
                           nqueens_total* total) {
  return guard([=] {
    Call call(options);
    const Board allowed = puzzle_of(board).board();
    required(total, "total");
    CountOptions how = {.solver = Call::or_auto(call.options.solver),
                        .isa = Call::or_auto(call.options.isa),
                        .threads = call.options.threads,
                        .memory = call.options.memory,
                        .stop = call.stop(),
                        .on_progress = [&](const Progress& now) { call.reach(now.fraction); },
                        .plan = call.options.plan,
                        .unique = call.options.unique != 0};
    if (call.options.ledger != nullptr) how.ledger = call.options.ledger;
    how.on_warning = [&](const std::string& text) {
      const std::scoped_lock lock(call.callbacks());
      if (call.options.warning != nullptr) call.options.warning(text.c_str(), call.options.context);
    };
    return call.run([&] {
      const CountResult result = count(allowed, how);
      const std::optional<Count> found = how.unique ? result.unique : result.count;
      if (found)
        *total = {static_cast<std::uint64_t>(*found >> 64), static_cast<std::uint64_t>(*found)};
      return found.has_value();
    });
  });
}

nqueens_code nqueens_solutions(const nqueens_board* board, const nqueens_options* options,
                               nqueens_visitor visit) {
  return guard([=] {
    Call call(options);
    const Board allowed = puzzle_of(board).board();
    required(visit, "visit");
    const ListOptions how = {.solver = Call::or_auto(call.options.solver),
                             .unique = call.options.unique != 0,
                             .threads = call.options.threads,
                             .stop = call.stop(),
                             .on_progress = [&](double fraction) { call.reach(fraction); }};
    const auto pass_on = [&](std::span<const int> columns) {
      const std::scoped_lock lock(call.callbacks());
      return visit(columns.data(), allowed.size(), call.options.context) == 0;
    };
    return call.run([&] { return for_each_solution(allowed, pass_on, how); });
  });
}

nqueens_code nqueens_solve(const nqueens_board* board, const nqueens_options* options,
                           int* columns) {
  return guard([=] {
    Call call(options);
    const Puzzle puzzle = puzzle_of(board);
    if (puzzle.size > 0) required(columns, "columns");
    SolveResult found;
    const nqueens_code code = call.run([&] {
      found = solve(puzzle, {.threads = call.options.threads,
                             .stop = call.stop(),
                             .on_progress = [&](double fraction) { call.reach(fraction); }});
      return found.complete;
    });
    if (code != NQUEENS_OK) return code;
    if (!found.columns) return NQUEENS_NO_SOLUTION;
    std::ranges::copy(*found.columns, columns);
    return NQUEENS_OK;
  });
}
