// Which solver `auto` takes for a board.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "harness/process.hpp"
#include "nqueens/core/board.hpp"
#include "nqueens/core/tree_size.hpp"
#include "nqueens/operations/solvers.hpp"
#include "nqueens/solvers/tightest/tightest.hpp"
#include "nqueens/solvers/vector/vector.hpp"

namespace nqueens {
namespace {

// Blocks so many of each ten squares.
Board thinned(int size, int tenths) {
  Board board(size);
  for (int row = 0; row < size; ++row)
    for (int column = 0; column < size; ++column)
      if ((7 * row + 3 * column) % 10 < tenths) board.block(row, column);
  return board;
}

// Each of its two outer rows and columns on every side has a queen.
Board with_filled_rings() {
  Board board(25);
  for (const auto [row, column] : std::vector<Square>{
           {0, 14}, {1, 5}, {6, 24}, {12, 23}, {19, 1}, {21, 0}, {23, 20}, {24, 12}})
    board.place(row, column);
  return board;
}

std::string_view choice(const Board& board) { return choose_solver("auto", board).name; }

TEST(Auto, TakesSplitWhileTheBoardIsMostlyOpen) {
  EXPECT_EQ(choice(Board(20)), "split");
  EXPECT_EQ(choice(Board(20).place(0, 3).place(4, 12)), "split");
  EXPECT_EQ(choice(with_black_rows(Board(21), 0x1997c2)), "split");
  EXPECT_EQ(choice(thinned(20, 2)), "split");
  EXPECT_EQ(choice(thinned(17, 3)), "vector");
  EXPECT_EQ(choice(thinned(20, 8)), "tightest");
}

TEST(Auto, TakesVectorIfTheOuterRingsAreFilled) {
  EXPECT_EQ(choice(with_filled_rings()), "vector");
  EXPECT_EQ(count(with_filled_rings()).count, Count{232761});
}

// Every machine must get these, or the shards of one count could choose different solvers.
TEST(Auto, EstimatesTheSameCostsEverywhere) {
  const auto [units, nodes] = estimate_vector_work(with_filled_rings());
  EXPECT_EQ(to_string(units), "625");
  EXPECT_EQ(to_string(nodes), "45542765");
  EXPECT_EQ(to_string(estimate_tightest_nodes(with_filled_rings())), "2181720");
}

TEST(Auto, YieldsToTheSolverOfALedger) {
  const harness::Scratch scratch;
  const std::string command =
      "nqueens count 16 --place 0,3 --place 15,8 --place 5,0 --place 9,15 --json";
  const std::string ledger = " --ledger " + scratch.path("q");
  const auto report = [](const std::string& line) {
    return nlohmann::json::parse(harness::output_of(line));
  };
  const nlohmann::json fresh = report(command);
  ASSERT_EQ(fresh["solver"], "vector");
  report(command + ledger + " --solver tightest --shard 0/2");
  const nlohmann::json resumed = report(command + ledger);
  EXPECT_EQ(resumed["solver"], "tightest");
  EXPECT_EQ(resumed.at("count"), fresh.at("count"));
}

TEST(TreeSize, IsExactIfAllNodesOfALevelAreAlike) {
  const auto expand = [](int depth, std::vector<int>& live) {
    if (depth < 9) live.insert(live.end(), 3, depth + 1);
    return 4;
  };
  EXPECT_EQ(to_string(estimate_nodes(std::vector{0}, 1, expand)), "118096");  // 4 (3^10 - 1) / 2
}

}  // namespace
}  // namespace nqueens
