#include "inarow/engines/engines.hpp"

#include <gtest/gtest.h>

#include <random>

#include "inarow/engines/ties.hpp"
#include "inarow/library/random_games.hpp"
#include "inarow/policies/policy.hpp"
#include "inarow/records/record.hpp"

namespace inarow {
namespace {

void expect_same_games(const Match& match, std::uint64_t first, std::uint64_t count) {
  Batch expected(match.rules, first, count, true);
  play_reference(match, expected);
  for (const nqueens::support::Isa& isa : nqueens::support::supported_isas()) {
    Batch listed(match.rules, first, count, true), counted(match.rules, first, count, false);
    play_fast(match, isa, listed);
    play_fast(match, isa, counted);
    ASSERT_EQ(listed.games.size(), count);
    for (std::uint64_t i = 0; i < count; ++i)
      ASSERT_TRUE(listed.games[i] == expected.games[i])
          << isa.kernel << ' ' << format_record(match, first + i, expected.games[i]);
    ASSERT_EQ(counted.endings, expected.endings) << isa.kernel;
  }
}

TEST(Engines, PlayTheSameRandomGames) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 250; ++trial)
    expect_same_games({.rules = random_rules(random), .seed = random()}, random() >> trial % 64,
                      70);
}

TEST(Engines, PlayTheSameGamesUnderEveryPolicy) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 320; ++trial) {
    const Rules rules = random_rules(random);
    const int pair = 1 + trial % 8;
    expect_same_games({rules, Policy(pair / 3), Policy(pair % 3), random()}, random() >> trial % 64,
                      cell_count(rules) > 100 ? 2 : 40);
  }
}

TEST(Engines, AgreeAtTheLimits) {
  for (const Rules& rules : {Rules{1, 1, 1}, Rules{32, 1, 2}, Rules{1, 32, 2}, Rules{32, 32, 32},
                             Rules{32, 32, 1, Rule::kExact}, Rules{32, 32, 7, Rule::kExact}}) {
    expect_same_games({.rules = rules, .seed = UINT64_MAX}, UINT64_MAX - 39, 40);
    expect_same_games({rules, Policy::kBlock, Policy::kGreedy, UINT64_MAX}, UINT64_MAX, 1);
  }
}

// On this board, some cell shares the winning stamp in about one game of 60.
TEST(Engines, AgreeWhereStampsTie) {
  for (const Rule rule : {Rule::kFreestyle, Rule::kExact})
    expect_same_games({{32, 32, 4, rule}}, 0, 800);
}

TEST(Engines, ATieCanUndoAnExactLine) {
  // Of ABCD, A and C come first. B makes a run of three, unless D has come before it.
  const std::vector<StampedCell> cells = {{1, 0}, {7, 1}, {2, 2}, {7, 3}, {kSecondPlayersBit, 4}};
  std::array<int, 2> seen{};
  for (std::uint64_t game = 0; game < 100; ++game) {
    const Dice dice = {0, game};
    const bool b_first = comes_before(cells[1], cells[3], dice);
    EXPECT_EQ(moves_before_win({5, 1, 3, Rule::kExact}, cells, 7, dice), b_first ? 2 : 4);
    EXPECT_EQ(moves_before_win({5, 1, 3}, cells, 7, dice), b_first ? 2 : 3);
    ++seen[b_first];
  }
  EXPECT_GT(std::min(seen[0], seen[1]), 30);
}

ReferenceBoard board_of(int k, const std::vector<std::string>& rows) {
  const Rules rules = {static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), k};
  ReferenceBoard board(rules);
  for (int i = 0; i < cell_count(rules); ++i) {
    const Cell cell = cell_at(rules, i);
    const char stone = rows[cell.row][cell.column];
    if (stone != '.') board.place(cell, stone == '*' ? 0 : 1);
  }
  return board;
}

TEST(Policies, OnlyGreedyLooksForItsOwnWin) {
  const ReferenceBoard board = board_of(3, {"##.", "...", "**."});
  EXPECT_EQ(forced_move(board, 0, Policy::kRandom), std::nullopt);
  EXPECT_EQ(forced_move(board, 0, Policy::kBlock), (Cell{0, 2}));
  EXPECT_EQ(forced_move(board, 0, Policy::kGreedy), (Cell{2, 2}));
}

TEST(Policies, TakeRowsThenColumnsThenDiagonals) {
  const auto block = [](const std::vector<std::string>& rows) {
    return forced_move(board_of(3, rows), 0, Policy::kBlock);
  };
  EXPECT_EQ(block({"....", "#...", "#...", "..##"}), (Cell{3, 1}));
  EXPECT_EQ(block({"#...", "#..#", "...#"}), (Cell{2, 0}));
  EXPECT_EQ(block({".......", ".#....#", "..#...#"}), (Cell{0, 6}));
  EXPECT_EQ(block({"...#...", ".#..#..", "#......"}), (Cell{2, 5}));
}

}  // namespace
}  // namespace inarow
