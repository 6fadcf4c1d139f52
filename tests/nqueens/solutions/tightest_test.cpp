// The solver `tightest`, and finding one solution with it.
#include "nqueens/solvers/tightest/tightest.hpp"

#include <gtest/gtest.h>

#include "nqueens/core/board.hpp"
#include "nqueens/solutions/boards.hpp"
#include "nqueens/solutions/find.hpp"

namespace nqueens {
namespace {

std::unique_ptr<Plan> plan_for(const Board& board) {
  return make_tightest_plan(board, support::choose_isa("scalar"));
}

std::stop_token stopped() {
  std::stop_source source;
  source.request_stop();
  return source.get_token();
}

TEST(Tightest, BranchesOnTheRowOrColumnWithTheFewestSquares) {
  Board board(8);
  for (const int column : {0, 1, 2, 3, 4}) board.block(6, column);
  tightest::Line line = tightest::Position(board).line();
  EXPECT_EQ(std::tuple(line.is_column, line.index, line.places), std::tuple(false, 6, 0b11100000U));

  for (const int row : {0, 2, 3, 4, 5}) board.block(row, 1);
  line = tightest::Position(board).line();
  EXPECT_EQ(std::tuple(line.is_column, line.index, line.places), std::tuple(true, 1, 0b10000010U));
}

TEST(Tightest, RecountsEachUnitAlike) {
  for (const Board& board : {Board(0), Board(9), Board(13).block(4, 4), planted_board(1, 64, 9)}) {
    const auto plan = plan_for(board);
    ASSERT_GT(plan->units(), 0) << board;
    for (Unit unit = 0; unit < plan->units(); unit += 1 + plan->units() / 200)
      ASSERT_EQ(narrow(plan->count(unit, {})), narrow(plan->recount(unit, {}))) << unit << board;
  }
}

// Ledgers store these units. If this changes, the plan needs a new version.
TEST(Tightest, KeepsTheUnitsOfVersionOne) {
  const auto plan = plan_for(Board(13).place(2, 5).block(7, 7).block(12, 0));
  std::uint64_t weighted = 0;
  for (Unit unit = 0; unit < plan->units(); ++unit)
    weighted += unit * narrow(plan->count(unit, {}));
  EXPECT_EQ(plan->units(), 4911);
  EXPECT_EQ(weighted, 12043075);
}

TEST(Tightest, SamplesWithoutBias) {
  const auto plan = plan_for(Board(16));
  const Unit unit = plan->units() / 2;
  const auto exact = static_cast<double>(plan->count(unit, {}));
  double mean = 0;
  for (int seed = 0; seed < 100; ++seed) mean += plan->sample(unit, seed, 0, {}).count / 100;
  EXPECT_NE(mean, exact);
  EXPECT_NEAR(mean, exact, exact / 10);
}

TEST(Tightest, Stops) {
  const Board board = Board(40).place(0, 0);
  EXPECT_THROW(plan_for(board)->count(0, stopped()), Stopped);
  EXPECT_THROW(plan_for(board)->recount(0, stopped()), Stopped);
  EXPECT_FALSE(solve(board, {.stop = stopped()}).complete);
}

TEST(Tightest, SuitsLargeAndTightBoardsOnly) {
  EXPECT_TRUE(suits_tightest(Board(33).block(0, 0)));
  EXPECT_FALSE(suits_tightest(with_black_rows(Board(20), 0x7a079)));
  EXPECT_TRUE(suits_tightest(planted_board(1, 28, 20)));
  for (int size = 0; size <= 32; ++size) EXPECT_FALSE(suits_tightest(Board(size))) << size;
  EXPECT_TRUE(suits_tightest(planted_board(1, 18, 55)));
  EXPECT_FALSE(suits_tightest(planted_board(1, 26, 55)));
  for (int size = 12; size <= 32; ++size)
    EXPECT_FALSE(suits_tightest(Board(size).place(size / 2, size / 2))) << size;
}

TEST(FindSolution, FindsOneIfAndOnlyIfThereIsOne) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    const Board board = random_board(seed, 1, 10);
    const auto found = search_for_solution(board, {}).columns;
    ASSERT_EQ(found.has_value(), count_reference(board, {}, {}) > 0) << board;
    ASSERT_TRUE(!found || solves(board, *found)) << board;
  }
}

TEST(FindSolution, GivesTheSameOnLargeBoardsWithAnyThreads) {
  for (const Board& board : {Board(64).place(63, 0), Board(57).place(3, 3).block(0, 56),
                             planted_board(2, 64, 50), planted_board(3, 40, 15)}) {
    const auto found = search_for_solution(board, {.threads = 1}).columns;
    ASSERT_TRUE(found && solves(board, *found)) << board;
    EXPECT_EQ(search_for_solution(board, {.threads = 5}).columns, found);
  }
}

}  // namespace
}  // namespace nqueens
