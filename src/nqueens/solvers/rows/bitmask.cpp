// Backtracking on three bit masks: the free columns, and the squares of the next row that each
// kind of diagonal attacks.
#include "nqueens/solvers/rows/rows.hpp"

#include <algorithm>
#include <array>

#include "nqueens/core/bits.hpp"

namespace nqueens {
namespace {

// These two define the units, so a change needs a new plan version.
constexpr Unit kEnoughUnits = 16384;  // 64 for each of 256 cores
constexpr int kLeastRowsInUnit = 10;  // smaller units would cost more to hand out than to count

constexpr int kStepsBetweenPolls = 1 << 20;

// A row with squares still to try.
struct Node {
  NextRow next;
  std::uint64_t untried;
  std::ptrdiff_t row;
};

}  // namespace

// Whether a row has a square left cannot be predicted, and a recursion pays for each wrong guess.
// Here every step writes both the node and its child, and keeps each by moving the stack's top.
Searched search_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop) {
  const int first_row = static_cast<int>(prefix.size()), last_row = board.size() - 1;
  if (first_row > last_row) return {.solutions = 1};
  std::array<std::uint64_t, Board::kMaxSize + 1> allowed{};  // no square below the board
  for (int row = first_row; row <= last_row; ++row) allowed[row] = board.allowed(row);

  std::array<Node, Board::kMaxSize + 1> stack;
  Node* top = stack.data();
  const auto push = [&](NextRow next, std::ptrdiff_t row) {
    const std::uint64_t open = next.safe() & allowed[row];
    *top = {next, open, row};
    top += open != 0;
  };
  push(row_after(prefix), first_row);

  Searched searched;
  while (top != stack.data()) {
    poll(stop);
    std::uint64_t found = 0;
    int step = 0;
    for (; step < kStepsBetweenPolls && top != stack.data(); ++step) {
      Node& node = *--top;  // a copy would be read in vectors, and wait for the scalar stores
      const std::uint64_t queen = node.untried & -node.untried;
      node.untried ^= queen;
      top += node.untried != 0;
      found += node.row == last_row;
      push(node.next.after(queen), node.row + 1);
    }
    searched.solutions += found;
    searched.nodes += step;
  }
  return searched;
}

Count count_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop) {
  return search_bitmask(board, prefix, stop).solutions;
}

std::unique_ptr<Plan> make_bitmask_plan(const Board& board, const support::Isa& /*isa*/) {
  const int deepest = std::max(board.size() - kLeastRowsInUnit, std::min(board.size(), 1));
  Prefixes prefixes = Prefixes::root();
  while (prefixes.depth() < deepest && prefixes.size() < kEnoughUnits)
    prefixes = prefixes.one_row_deeper(board, Mirror::kUse);
  return make_prefix_plan(board, std::move(prefixes), count_bitmask, count_reference);
}

}  // namespace nqueens
