// Finds solutions: on an open board by a formula, and on any other by the search of `tightest`.
//
// One depth-first search can sink into a huge subtree without solutions while they abound next to
// it. So many searches take turns, each in its own part of the tree and its own random order. That
// gives what restarts give, and repeats no work when the board has no solution.
#include "nqueens/solutions/find.hpp"

#include <algorithm>

#include "nqueens/core/stop.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/solvers/tightest/tightest.hpp"
#include "support/error.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

constexpr std::size_t kWantedParts = 512;
constexpr std::size_t kSearchesAtOnce = 128;

// In nodes. Turns start short, since an easy board needs few.
constexpr std::uint64_t kShortestTurn = 32, kLongestTurn = 512;

// A prime above any number of parts: stepping by it visits each once, and neighbours far apart.
constexpr std::uint64_t kStride = 1'000'003;

struct alignas(64) Searcher {
  tightest::Search search;
  std::vector<QueenColumns> found = {};

  void take_turn(std::uint64_t nodes) {
    const std::uint64_t limit = search.nodes() + nodes;
    while (const QueenColumns* solution = search.next(limit)) found.push_back(*solution);
  }
};

}  // namespace

// Two staircases of knight's moves, one on the odd columns and one on the even ones. They share a
// diagonal only if the size is 2 or 3 modulo 6, and then moving a few queens mends that.
std::optional<std::vector<int>> construct_solution(int size) {
  if (size < 0) support::refuse("a board's size must be 0 or more, not {}", size);
  if (size == 2 || size == 3) return std::nullopt;

  std::vector<int> columns(size);
  const int half = size / 2;
  for (int row = 0; row < size; ++row) columns[row] = row < half ? 2 * row + 1 : 2 * (row - half);

  const auto evens = columns.begin() + half;
  if (size % 6 == 2) {  // 1 3 5 ... | 2 0 6 8 ... 4
    std::iter_swap(evens, evens + 1);
    std::rotate(evens + 2, evens + 3, columns.end());
  } else if (size % 6 == 3) {  // 3 5 ... 1 | 4 6 ... 0 2
    std::rotate(columns.begin(), columns.begin() + 1, evens);
    std::rotate(evens, evens + 2, columns.end());
  }
  return columns;
}

Gathered gather_solutions(const Board& board, std::size_t enough, const std::stop_token& stop,
                          const std::function<void(const Progress&)>& on_progress) {
  const tightest::Position root(board);
  const std::vector<tightest::Path> parts = cut_tree(root, kWantedParts).paths;
  std::vector<Searcher> searchers;
  std::size_t started = 0;
  Gathered result;
  for (std::uint64_t turn = kShortestTurn; !result.is_all && result.solutions.size() < enough;
       turn = std::min(2 * turn, kLongestTurn)) {
    poll(stop);
    for (; started < parts.size() && searchers.size() < kSearchesAtOnce; ++started)
      searchers.push_back(
          {tightest::Search(follow(root, parts[started * kStride % parts.size()]), started)});
    support::run_tasks(searchers.size(), [&](std::size_t i) { searchers[i].take_turn(turn); });

    for (Searcher& searcher : searchers) {
      result.solutions.insert(result.solutions.end(), searcher.found.begin(), searcher.found.end());
      searcher.found.clear();
    }
    std::erase_if(searchers, [](const Searcher& searcher) { return searcher.search.is_done(); });
    const std::size_t done = started - searchers.size();
    result.is_all = done == parts.size();
    if (on_progress && !result.is_all)
      on_progress(
          {static_cast<double>(done) / static_cast<double>(parts.size()), done, parts.size()});
  }
  return result;
}

SolveResult search_for_solution(const Board& board, const SolveOptions& options) try {
  const auto report = [&options](const Progress& now) {
    if (options.on_progress) options.on_progress(now.fraction);
  };
  Gathered found;
  support::with_threads(support::resolve_threads(options.threads),
                        [&] { found = gather_solutions(board, 1, options.stop, report); });
  if (found.solutions.empty()) return {std::nullopt, true};
  const QueenColumns& columns = found.solutions.front();
  return {std::vector<int>(columns.begin(), columns.begin() + board.size()), true};
} catch (const Stopped&) {
  return {};
}

SolveResult solve(const Board& board, const SolveOptions& options) {
  return board.is_open() ? solve(Puzzle{board.size()}, options)
                         : search_for_solution(board, options);
}

SolveResult solve(const Puzzle& puzzle, const SolveOptions& options) {
  if (!puzzle.is_open() && puzzle.size > Board::kMaxSize)
    support::refuse("with constraints a board's size must be at most {}, not {}", Board::kMaxSize,
                    puzzle.size);
  if (!puzzle.is_open()) return search_for_solution(puzzle.board(), options);
  if (puzzle.size > kMaxQueens)
    support::refuse("a board is solved up to N = {}, not {}", kMaxQueens, puzzle.size);
  support::resolve_threads(options.threads);  // refused alike for every board
  return {construct_solution(puzzle.size), true};
}

}  // namespace nqueens
