// The textbook parallel solver: a unit for each queen of the first row, bitmask backtracking below
// it, and no symmetry.
#include "nqueens/solvers/rows/rows.hpp"

#include <vector>

namespace nqueens {
namespace {

// A subtree of this many rows takes a few milliseconds, so it need not look for a stop.
constexpr int kQuickRows = 10;

// The ways to fill the remaining rows, whose squares `allowed` lists. Bit c of each mask is column
// c of the next row: whether it is free, and whether a diagonal of either kind attacks it.
std::uint64_t count_quickly(const std::uint64_t* allowed, std::uint64_t free, std::uint64_t falling,
                            std::uint64_t rising) {
  if (free == 0) return 1;
  std::uint64_t solutions = 0;
  for (std::uint64_t open = *allowed & free & ~(falling | rising); open; open &= open - 1) {
    const std::uint64_t queen = open & -open;
    solutions +=
        count_quickly(allowed + 1, free ^ queen, (falling | queen) << 1, (rising | queen) >> 1);
  }
  return solutions;
}

// The same for any number of rows.
Count count_rows(std::span<const std::uint64_t> allowed, NextRow row, const std::stop_token& stop) {
  if (allowed.size() <= kQuickRows)
    return count_quickly(allowed.data(), row.free_columns, row.falling, row.rising);
  poll(stop);
  Count solutions = 0;
  for (std::uint64_t open = allowed.front() & row.safe(); open; open &= open - 1)
    solutions += count_rows(allowed.subspan(1), row.after(open & -open), stop);
  return solutions;
}

Count count_subtree(const Board& board, Prefix prefix, const std::stop_token& stop) {
  std::vector<std::uint64_t> allowed;
  for (int row = static_cast<int>(prefix.size()); row < board.size(); ++row)
    allowed.push_back(board.allowed(row));
  NextRow row = row_after(prefix);
  row.free_columns &= first_bits(board.size());
  return count_rows(allowed, row, stop);
}

}  // namespace

// The runner deals the units to its threads. An audit recounts them with the reference solver.
std::unique_ptr<Plan> make_first_row_plan(const Board& board, const support::Isa& /*isa*/) {
  Prefixes queens = Prefixes::root();  // the empty board has no first row
  if (board.size() > 0) queens = queens.one_row_deeper(board, Mirror::kIgnore);
  return make_prefix_plan(board, std::move(queens), count_subtree, count_reference);
}

}  // namespace nqueens
