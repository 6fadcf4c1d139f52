// The classic array solver: no bit tricks, no symmetry. It is plainly right, and all the others
// are checked against it.
#include "nqueens/solvers/rows/rows.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "nqueens/core/bits.hpp"

namespace nqueens {
namespace {

bool is_safe(const Board& board, std::span<const int> columns, int row) {
  if (!(board.allowed(row) & bit(columns[row]))) return false;
  for (int earlier = 0; earlier < row; ++earlier) {
    const int distance = std::abs(columns[row] - columns[earlier]);
    if (distance == 0 || distance == row - earlier) return false;
  }
  return true;
}

}  // namespace

void walk_reference(const Board& board, Prefix root, const std::stop_token& stop,
                    const std::function<Next(Prefix)>& visit) {
  const int size = board.size(), top = static_cast<int>(root.size());
  if (visit(root) != Next::kDeeper || top == size) return;

  std::array<int, Board::kMaxSize> columns{};
  std::ranges::copy(root, columns.begin());
  int row = top;
  columns[row] = -1;
  while (row >= top) {
    if (++columns[row] == size) {
      --row;
      poll(stop);
    } else if (is_safe(board, columns, row)) {
      const Next next = visit(Prefix(columns).first(row + 1));
      if (next == Next::kEnd) return;
      if (next == Next::kDeeper && row + 1 < size) columns[++row] = -1;
    }
  }
}

Count count_reference(const Board& board, Prefix prefix, const std::stop_token& stop) {
  Count solutions = 0;
  walk_reference(board, prefix, stop, [&](Prefix node) {
    if (std::ssize(node) == board.size()) ++solutions;
    return Next::kDeeper;
  });
  return solutions;
}

// The units serve only to show progress.
std::unique_ptr<Plan> make_reference_plan(const Board& board, const support::Isa& /*isa*/) {
  Prefixes prefixes(std::min(board.size(), 3));
  walk_reference(board, {}, {}, [&](Prefix node) {
    prefixes.add_nodes(node.empty() ? 0 : 1);
    if (std::ssize(node) < prefixes.depth()) return Next::kDeeper;
    prefixes.add(node, 1);
    return Next::kPast;
  });
  return make_prefix_plan(board, std::move(prefixes), count_reference, count_bitmask);
}

}  // namespace nqueens
