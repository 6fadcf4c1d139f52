// Counts the solutions by the column of the first queen, and the nodes of the search by depth.
#include "nqueens/operations/breakdown.hpp"

#include <array>
#include <mutex>
#include <utility>

#include "nqueens/operations/count.hpp"
#include "nqueens/solvers/rows/rows.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

// A result without a count yet.
CountResult start_result(const Solver& solver, const CountOptions& options) {
  const support::Isa isa = support::choose_isa(options.isa);
  CountResult result;
  result.solver = solver.name;
  result.isa = solver.vectorised ? isa.family : "scalar";
  result.threads = solver.threaded ? support::resolve_threads(options.threads) : 1;
  return result;
}

void profile_bitmask(const Board& board, const CountOptions& options, std::vector<Count>& profile) {
  constexpr Unit kEnoughTasks = 4096;
  Prefixes tasks = Prefixes::root();
  for (profile[0] = 1; tasks.depth() < board.size() && tasks.size() < kEnoughTasks;) {
    tasks = tasks.one_row_deeper(board, Mirror::kUse);
    for (Unit task = 0; task < tasks.size(); ++task) profile[tasks.depth()] += tasks.weight(task);
  }
  const int row = tasks.depth();
  if (row == board.size()) return;

  std::mutex mutex;
  std::uint64_t done = 0;
  support::run_tasks(tasks.size(), [&](Unit task) {
    poll(options.stop);
    std::array<std::uint64_t, Board::kMaxSize + 1> nodes{};
    for (RowSearch search(board, tasks[task], board.size()); !search.is_done();)
      search.advance(options.stop, [&](std::ptrdiff_t filled, std::uint64_t /*queen*/) {
        ++nodes[filled + 1];
        return true;
      });
    const std::scoped_lock lock(mutex);
    for (int depth = row + 1; depth <= board.size(); ++depth)
      profile[depth] += Count{nodes[depth]} * tasks.weight(task);
    const double fraction = static_cast<double>(++done) / tasks.size();
    if (options.on_progress) options.on_progress({fraction, done, tasks.size()});
  });
}

void profile_reference(const Board& board, const CountOptions& options,
                       std::vector<Count>& profile) {
  const double size = board.size();
  walk_reference(board, {}, options.stop, [&](Prefix node) {
    ++profile[node.size()];
    if (node.size() == 2 && options.on_progress)
      options.on_progress({(node[0] + node[1] / size) / size, std::uint64_t(profile[2]), 0});
    return Next::kDeeper;
  });
}

}  // namespace

CountInParts count_by_column(const Board& board, const CountOptions& options) {
  Executor this_process;
  if (board.size() == 0) return {count_on(this_process, board, options, solvers()), {}};
  const support::Stopwatch clock;
  const Solver& solver = choose_solver(options.solver, board, solvers(), options.plan);
  CountInParts result{start_result(solver, options), std::vector<Count>(board.size())};

  const Prefixes first_queens = Prefixes::root().one_row_deeper(board, Mirror::kUse);
  const int columns = static_cast<int>(first_queens.size());
  int columns_done = 0;
  std::uint64_t units_before = 0, units_now = 0;
  CountOptions each = options;
  each.solver = solver.name;
  if (options.on_progress)
    each.on_progress = [&](const Progress& now) {
      units_now = now.units_done;
      options.on_progress({(columns_done + now.fraction) / columns, units_before + units_now,
                           units_before + now.units_total * (columns - columns_done)});
    };

  for (; columns_done < columns; ++columns_done) {
    const int column = first_queens[columns_done][0], weight = first_queens.weight(columns_done);
    const CountResult part = count_on(this_process, Board(board).place(0, column), each, solvers());
    result.total.partial_count += part.partial_count * weight;
    if (!part.count) break;
    result.parts[column] = *part.count;
    if (weight == 2) result.parts[board.size() - 1 - column] = *part.count;
    units_before += std::exchange(units_now, 0);
  }
  if (columns_done == columns)
    result.total.count = result.total.partial_count;
  else
    result.parts.clear();
  result.total.seconds = clock.seconds();
  return result;
}

std::string_view choose_profile_solver(std::string_view name) {
  if (name == "auto" || name == "bitmask") return "bitmask";
  if (name == "reference") return "reference";
  support::refuse("a profile comes from the solver reference or bitmask, not {}",
                  support::quote(name));
}

CountInParts count_profile(const Board& board, const CountOptions& options) {
  const support::Stopwatch clock;
  const Solver& solver = choose_solver(choose_profile_solver(options.solver), board);
  CountInParts result{start_result(solver, options), std::vector<Count>(board.size() + 1)};
  try {
    const auto walk = solver.name == "reference" ? profile_reference : profile_bitmask;
    support::with_threads(result.total.threads, [&] { walk(board, options, result.parts); });
    result.total.count = result.total.partial_count = result.parts.back();
  } catch (const Stopped&) {
    result.total.partial_count = result.parts.back();
    result.parts.clear();
  }
  result.total.seconds = clock.seconds();
  return result;
}

}  // namespace nqueens
