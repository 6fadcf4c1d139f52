// A folded table gets all its cells back.
#include <gtest/gtest.h>

#include "nqueens/solvers/split/counting/column_sets.hpp"

namespace nqueens::split {
namespace {

// The same for all the sets of columns that a mirror or a shift makes of each other on one colour.
std::uint32_t shape_of(std::uint64_t columns) {
  const auto at_the_edge = [](std::uint64_t set) { return set >> (std::countr_zero(set) & ~1); };
  return static_cast<std::uint32_t>(
      std::min(at_the_edge(columns), at_the_edge(reversed(columns, 63))));
}

TEST(Folding, FillsEveryCellThatAJoinOrASearchLeavesOut) {
  for (const int n : {6, 12, 20}) {
    const Board board(n);
    const Walks walks(board);
    for (int k = 1; k < n / 2; ++k) {
      const ColumnSets columns(board, walks, k,
                               {.fold_from = 0, .halve_from = k == 3 ? HUGE_VAL : 0});
      const Folding& folding = columns.folding(kBlack);
      const int lists = columns.size(0);
      Table joined, searched;
      for (Table* each : {&joined, &searched}) each->reshape({0, lists}, {0, lists});
      const auto for_each_cell = [&](auto visit) {
        for (int odd = 0; odd < lists; ++odd)
          for (int even = 0; even < lists; ++even)
            visit(even, odd,
                  shape_of(lines_of(columns.sets(kBlack, 0)[even], columns.sets(kBlack, 1)[odd])));
      };

      std::array<int, 2> left_out{};
      for_each_cell([&](int even, int odd, std::uint32_t shape) {
        const bool is_joined = columns.joined(kBlack, 0)[even] != kNoColumns &&
                               columns.joined(kBlack, 1)[odd] != kNoColumns;
        const bool has_last_column = columns.sets(kBlack, 1)[odd] >> (n / 2 - 1);
        const bool is_searched =
            folding.need(even) == Folding::Need::kWholeLine ||
            (folding.need(even) == Folding::Need::kLastColumn && has_last_column);
        joined.cells(odd)[even] = is_joined ? shape : 0;
        searched.cells(odd)[even] = is_searched ? shape : 0;
        left_out[0] += !is_joined;
        left_out[1] += !is_searched;
      });
      folding.complete_join(joined);
      folding.complete_search(searched);
      int wrong = 0;
      for_each_cell([&](int even, int odd, std::uint32_t shape) {
        wrong += joined.cells(odd)[even] != shape || searched.cells(odd)[even] != shape;
      });
      EXPECT_EQ(wrong, 0) << n << ' ' << k;
      // With a single free column, each twin is its own.
      EXPECT_EQ(std::ranges::min(left_out) > 0, k < n / 2 - 1) << n << ' ' << k;
    }
  }
}

}  // namespace
}  // namespace nqueens::split
