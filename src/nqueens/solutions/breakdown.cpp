#include "nqueens/solutions/breakdown.hpp"

#include <array>
#include <mutex>
#include <utility>

#include "nqueens/backtrack/reference.hpp"
#include "nqueens/bits.hpp"
#include "nqueens/run/solvers.hpp"
#include "nqueens/solutions/attacks.hpp"
#include "nqueens/solutions/parallel.hpp"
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

// The columns that a first-row queen must try. On an open board the mirror gives the others.
std::uint64_t first_row_columns(const Board& board) {
  return board.is_open() ? first_bits((board.size() + 1) / 2) : board.allowed(0);
}

bool has_mirror_image(const Board& board, int column) {
  return board.is_open() && 2 * column + 1 != board.size();
}

// Tallies the nodes of one subtree by depth.
struct ProfileWalk {
  static constexpr int kRowsPerPoll = 10;

  const Board& board;
  const std::stop_token& stop;
  std::array<std::uint64_t, Board::kMaxSize + 1> nodes{};

  void descend(int row, Attacks attacks, std::uint64_t open) {
    if (board.size() - row >= kRowsPerPoll) poll(stop);
    const std::uint64_t allowed = row + 1 < board.size() ? board.allowed(row + 1) : 0;
    std::uint64_t children = 0;
    for (; open; open &= open - 1, ++children) {
      const Attacks below = attacks.below(open & -open);
      if (const std::uint64_t next = allowed & ~below.all()) descend(row + 1, below, next);
    }
    nodes[row + 1] += children;
  }
};

void profile_bitmask(const Board& board, const CountOptions& options, std::vector<Count>& profile) {
  constexpr std::size_t kEnoughTasks = 4096;
  struct Task {
    Attacks attacks;
    int weight;
  };

  std::vector<Task> tasks = {{{}, 1}};
  profile[0] = 1;
  int row = 0;
  for (; row < board.size() && tasks.size() < kEnoughTasks; ++row) {
    const std::uint64_t allowed = row == 0 ? first_row_columns(board) : board.allowed(row);
    std::vector<Task> deeper;
    for (const auto& [attacks, weight] : tasks)
      for (std::uint64_t open = allowed & ~attacks.all(); open;) {
        const int column = pop_lowest(open);
        const bool doubles = row == 0 && has_mirror_image(board, column);
        deeper.push_back({attacks.below(bit(column)), doubles ? 2 : weight});
        profile[row + 1] += deeper.back().weight;
      }
    tasks = std::move(deeper);
  }
  if (row == board.size()) return;

  std::mutex mutex;
  std::uint64_t done = 0;
  run_tasks(tasks.size(), [&](std::size_t i) {
    poll(options.stop);
    ProfileWalk walk{board, options.stop};
    walk.descend(row, tasks[i].attacks, board.allowed(row) & ~tasks[i].attacks.all());
    const std::scoped_lock lock(mutex);
    for (int depth = row + 1; depth <= board.size(); ++depth)
      profile[depth] += Count{walk.nodes[depth]} * tasks[i].weight;
    const double fraction = static_cast<double>(++done) / static_cast<double>(tasks.size());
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
    return Walk::kDeeper;
  });
}

}  // namespace

CountInParts count_by_column(const Board& board, const CountOptions& options) {
  if (board.size() == 0) return {count(board, options), {}};
  const support::Stopwatch clock;
  const Solver& solver = choose_solver(options.solver, board);
  CountInParts result{start_result(solver, options), std::vector<Count>(board.size())};

  const int columns = std::popcount(first_row_columns(board));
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

  for (std::uint64_t open = first_row_columns(board); open; ++columns_done) {
    const int column = pop_lowest(open);
    const CountResult part = count(Board(board).place(0, column), each);
    const bool mirrored = has_mirror_image(board, column);
    result.total.partial_count += part.partial_count * (mirrored ? 2 : 1);
    if (!part.count) break;
    result.parts[column] = *part.count;
    if (mirrored) result.parts[board.size() - 1 - column] = *part.count;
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
