#include "nqueens/backtrack/bitmask.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "nqueens/backtrack/prefix_plan.hpp"
#include "nqueens/bits.hpp"

namespace nqueens {
namespace {

// These two define the units, so a change needs a new plan version.
constexpr Unit kEnoughUnits = 16384;  // 64 for each of 256 cores
constexpr int kLeastRowsInUnit = 10;  // smaller units would cost more to hand out than to count

constexpr int kStepsBetweenPolls = 1 << 20;

// What the queens so far leave to the next row.
struct Front {
  std::uint64_t free_columns, falling, rising;

  std::uint64_t safe() const { return free_columns & ~(falling | rising); }

  Front after(std::uint64_t queen) const {
    return {free_columns ^ queen, (falling | queen) << 1, (rising | queen) >> 1};
  }
};

Front front_after(Prefix prefix) {
  Front front{.free_columns = ~std::uint64_t{0}, .falling = 0, .rising = 0};
  for (const int column : prefix) front = front.after(bit(column));
  return front;
}

// A row with squares still to try.
struct Node {
  Front front;
  std::uint64_t untried;
  std::ptrdiff_t row;
};

bool is_own_mirror(const Board& board) {
  for (int row = 0; row < board.size(); ++row)
    if (board.allowed(row) != reversed(board.allowed(row), board.size())) return false;
  return true;
}

// With `halve`, a prefix stands for its mirror image too. Only one that is still its own image,
// and so has weight 1, has children that mirror each other.
Prefixes one_row_deeper(const Board& board, const Prefixes& parents, bool halve) {
  const int row = parents.depth(), last = board.size() - 1;
  Prefixes children(row + 1);
  std::vector<int> child(row + 1);
  for (Unit parent = 0; parent < parents.size(); ++parent) {
    std::ranges::copy(parents[parent], child.begin());
    const bool twins = halve && parents.weight(parent) == 1;
    for (std::uint64_t open = front_after(parents[parent]).safe() & board.allowed(row); open;) {
      const int column = child.back() = pop_lowest(open);
      if (twins && column > last - column) break;
      children.add(child, twins && column < last - column ? 2 : parents.weight(parent));
    }
  }
  return children;
}

}  // namespace

// Whether a row has a square left cannot be predicted, and a recursion pays for each wrong guess.
// Here every step writes both the node and its child, and keeps each by moving the stack's top.
Count count_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop) {
  const int first_row = static_cast<int>(prefix.size()), last_row = board.size() - 1;
  if (first_row > last_row) return 1;
  std::array<std::uint64_t, Board::kMaxSize + 1> allowed{};  // no square below the board
  for (int row = first_row; row <= last_row; ++row) allowed[row] = board.allowed(row);

  std::array<Node, Board::kMaxSize + 1> stack;
  Node* top = stack.data();
  const auto push = [&](Front front, std::ptrdiff_t row) {
    const std::uint64_t open = front.safe() & allowed[row];
    *top = {front, open, row};
    top += open != 0;
  };
  push(front_after(prefix), first_row);

  Count solutions = 0;
  while (top != stack.data()) {
    poll(stop);
    std::uint64_t found = 0;
    for (int step = 0; step < kStepsBetweenPolls && top != stack.data(); ++step) {
      Node& node = *--top;  // a copy would be read in vectors, and wait for the scalar stores
      const std::uint64_t queen = node.untried & -node.untried;
      node.untried ^= queen;
      top += node.untried != 0;
      found += node.row == last_row;
      push(node.front.after(queen), node.row + 1);
    }
    solutions += found;
  }
  return solutions;
}

std::unique_ptr<Plan> make_bitmask_plan(const Board& board, const support::Isa& /*isa*/) {
  const int deepest = std::max(board.size() - kLeastRowsInUnit, std::min(board.size(), 1));
  const bool halve = is_own_mirror(board);
  Prefixes prefixes(0);
  prefixes.add({}, 1);
  while (prefixes.depth() < deepest && prefixes.size() < kEnoughUnits)
    prefixes = one_row_deeper(board, prefixes, halve);
  return make_prefix_plan(board, std::move(prefixes), count_bitmask, count_reference);
}

}  // namespace nqueens
