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

// The last rows are counted without looking for a stop.
constexpr int kUnrolledRows = 10;

// What the queens so far leave to the next row.
struct Front {
  std::uint64_t free_columns = ~std::uint64_t{0}, falling = 0, rising = 0;

  std::uint64_t safe() const { return free_columns & ~(falling | rising); }

  Front after(std::uint64_t queen) const {
    return {free_columns ^ queen, (falling | queen) << 1, (rising | queen) >> 1};
  }
};

Front front_after(Prefix prefix) {
  Front front;
  for (const int column : prefix) front = front.after(bit(column));
  return front;
}

// allowed[k] is the row that has k rows below it.
using Rows = std::array<std::uint64_t, Board::kMaxSize>;

// One loop per row, nested at compile time, so that each row's branches are predicted apart.
template <int kRows>
[[gnu::always_inline]] inline std::uint64_t count_last_rows(const Rows& allowed, Front front) {
  std::uint64_t open = front.safe() & allowed[kRows - 1];
  if constexpr (kRows == 1) {
    return open != 0;  // a single column is free
  } else {
    std::uint64_t solutions = 0;
    for (; open; open &= open - 1)
      solutions += count_last_rows<kRows - 1>(allowed, front.after(open & -open));
    return solutions;
  }
}

Count count_rows(const Rows& allowed, int rows, Front front, const std::stop_token& stop) {
  if (rows == 0) return 1;
  if (rows == kUnrolledRows) return count_last_rows<kUnrolledRows>(allowed, front);
  poll(stop);
  Count solutions = 0;
  for (std::uint64_t open = front.safe() & allowed[rows - 1]; open; open &= open - 1)
    solutions += count_rows(allowed, rows - 1, front.after(open & -open), stop);
  return solutions;
}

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

Count count_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop) {
  const int rows = board.size() - static_cast<int>(prefix.size());
  Rows allowed{};
  for (int below = 0; below < rows; ++below)
    allowed[below] = board.allowed(board.size() - 1 - below);
  return count_rows(allowed, rows, front_after(prefix), stop);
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
