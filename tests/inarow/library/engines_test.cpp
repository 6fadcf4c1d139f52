// The fast engines play the games of the reference engine.
#include "inarow/engines/engines.hpp"

#include <gtest/gtest.h>

#include <random>

#include "harness/records.hpp"
#include "inarow/engines/selfplay.hpp"
#include "inarow/game/policy.hpp"
#include "inarow/library/random_games.hpp"
#include "inarow/records/record.hpp"

namespace inarow {
namespace {

void expect_same_games(const Match& match, std::uint64_t first, std::uint64_t count) {
  GameStore expected(match.rules, count);
  Batch reference(match, first, count, expected.buffers());
  play_reference(match, reference);
  for (const nqueens::support::Isa& isa : nqueens::support::supported_isas()) {
    GameStore found(match.rules, count);
    Batch listed(match, first, count, found.buffers()), counted(match, first, count);
    play_fast(match, isa, listed);
    play_fast(match, isa, counted);
    for (std::uint64_t i = 0; found != expected && i < count; ++i) {
      const Game game = game_of(match.rules, expected.buffers(), i);
      ASSERT_TRUE(game_of(match.rules, found.buffers(), i) == game)
          << isa.kernel << ' ' << format_record(match, first + i, game);
    }
    ASSERT_TRUE(found == expected) << isa.kernel;
    ASSERT_TRUE(std::ranges::equal(counted.endings(), reference.endings())) << isa.kernel;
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

// Enough games that each lane of the row engine starts several, on the boards that it takes.
TEST(Engines, PlayTheSameGamesWhereLanesStartAnew) {
  std::mt19937_64 random(4);
  const auto from = [&](int least, int most) { return least + int(random() % (most - least + 1)); };
  for (int trial = 0; trial < 48; ++trial) {
    const int pair = 1 + trial % 8, least = trial < 4 ? 15 : 1, most = trial < 12 ? 15 : 8;
    const Rules rules = {from(least, most), from(least, most), from(2, trial % 3 == 0 ? most : 5)};
    Match match = {rules, Policy(pair / 3), Policy(pair % 3), random()};
    if (trial % 5 >= 3) match.from = random_position(rules, random);
    expect_same_games(match, random() >> (1 + trial), trial < 12 ? 40 : 100);
  }
}

// Half of the trials are all random, and the others go through the pairs of policies.
void expect_same_games_from_positions(bool gravity) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 300; ++trial) {
    Rules rules = random_rules(random);
    rules.gravity = gravity;
    const int pair = trial % 2 == 0 ? 0 : trial / 2 % 9;
    Match match = {rules, Policy(pair / 3), Policy(pair % 3), random()};
    if (!gravity || random() % 2 == 0) match.from = random_position(rules, random);
    const int games = cell_count(rules) <= 30 ? (gravity ? 600 : 100) : pair == 0 ? 35 : 2;
    expect_same_games(match, random() >> (1 + trial % 63), games);
  }
}

TEST(Engines, PlayTheSameGamesFromAnyPosition) { expect_same_games_from_positions(false); }
TEST(Engines, PlayTheSameGamesUnderGravity) { expect_same_games_from_positions(true); }

// A stamp's time is 0 in one cell of 32,768, and then equals that of the position's stones.
TEST(Engines, AgreeWhereAStampTiesWithThePosition) {
  const std::vector<Cell> from = {{0, 0}, {2, 0}, {0, 1}, {2, 1}};
  for (const Rule rule : {Rule::kFreestyle, Rule::kExact}) {
    int met = 0;
    for (std::uint64_t game = 0; met < 12; ++game) {
      if (Generator{0, game}.word(time_draw(2), 0) % kSecondPlayersBit != 0) continue;
      expect_same_games({.rules = {4, 3, 3, rule}, .from = from}, game, 1);
      expect_same_games({.rules = {4, 3, 2, rule}, .from = {{0, 1}}}, game, 1);
      ++met;
    }
  }
}

TEST(Engines, AgreeAtTheLimits) {
  for (const Rules& rules : {Rules{1, 1, 1}, Rules{32, 1, 2}, Rules{1, 32, 2}, Rules{32, 32, 32},
                             Rules{32, 32, 1, Rule::kExact}, Rules{32, 32, 7, Rule::kExact},
                             Rules{16, 16, 16, Rule::kExact}, Rules{32, 3, 32, Rule::kExact, true},
                             Rules{1, 32, 1, Rule::kExact, true}}) {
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
    const Generator generator = {0, game};
    const bool b_first = comes_before(cells[1], cells[3], generator);
    EXPECT_EQ(moves_before_win({5, 1, 3, Rule::kExact}, {}, cells, 7, generator), b_first ? 2 : 4);
    EXPECT_EQ(moves_before_win({5, 1, 3}, {}, cells, 7, generator), b_first ? 2 : 3);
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
