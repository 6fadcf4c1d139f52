// Solutions are listed in order, by any solver and on any threads.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "nqueens/solutions/boards.hpp"

namespace nqueens {
namespace {

// The least of a solution's eight images, by building them all.
std::vector<int> least_image(std::vector<int> columns) {
  const int size = static_cast<int>(columns.size());
  std::vector<int> least = columns;
  for (int turns = 0; turns < 4; ++turns) {
    std::vector<int> turned(size);
    for (int row = 0; row < size; ++row) turned[columns[row]] = size - 1 - row;
    columns = turned;
    least = std::min({least, columns, std::vector<int>(columns.rbegin(), columns.rend())});
  }
  return least;
}

Solutions listed(const Board& board, const ListOptions& options, std::size_t limit = SIZE_MAX) {
  Solutions solutions;
  const auto visit = [&](std::span<const int> columns) {
    solutions.emplace_back(columns.begin(), columns.end());
    return solutions.size() < limit;
  };
  const bool is_whole = for_each_solution(board, visit, options);
  EXPECT_EQ(is_whole, solutions.size() < limit);
  return solutions;
}

class List : public testing::TestWithParam<std::string> {};

TEST_P(List, GivesOpenBoardsInLexicographicOrder) {
  for (int size = 0; size <= 10; ++size) {
    const Solutions solutions = listed(Board(size), {.solver = GetParam()});
    EXPECT_TRUE(std::ranges::is_sorted(solutions));
    EXPECT_EQ(solutions, plain_solutions(Board(size))) << size;
  }
}

TEST_P(List, HonoursConstraints) {
  std::vector<Board> boards = {planted_board(1, 16, 40), planted_board(2, 64, 100, 48)};
  for (unsigned seed = 0; seed < 60; ++seed) boards.push_back(random_board(seed, 1, 10));
  for (const Board& board : boards)
    ASSERT_EQ(listed(board, {.solver = GetParam()}), plain_solutions(board)) << board;
}

TEST_P(List, KeepsTheFirstOfEachClass) {
  for (int size = 0; size <= 10; ++size) {
    std::set<std::vector<int>> firsts;
    for (const auto& solution : plain_solutions(Board(size))) firsts.insert(least_image(solution));
    EXPECT_EQ(listed(Board(size), {.solver = GetParam(), .unique = true}),
              Solutions(firsts.begin(), firsts.end()));
  }
}

TEST_P(List, EndsWhenTheVisitorSaysSo) {
  const Solutions first = listed(Board(16), {.solver = GetParam(), .threads = 4}, 3);
  ASSERT_EQ(first.size(), 3);
  EXPECT_EQ(first[0], (std::vector{0, 2, 4, 1, 12, 8, 13, 11, 14, 5, 15, 6, 3, 10, 7, 9}));
}

TEST_P(List, EndsOnAStop) {
  std::stop_source source;
  int visits = 0;
  const auto visit = [&](std::span<const int>) { return ++visits, source.request_stop(), true; };
  EXPECT_FALSE(
      for_each_solution(Board(18), visit, {.solver = GetParam(), .stop = source.get_token()}));
  EXPECT_EQ(visits, 1);
}

TEST_P(List, PassesOnWhatTheVisitorThrows) {
  const auto visit = [](std::span<const int>) -> bool { throw std::out_of_range("full"); };
  EXPECT_THROW(for_each_solution(Board(16), visit, {.solver = GetParam(), .threads = 4}),
               std::out_of_range);
}

INSTANTIATE_TEST_SUITE_P(All, List, testing::Values("auto", "reference", "bitmask", "tightest"),
                         [](const auto& test) { return test.param; });

// Enough solutions for many batches, and for more than one gathering holds.
TEST(ListOrder, IsTheSameForAnySolverAndThreads) {
  const Board board = Board(14).place(1, 3).block(0, 0);
  const Solutions expected = plain_solutions(board);
  ASSERT_GT(expected.size(), 10'000);
  for (const char* solver : {"bitmask", "tightest"})
    for (const int threads : {1, 2, 7})
      EXPECT_TRUE(listed(board, {.solver = solver, .threads = threads}) == expected)
          << solver << " on " << threads;
}

TEST(ListOrder, HoldsOnABoardThatIsTightOnlyAtTheBottom) {
  Board board(48);
  const std::vector<int> planted = *construct_solution(48);
  for (int row = 16; row < 48; ++row) board.place(row, planted[row]);
  const Solutions solutions = listed(board, {});
  EXPECT_EQ(solutions.size(), narrow(*count(board).count));
  EXPECT_TRUE(std::ranges::is_sorted(solutions));
  EXPECT_EQ(std::ranges::count(solutions, planted), 1);
}

TEST(ListProgress, RisesToOne) {
  std::vector<double> shares;
  listed(Board(12), {.on_progress = [&](double share) { shares.push_back(share); }});
  ASSERT_GT(shares.size(), 1);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
}

TEST(ListOptions, AreRefusedIfSenseless) {
  EXPECT_THROW(listed(Board(8).block(0, 0), {.unique = true}), std::invalid_argument);
  EXPECT_THROW(listed(Board(8), {.solver = "split"}), std::invalid_argument);
  EXPECT_THROW(listed(Board(8), {.threads = -1}), std::invalid_argument);
}

}  // namespace
}  // namespace nqueens
