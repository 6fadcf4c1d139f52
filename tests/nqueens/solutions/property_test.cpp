// What must hold on any board, for every solver and every build of its kernels.
#include <gtest/gtest.h>

#include <algorithm>

#include "nqueens/operations/solvers.hpp"
#include "nqueens/solutions/boards.hpp"

namespace nqueens {
namespace {

template <class Move>
Board moved(const Board& board, Move move) {
  Board image(board.size());
  for (int row = 0; row < board.size(); ++row)
    for (int column = 0; column < board.size(); ++column) {
      const auto [new_row, new_column] = move(row, column, board.size() - 1);
      if (!allows(board, row, column)) image.block(new_row, new_column);
    }
  return image;
}

Board turned(const Board& board) {
  return moved(board, [](int row, int column, int last) { return std::pair{column, last - row}; });
}

Board mirrored(const Board& board) {
  return moved(board, [](int row, int column, int last) { return std::pair{row, last - column}; });
}

struct Executor {
  Solver solver;
  support::Isa isa;

  friend std::ostream& operator<<(std::ostream& out, const Executor& executor) {
    return out << executor.solver.name << " plan " << executor.solver.plan_version << " on "
               << executor.isa.kernel;
  }
};

std::vector<Executor> engines() {
  std::vector<Executor> all;
  for (const Solver& solver : solvers())
    for (const support::Isa& isa : support::supported_isas())
      if (solver.vectorised || isa.family == "scalar") all.push_back({solver, isa});
  return all;
}

class Constraints : public testing::TestWithParam<Executor> {
 protected:
  static std::uint64_t count_on(const Board& board) {
    const auto plan = GetParam().solver.make_plan(board, GetParam().isa);
    Count sum = 0;
    for (Unit unit = 0; unit < plan->units(); ++unit) sum += plan->count(unit, {});
    return narrow(sum);
  }
};

TEST_P(Constraints, AgreeWithTheReference) {
  int solvable = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    const Board board = random_board(seed, 1, 11);
    const std::uint64_t expected = narrow(count_reference(board, {}, {}));
    ASSERT_EQ(count_on(board), expected) << "seed " << seed << board;
    solvable += expected > 0;
  }
  EXPECT_GT(solvable, 30);
}

TEST_P(Constraints, AgreeWithTheReferenceOnLargerTightBoards) {
  for (int size = 12; size <= 17; ++size) {
    const Board board = planted_board(size, size, 35);
    ASSERT_EQ(count_on(board), narrow(count_reference(board, {}, {}))) << board;
  }
}

TEST_P(Constraints, KeepTheirCountWhenTurnedOrMirrored) {
  for (unsigned seed = 1000; seed < 1015; ++seed) {
    Board board = random_board(seed, 6, 10);
    const std::uint64_t expected = count_on(board);
    for (int turns = 0; turns < 4; ++turns) {
      board = turned(board);
      ASSERT_EQ(count_on(board), expected) << "seed " << seed << board;
      ASSERT_EQ(count_on(mirrored(board)), expected) << "seed " << seed << mirrored(board);
    }
  }
}

TEST_P(Constraints, SumOverTheSquaresOfARow) {
  for (unsigned seed = 2000; seed < 2020; ++seed) {
    const Board board = seed % 5 == 0 ? Board(7 + seed / 5 % 4) : random_board(seed, 6, 10);
    const int row = static_cast<int>(seed % board.size());
    std::uint64_t sum = 0;
    for (int column = 0; column < board.size(); ++column)
      sum += count_on(Board(board).place(row, column));
    ASSERT_EQ(sum, count_on(board)) << "row " << row << board;
  }
}

TEST_P(Constraints, GiveZeroForQueensThatAttackEachOther) {
  EXPECT_EQ(count_on(Board(8).place(0, 0).place(0, 4)), 0);
  EXPECT_EQ(count_on(Board(8).place(0, 3).place(6, 3)), 0);
  EXPECT_EQ(count_on(Board(8).place(1, 2).place(5, 6)), 0);
  EXPECT_EQ(count_on(Board(8).place(0, 0).block(0, 0)), 0);
  EXPECT_EQ(count_on(Board(8).place(0, 0).place(0, 0)), 4);
}

TEST_P(Constraints, ReachTheEdgesOfTheLargestBoards) {
  for (const int size : {33, 63, 64}) {
    if (size > GetParam().solver.max_size) continue;
    const Board board = mirrored(planted_board(size, size, 100, size - 14));
    const std::uint64_t expected = narrow(count_reference(board, {}, {}));
    EXPECT_GT(expected, 0);
    EXPECT_EQ(count_on(board), expected) << board;
  }
}

INSTANTIATE_TEST_SUITE_P(All, Constraints, testing::ValuesIn(engines()), [](const auto& test) {
  std::string name(test.param.solver.name);
  std::ranges::replace(name, '-', '_');
  return name + "_" + std::to_string(test.index);
});

}  // namespace
}  // namespace nqueens
