// Both detectors say when a game is over, and who has won.
#include "inarow/detector.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "inarow/detect/fast_board.hpp"
#include "inarow/game/board.hpp"

namespace inarow {
namespace {

using enum Result;
using Cells = std::vector<Cell>;

// Both detectors must give `result` for the last move, and nothing before it.
void expect_game(const Rules& rules, const Cells& moves, Result result, const Cells& line = {}) {
  std::vector<std::unique_ptr<Detector>> detectors;
  detectors.push_back(make_reference_detector(rules));
  for (const nqueens::support::Isa& isa : nqueens::support::supported_isas())
    detectors.push_back(make_fast_detector(rules, std::string(isa.family)));
  for (const auto& detector : detectors) {
    for (std::size_t ply = 0; ply < moves.size(); ++ply)
      ASSERT_EQ(detector->play(moves[ply]), ply + 1 < moves.size() ? kUnfinished : result) << ply;
    EXPECT_EQ(detector->line(), line);
  }
}

// The first player's `stones`, with the other's scattered over rows 10 and 12.
Cells unopposed(const Cells& stones) {
  Cells moves;
  for (int i = 0; const Cell stone : stones) {
    if (i > 0) moves.push_back({10 + i % 2 * 2, i});
    moves.push_back(stone);
    ++i;
  }
  return moves;
}

Cells in_row(int row, std::initializer_list<int> columns) {
  Cells cells;
  for (const int column : columns) cells.push_back({row, column});
  return cells;
}

constexpr Rules kFreestyle = {15, 15, 5}, kExact = {15, 15, 5, Rule::kExact};

TEST(Detector, AWinOnTheLastCellIsAWin) {
  expect_game({}, {{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {2, 1}, {2, 0}, {2, 2}}, kFirst,
              {{0, 0}, {1, 1}, {2, 2}});
}

TEST(Detector, AFullBoardIsADraw) {
  expect_game({}, {{0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 0}, {1, 2}, {2, 1}, {2, 0}, {2, 2}}, kDraw);
}

TEST(Detector, TheStoneJustPlacedCounts) { expect_game({2, 2, 1}, {{1, 0}}, kFirst, {{1, 0}}); }

TEST(Detector, FillingAGapToSixWinsOnlyUnderFreestyle) {
  const Cells moves = unopposed(in_row(0, {0, 1, 2, 4, 5, 3}));
  expect_game(kFreestyle, moves, kFirst, in_row(0, {0, 1, 2, 3, 4, 5}));
  expect_game(kExact, moves, kUnfinished);
}

TEST(Detector, AnExactRunWinsBesideALongerOne) {
  const Cells column = {{0, 3}, {1, 3}, {2, 3}, {3, 3}, {4, 3}};
  Cells stones = in_row(0, {0, 1, 2, 4, 5});
  stones.insert(stones.end(), column.rbegin(), column.rend());
  expect_game(kExact, unopposed(stones), kFirst, column);
}

TEST(Detector, AGapBreaksARun) {
  expect_game({15, 15, 4}, unopposed(in_row(3, {1, 2, 4, 5})), kUnfinished);
  expect_game(kFreestyle, unopposed(in_row(3, {1, 2, 4, 5})), kUnfinished);
}

TEST(Detector, ARunDoesNotWrapIntoTheNextRow) {
  for (const int width : {15, 16, 32}) {
    const int last = width - 1;
    const Rules rules = {width, 15, 4};
    expect_game(rules, unopposed({{0, last - 1}, {0, last}, {1, 0}, {1, 1}}), kUnfinished);
    expect_game(rules, unopposed({{0, last - 1}, {1, last}, {3, 0}, {4, 1}}), kUnfinished);
    expect_game(rules, unopposed({{1, 1}, {2, 0}, {2, last}, {3, last - 1}}), kUnfinished);
  }
}

TEST(Detector, WidthAndHeightAreNotSwapped) {
  expect_game({4, 2, 3}, {{0, 1}, {1, 1}, {0, 2}, {1, 2}, {0, 3}}, kFirst, in_row(0, {1, 2, 3}));
  expect_game({2, 4, 3}, {{0, 1}, {1, 1}, {0, 2}}, kIllegal);
}

TEST(Detector, FindsLinesThatEndOnAnEdge) {
  for (const Cells& line :
       {Cells{{31, 29}, {31, 30}, {31, 31}}, Cells{{29, 31}, {30, 31}, {31, 31}},
        Cells{{29, 0}, {30, 1}, {31, 2}}, Cells{{0, 31}, {1, 30}, {2, 29}}})
    expect_game({32, 32, 3, Rule::kExact}, unopposed(line), kFirst, line);
}

TEST(Detector, FindsALineOfTheGreatestLength) {
  Cells moves, line;
  for (int i = 0; i < kMaxSide; ++i) {
    if (i > 0) moves.push_back({i, i - 1});
    moves.push_back({i, i});
    line.push_back({i, i});
  }
  expect_game({32, 32, 32, Rule::kExact}, moves, kFirst, line);
}

TEST(Detector, AnIllegalMoveChangesNothing) {
  for (const auto& detector : {make_reference_detector({3, 1, 2}), make_fast_detector({3, 1, 2})}) {
    EXPECT_EQ(detector->play({0, 0}), kUnfinished);
    for (const Cell cell : Cells{{0, 0}, {-1, 0}, {0, 3}, {1, 0}})
      EXPECT_EQ(detector->play(cell), kIllegal);
    EXPECT_EQ(detector->play({0, 2}), kUnfinished);
    EXPECT_EQ(detector->play({0, 1}), kFirst);
    detector->reset();
    EXPECT_EQ(detector->line(), Cells());
    EXPECT_EQ(detector->play({0, 1}), kUnfinished);
  }
}

TEST(Detector, RefusesRulesOutOfRange) {
  for (const Rules& rules : {Rules{0, 3, 3}, Rules{3, 33, 3}, Rules{3, 3, 0}, Rules{3, 3, 33}}) {
    EXPECT_THROW(make_reference_detector(rules), std::invalid_argument);
    EXPECT_THROW(make_fast_detector(rules), std::invalid_argument);
  }
}

TEST(Detector, BoardsAgreeOnRandomGames) {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int trial = 0; trial < 400; ++trial) {
    const Rules rules = {up_to(32), up_to(32), up_to(trial % 4 == 0 ? 32 : 7), Rule(up_to(2) - 1)};
    Cells moves;
    for (int i = 0; i < cell_count(rules); ++i) moves.push_back(cell_at(rules, i));
    std::ranges::shuffle(moves, random);
    for (const nqueens::support::Isa& isa : nqueens::support::supported_isas()) {
      ReferenceBoard reference(rules);
      FastBoard fast(rules, isa);
      Result result = kUnfinished;
      for (int ply = 0; result == kUnfinished; ++ply) {
        const int player = ply % (trial % 3 == 0 ? 16 : 2) == 1 ? 1 : 0;  // uneven, for long runs
        result = reference.place(moves[ply], player);
        ASSERT_EQ(fast.place(moves[ply], player), result) << trial << ' ' << isa.kernel;
      }
    }
  }
}

}  // namespace
}  // namespace inarow
