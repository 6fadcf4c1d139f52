#include "nqueens/backtrack/reference.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "nqueens/backtrack/bitmask.hpp"
#include "nqueens/backtrack/prefix_plan.hpp"
#include "nqueens/bits.hpp"

namespace nqueens {
namespace {

using Columns = std::array<int, Board::kMaxSize>;

bool is_safe(const Board& board, const Columns& columns, int row) {
  if (!(board.allowed(row) & bit(columns[row]))) return false;
  for (int earlier = 0; earlier < row; ++earlier) {
    const int distance = std::abs(columns[row] - columns[earlier]);
    if (distance == 0 || distance == row - earlier) return false;
  }
  return true;
}

}  // namespace

void walk_reference(const Board& board, Prefix root, const std::stop_token& stop,
                    const std::function<Walk(Prefix)>& visit) {
  const int size = board.size(), top = static_cast<int>(root.size());
  if (visit(root) != Walk::kDeeper || top == size) return;

  Columns columns{};
  std::ranges::copy(root, columns.begin());
  int row = top;
  columns[row] = -1;
  while (row >= top) {
    if (++columns[row] == size) {
      --row;
      poll(stop);
    } else if (is_safe(board, columns, row)) {
      const Walk next = visit(Prefix(columns).first(row + 1));
      if (next == Walk::kEnd) return;
      if (next == Walk::kDeeper && row + 1 < size) columns[++row] = -1;
    }
  }
}

Count count_reference(const Board& board, Prefix prefix, const std::stop_token& stop) {
  Count solutions = 0;
  walk_reference(board, prefix, stop, [&](Prefix node) {
    if (std::ssize(node) == board.size()) ++solutions;
    return Walk::kDeeper;
  });
  return solutions;
}

// The units serve only to show progress.
std::unique_ptr<Plan> make_reference_plan(const Board& board, const support::Isa& /*isa*/) {
  Prefixes prefixes(std::min(board.size(), 3));
  walk_reference(board, {}, {}, [&](Prefix node) {
    if (std::ssize(node) < prefixes.depth()) return Walk::kDeeper;
    prefixes.add(node, 1);
    return Walk::kPast;
  });
  return make_prefix_plan(board, std::move(prefixes), count_reference, count_bitmask);
}

}  // namespace nqueens
