#include "nqueens/split/split.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "harness/each_isa.hpp"
#include "nqueens/black_rows.hpp"
#include "nqueens/known.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/split/recount.hpp"
#include "nqueens/split/walker.hpp"

namespace nqueens::split {
namespace {

std::uint64_t total(const Plan& plan) {
  Count sum = 0;
  for (Unit unit = 0; unit < plan.units(); ++unit) sum += plan.count(unit, {});
  return static_cast<std::uint64_t>(sum);
}

class Split : public testing::TestWithParam<support::Isa> {};

INSTANTIATE_TEST_SUITE_P(EachIsa, Split, testing::ValuesIn(support::supported_isas()),
                         harness::kernel_name);

TEST_P(Split, GivesTheKnownCounts) {
  for (int n = 0; n <= 16; ++n)
    EXPECT_TRUE(total(*make_split_plan(Board(n), GetParam())) == known_counts(n).all) << n;
}

TEST_P(Split, CountsSingleRowSets) {
  struct RowSet {
    int n;
    std::uint64_t rows, solutions;
  };
  for (const RowSet set : {RowSet{12, 0xa4d, 46}, RowSet{13, 0x11ad, 74}, RowSet{16, 0x187b, 836},
                           RowSet{20, 0x7a079, 496624}, RowSet{21, 0x1997c2, 1873520}})
    EXPECT_EQ(total(*make_split_plan(with_black_rows(Board(set.n), set.rows), GetParam())),
              set.solutions);
}

TEST_P(Split, EachUnitMatchesItsRecount) {
  for (const Board& board : {Board(12), Board(13), Board(14), Board(12).place(2, 5).block(7, 1)}) {
    const auto plan = make_split_plan(board, GetParam());
    for (Unit unit = 0; unit < plan->units(); ++unit)
      ASSERT_TRUE(plan->count(unit, {}) == plan->recount(unit, {})) << board.size() << ' ' << unit;
  }
}

// Blocking most squares makes large boards quick, and reaches every size of family.
TEST_P(Split, MatchesBacktrackingOnLargeThinBoards) {
  std::mt19937_64 random(7);
  for (int n = 17; n <= 32; ++n) {
    // A known solution keeps the count above zero.
    const std::vector<int> queens = *construct_solution(n);
    std::uint64_t black_rows = 0;
    Board board(n);
    for (int row = 0; row < n; ++row) {
      if ((row + queens[row]) % 2 == 0) black_rows |= bit(row);
      for (int column = 0; column < n; ++column)
        if (column != queens[row] && random() % n >= 7) board.block(row, column);
    }
    board = with_black_rows(board, black_rows);
    const auto expected = static_cast<std::uint64_t>(*count(board, {.solver = "tightest"}).count);
    ASSERT_GT(expected, 0U);
    EXPECT_EQ(total(*make_split_plan(board, GetParam())), expected) << n;
  }
}

// Small limits force the stripes, tiles and evictions that only large boards meet otherwise.
TEST_P(Split, GivesTheSameInSmallPieces) {
  for (const int n : {15, 16, 17}) {
    const Board board(n);
    const Walks walks(board);
    Context context(board, walks, GetParam());
    context.limits = {.table_cells = 500, .streamed_placements = 150, .sliced_placements = 200};
    context.cache.set_budget(1 << 20);
    Walker walker(context);
    const auto plan = make_split_plan(board, GetParam());
    for (Unit unit = 0; unit < walks.size(); unit += walks.size() / 50) {
      const Walk walk = walks.at(unit);
      ASSERT_TRUE(walk.multiplicity * walker.count(walk, {}) == plan->count(unit, {})) << unit;
    }
  }
}

// From here on both joins have deep trees, and tables fold.
TEST(SplitPlan, LargerUnitsMatchTheirRecount) {
  for (const int n : {18, 19, 20, 21}) {
    const auto plan = make_split_plan(Board(n), support::choose_isa("auto"));
    for (Unit unit = 100; unit < plan->units(); unit += plan->units() / 4)
      EXPECT_TRUE(plan->count(unit, {}) == plan->recount(unit, {})) << n << ' ' << unit;
  }
}

TEST(SplitPlan, SamplesAverageToTheSubtotal) {
  const Board board(16);
  const Walks walks(board);
  Context context(board, walks, support::choose_isa("auto"));
  context.limits = {.table_cells = 2000, .sliced_placements = 400};
  context.cache.set_budget(1 << 26);
  Walker walker(context);
  const Walk walk = walks.at(70);
  const auto exact = static_cast<double>(walker.count(walk, {}));
  constexpr int kDraws = 4000;
  double sum = 0;
  for (int seed = 0; seed < kDraws; ++seed) sum += walker.sample(walk, 1e-9, seed, {}).count;
  EXPECT_GT(exact, 0);
  EXPECT_NEAR(sum / kDraws, exact, 0.08 * exact);
}

TEST(SplitPlan, AStopUnwindsAUnit) {
  const auto plan = make_split_plan(Board(24), support::choose_isa("auto"));
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(plan->count(5000, source.get_token()), Stopped);
  EXPECT_THROW(plan->recount(5000, source.get_token()), Stopped);
}

TEST(SplitPlan, ShrinksItsCacheToFitTheMemory) {
  constexpr std::uint64_t kMiB = 1 << 20;
  const auto plan = make_split_plan(Board(24), support::choose_isa("auto"));
  EXPECT_GT(plan->memory().with_threads(2), 400 * kMiB);
  plan->fit_memory(400 * kMiB, 2);
  EXPECT_EQ(plan->memory().with_threads(2), 400 * kMiB);
}

}  // namespace
}  // namespace nqueens::split
