// The formula for one solution, and the check of a placement.
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "nqueens/core/board.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens {
namespace {

std::optional<Clash> first_clash_by_pairs(const std::vector<int>& columns) {
  for (int lower = 0; lower < std::ssize(columns); ++lower)
    for (int upper = 0; upper < lower; ++upper) {
      const int across = std::abs(columns[lower] - columns[upper]);
      if (across == 0 || across == lower - upper) return Clash{upper, lower};
    }
  return std::nullopt;
}

TEST(Construct, SolvesEverySizeButTwoAndThree) {
  for (int size = 0; size <= 300; ++size) {
    const auto columns = construct_solution(size);
    ASSERT_EQ(columns.has_value(), size != 2 && size != 3) << size;
    if (!columns) continue;
    EXPECT_EQ(std::ssize(*columns), size);
    EXPECT_TRUE(is_solution(*columns)) << size;
    EXPECT_FALSE(first_clash_by_pairs(*columns)) << size;
  }
  EXPECT_THROW(construct_solution(-1), std::invalid_argument);
}

TEST(Construct, SolvesLargeSizesOfEveryRemainder) {
  for (int size = 999'995; size <= 1'000'000; ++size) {
    const std::vector<int> columns = construct_solution(size).value();
    EXPECT_EQ(std::ssize(columns), size);
    EXPECT_TRUE(is_solution(columns)) << size;
  }
}

TEST(Clash, IsTheFirstThatComparingPairsFinds) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const int size = 4 + static_cast<int>(random() % 30);
    std::vector<int> columns = *construct_solution(size);
    const auto any = [&] { return static_cast<int>(random() % size); };
    const int row = any(), other = any();
    if (trial % 2)
      columns[row] = other;
    else
      std::swap(columns[row], columns[other]);
    ASSERT_EQ(first_clash(columns), first_clash_by_pairs(columns)) << trial;
  }
}

TEST(IsSolution, RejectsQueensOffTheBoard) {
  EXPECT_FALSE(is_solution(std::vector{2, 4, 1, 3}));
  EXPECT_FALSE(is_solution(std::vector{0, 2, -1, 1}));
  EXPECT_TRUE(is_solution(std::vector{1, 3, 0, 2}));
}

}  // namespace
}  // namespace nqueens
