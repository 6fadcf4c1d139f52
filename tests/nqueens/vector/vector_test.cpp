// The kernel and the units of the solver `vector`.
#include "nqueens/solvers/vector/vector.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <random>
#include <thread>

#include "nqueens/known.hpp"
#include "nqueens/solvers/rows/rows.hpp"

namespace nqueens {
namespace {

Count total(const Plan& plan) {
  Count sum = 0;
  for (Unit unit = 0; unit < plan.units(); ++unit) sum += plan.count(unit, {});
  return sum;
}

std::unique_ptr<Plan> best_plan(const Board& board) {
  return make_vector_plan(board, support::choose_isa("auto"));
}

// A board that keeps a known solution, and each other square with a given chance.
Board sparse_board(int size, double chance, std::mt19937& random) {
  // The even columns, then the odd ones, is a solution for most sizes; if not, no matter.
  Board board(size);
  std::bernoulli_distribution keep(chance);
  for (int row = 0; row < size; ++row) {
    const int queen = row < size / 2 ? 2 * row + 1 : 2 * (row - size / 2);
    for (int column = 0; column < size; ++column)
      if (column != queen && !keep(random)) board.block(row, column);
  }
  return board;
}

class VectorKernel : public testing::TestWithParam<support::Isa> {
 protected:
  std::unique_ptr<Plan> plan(const Board& board) const {
    return make_vector_plan(board, GetParam());
  }
};

INSTANTIATE_TEST_SUITE_P(Isas, VectorKernel, testing::ValuesIn(support::supported_isas()));

TEST_P(VectorKernel, GivesTheKnownCounts) {
  for (int size = 0; size <= 14; ++size)
    EXPECT_EQ(total(*plan(Board(size))), known_counts(size).all) << size;
}

TEST_P(VectorKernel, AgreesWithTheReferenceUnderConstraints) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 120; ++trial) {
    const int size = 1 + trial % 11;
    const auto line = [&] { return static_cast<int>(random() % size); };
    Board board(size);
    for (int blocks = line(); blocks > 0; --blocks) board.block(line(), line());
    for (int queens = trial % 3; queens > 0; --queens) board.place(line(), line());
    EXPECT_EQ(total(*plan(board)), count_reference(board, {}, {})) << trial;
  }
}

// Units this large fill their stacks many times over.
TEST_P(VectorKernel, LargeUnitsMatchTheirRecount) {
  const auto large = plan(Board(18));
  Count most = 0;
  for (const Unit unit : {Unit{0}, large->units() / 2, large->units() - 1}) {
    const Count subtotal = large->count(unit, {});
    EXPECT_EQ(subtotal, large->recount(unit, {})) << unit;
    most = std::max(most, subtotal);
  }
  EXPECT_GT(most, 10'000);
}

TEST_P(VectorKernel, UsesEveryBitOfALane) {
  // A solution for N = 32: the odd columns, then the even ones in a slightly changed order.
  std::vector<int> solution;
  for (int column = 1; column < 32; column += 2) solution.push_back(column);
  for (const int column : {2, 0, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 4})
    solution.push_back(column);
  Board board(32);
  for (int row = 0; row < 32; ++row)
    if (row % 2 == 0 || row == 31 || row == 17) board.place(row, solution[row]);
  const Count expected = count_reference(board, {}, {});
  EXPECT_GT(expected, 0);
  EXPECT_EQ(total(*plan(board)), expected);
}

TEST_P(VectorKernel, StopsInsideAUnit) {
  const auto huge = plan(Board(32));
  Unit unit = huge->units() / 2;
  while (huge->cost(unit) < 1) ++unit;
  std::stop_source source;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    source.request_stop();
  });
  EXPECT_THROW(huge->count(unit, source.get_token()), Stopped);
  EXPECT_THROW(huge->recount(unit, source.get_token()), Stopped);
  EXPECT_THROW(huge->sample(unit, 0, 1, source.get_token()), Stopped);
}

// What docs/ledger.md says, done the slow way: file each solution under its border's class.
TEST(VectorUnits, SubtotalsAreTheSolutionsOfEachBorderClass) {
  for (int size = 4; size <= 10; ++size) {
    const int last = size - 1;
    std::map<std::array<int, 5>, Count> classes;  // by top, bottom, left, right
    walk_reference(Board(size), {}, {}, [&](Prefix solution) {
      if (std::ssize(solution) < size) return Next::kDeeper;
      std::array<int, 5> least = {size};
      for (int symmetry = 0; symmetry < 8; ++symmetry) {
        std::array<int, 5> key{};
        for (int index = 0; index < size; ++index) {
          int row = symmetry & 1 ? last - index : index;
          int column = symmetry & 2 ? last - solution[index] : solution[index];
          if (symmetry & 4) std::swap(row, column);
          if (row == 0) key[0] = std::abs(2 * column - last), key[1] = column;
          if (row == last) key[2] = column;
          if (column == 0) key[3] = row;
          if (column == last) key[4] = row;
        }
        least = std::min(least, key);
      }
      least[0] = 0;
      ++classes[least];
      return Next::kDeeper;
    });

    std::vector<Count> expected, actual;
    for (const auto& [border, solutions] : classes) expected.push_back(solutions);
    const auto plan = best_plan(Board(size));
    for (Unit unit = 0; unit < plan->units(); ++unit) {
      const Count subtotal = plan->count(unit, {});
      EXPECT_EQ(plan->recount(unit, {}), subtotal);
      if (subtotal > 0) actual.push_back(subtotal);
    }
    EXPECT_EQ(actual, expected) << size;
  }
}

// Ledgers store unit numbers: if this fails, the plan version must change.
TEST(VectorUnits, KeepTheirNumbers) {
  const std::map<int, Unit> units = {{8, 78}, {17, 4319}, {23, 18410}, {24, 539088}, {32, 2662080}};
  for (const auto& [size, expected] : units)
    EXPECT_EQ(best_plan(Board(size))->units(), expected) << size;
}

TEST(VectorUnits, StayWithinTheLimit) {
  EXPECT_LE(best_plan(Board(32).block(5, 5))->units(), kMaxUnits);
  EXPECT_LE(best_plan(Board(32).place(0, 9).place(31, 3))->units(), kMaxUnits);
}

TEST(VectorUnits, InnerRowsSplitABorderWithoutLoss) {
  std::mt19937 random(2);
  for (const int size : {24, 25}) {
    const Board board = sparse_board(size, 0.12, random);
    const auto plan = best_plan(board);
    ASSERT_EQ(plan->units() % size, 0);
    const Count expected = count_reference(board, {}, {});
    EXPECT_GT(expected, 0);
    EXPECT_EQ(total(*plan), expected) << size;
    for (Unit unit = 0; unit < plan->units(); unit += 7) {
      ASSERT_GT(plan->cost(unit), 0);
      ASSERT_EQ(plan->count(unit, {}), plan->recount(unit, {})) << unit;
    }
  }
}

TEST(VectorSample, AveragesToTheSubtotal) {
  std::mt19937 random(3);
  const auto plan = best_plan(sparse_board(22, 0.5, random));
  Unit unit = 0;
  for (Unit other = 0; other < plan->units(); ++other)
    if (plan->cost(other) > plan->cost(unit)) unit = other;
  const auto subtotal = static_cast<double>(plan->count(unit, {}));
  ASSERT_GT(subtotal, 100);

  constexpr int kSamples = 2000;
  double mean = 0;
  for (int seed = 0; seed < kSamples; ++seed)
    mean += plan->sample(unit, seed, 0, {}).count / kSamples;
  EXPECT_NEAR(mean / subtotal, 1, 0.15);
}

}  // namespace
}  // namespace nqueens
