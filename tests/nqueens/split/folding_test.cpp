// A folded table gets all its cells back.
#include <gtest/gtest.h>

#include "nqueens/solvers/split/counting/column_sets.hpp"

namespace nqueens::split {
namespace {

// The same for all the sets of columns that a mirror or a slide makes of each other on one colour.
std::uint32_t shape_of(std::uint64_t columns) {
  const auto at_the_edge = [](std::uint64_t set) { return set >> (std::countr_zero(set) & ~1); };
  return static_cast<std::uint32_t>(
      std::min(at_the_edge(columns), at_the_edge(reversed(columns, 63))));
}

// Fills a stripe of black's table where `is_filled`, and holds all that `complete` makes of it to
// the shapes of the cells. Returns how many were left to it.
int checked_copies(const ColumnSets& columns, ListRange lines, int sliced, auto is_filled,
                   auto complete) {
  const std::array area = {lines, ListRange{0, columns.size(1)}};
  Table table;
  table.reshape(area[sliced], area[1 - sliced]);
  const auto for_each_cell = [&](auto visit) {
    for (std::array<int, 2> at = {lines.first}; at[0] < lines.last; ++at[0])
      for (at[1] = 0; at[1] < area[1].last; ++at[1])
        visit(at, table.cells(at[sliced])[at[1 - sliced] - area[1 - sliced].first],
              shape_of(lines_of(columns.sets(kBlack, 0)[at[0]], columns.sets(kBlack, 1)[at[1]])));
  };
  int copies = 0, wrong = 0;
  for_each_cell([&](auto at, std::uint32_t& cell, std::uint32_t shape) {
    cell = is_filled(at[0], at[1]) ? shape : 0;
    copies += cell == 0;
  });
  complete(table);
  for_each_cell([&](auto, std::uint32_t cell, std::uint32_t shape) { wrong += cell != shape; });
  EXPECT_EQ(wrong, 0);
  return copies;
}

TEST(Folding, FillsEveryCellThatAJoinLeavesOut) {
  for (const int n : {6, 12, 20}) {
    const Board board(n);
    const Walks walks(board);
    for (int k = 1; k < n / 2; ++k) {
      SCOPED_TRACE(testing::Message() << n << ' ' << k);
      const ColumnSets columns(board, walks, k, {.fold_from = 0});
      const auto is_joined = [&](int even, int odd) {
        return columns.joined(kBlack, 0)[even] != kNoColumns &&
               columns.joined(kBlack, 1)[odd] != kNoColumns;
      };
      const int copies =
          checked_copies(columns, {0, columns.size(0)}, 1, is_joined,
                         [&](Table& table) { columns.folding(kBlack).complete_join(table); });
      // With a single free column, each twin is its own.
      EXPECT_EQ(copies > 0, k < n / 2 - 1);
    }
  }
}

TEST(Folding, FillsEveryCellThatASearchLeavesOutInEachStripe) {
  for (const int n : {6, 7, 12, 13, 19, 20}) {
    const Board board(n);
    const Walks walks(board);
    for (int k = 1 + n % 2; k < n / 2; ++k) {
      SCOPED_TRACE(testing::Message() << n << ' ' << k);
      const bool halves = n % 2 == 1 || k != 3;
      const ColumnSets columns(board, walks, k,
                               {.fold_from = 0, .halve_from = halves ? 0 : HUGE_VAL});
      const Folding& folding = columns.folding(kBlack);
      const auto is_searched = [&](int even, int odd) {
        return folding.need(even) == Folding::Need::kWholeLine ||
               (folding.need(even) == Folding::Need::kLastColumn &&
                columns.sets(kBlack, 1)[odd] >> (n / 2 - 1));
      };
      const int sliced = n % 2 == 0 || k % 2 == 0;
      int copies = 0;
      for (int stripe = 0; stripe < 3; ++stripe)
        copies += checked_copies(columns, columns.piece(0, columns.size(0), 3, stripe), sliced,
                                 is_searched,
                                 [&](Table& table) { folding.complete_search(table, sliced); });
      EXPECT_GT(copies, 0);
    }
  }
}

}  // namespace
}  // namespace nqueens::split
