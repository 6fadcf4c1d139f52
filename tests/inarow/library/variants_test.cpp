// Caro and renju. In a picture, * is the first player, # the second, and @ the move in question.
#include <gmock/gmock.h>

#include "inarow/records/judge.hpp"

namespace inarow {
namespace {

using Cells = std::vector<Cell>;
using Picture = std::vector<std::string>;

Cells cells_with(char mark, const Picture& picture) {
  Cells cells;
  for (int row = 0; row < std::ssize(picture); ++row)
    for (int column = 0; column < std::ssize(picture[row]); ++column)
      if (picture[row][column] == mark) cells.push_back({row, column});
  return cells;
}

// The picture lies in the top left corner. Stones far below it, never side by side, keep the turns.
Verdict judge_picture(const Picture& picture, Variant variant, int mover = 0, int k = 5) {
  std::array<Cells, 2> stones = {cells_with('*', picture), cells_with('#', picture)};
  const std::size_t turns = std::max(stones[0].size(), stones[1].size()) + 1;
  Cells moves;
  for (int ply = 0; ply < 2 * static_cast<int>(turns) + mover; ++ply) {
    const Cells& own = stones[ply % 2];
    moves.push_back(ply / 2 < std::ssize(own) ? own[ply / 2] : Cell{20 + 5 * (ply % 2), ply});
  }
  moves.push_back(cells_with('@', picture).at(0));
  const Verdict verdict = judge({32, 32, k, Rule::kExact}, moves, variant);
  EXPECT_THAT(verdict.ply, testing::AnyOf(0, moves.size()));
  return verdict;
}

Result caro(const Picture& picture, int mover = 0, int k = 5) {
  return judge_picture(picture, Variant::kCaro, mover, k).result;
}

Picture turned(const Picture& picture) {
  Picture result(picture[0].size());
  for (const std::string& row : picture)
    for (std::size_t i = 0; i < row.size(); ++i) result[row.size() - 1 - i] += row[i];
  return result;
}

// The picture is the whole board.
std::string_view fault_of(const Picture& picture, RenjuUmpire umpire = RenjuUmpire()) {
  ReferenceBoard board(
      {static_cast<int>(picture[0].size()), static_cast<int>(picture.size()), 5, Rule::kExact});
  for (const char mark : {'*', '#', '@'})
    for (const Cell cell : cells_with(mark, picture)) board.place(cell, mark == '#' ? 1 : 0);
  return umpire.fault(board, cells_with('@', picture).at(0));
}

// In all eight orientations.
void expect_fault(std::string_view fault, Picture picture) {
  for (int turn = 0; turn < 8; ++turn) {
    EXPECT_EQ(fault_of(picture), fault) << testing::PrintToString(picture);
    picture = turned(picture);
    if (turn == 3) std::ranges::reverse(picture);
  }
}

// `row` crosses an open three at its @.
Picture across_a_three(const std::string& row) {
  Picture picture(7, std::string(row.size(), '.'));
  picture[3] = row;
  picture[2][row.find('@')] = picture[4][row.find('@')] = '*';
  return picture;
}

TEST(Caro, AFiveWinsUnlessStonesCloseBothEnds) {
  for (const char* row : {".**@**.", "#**@**.", ".****@#", "#.**@**#", "#.@****.#"})
    EXPECT_EQ(caro({row}), Result::kFirst) << row;
  EXPECT_EQ(caro({"#**@**#"}), Result::kUnfinished);
  EXPECT_EQ(caro(turned({"#@****#"})), Result::kUnfinished);
  EXPECT_EQ(caro({"*##@##*"}, 1), Result::kUnfinished);
  EXPECT_EQ(caro({"*##@##."}, 1), Result::kSecond);
}

TEST(Caro, TheEdgeClosesNothing) {
  EXPECT_EQ(caro({"**@**#"}), Result::kFirst);
  EXPECT_EQ(caro({std::string(26, '.') + "#**@**"}), Result::kFirst);
}

TEST(Caro, ASixDoesNotWin) {
  EXPECT_EQ(caro({".***@**."}), Result::kUnfinished);
  EXPECT_EQ(caro({".###@##."}, 1), Result::kUnfinished);
}

TEST(Caro, AClosedFiveDoesNotHideAnOpenOne) {
  const Verdict verdict = judge_picture({"#@****#", ".*", ".*", ".*", ".*"}, Variant::kCaro);
  EXPECT_EQ(verdict.line, (Cells{{0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}}));
}

TEST(Caro, FollowsK) {
  EXPECT_EQ(caro({"#*@*."}, 0, 3), Result::kFirst);
  EXPECT_EQ(caro({"#*@*#"}, 0, 3), Result::kUnfinished);
  const Cells closed_on_the_last_cell = {{0, 1}, {0, 0}, {0, 4}, {0, 3}, {0, 2}};
  EXPECT_EQ(judge({5, 1, 2, Rule::kExact}, closed_on_the_last_cell, Variant::kCaro).result,
            Result::kDraw);
}

TEST(Renju, AForbiddenMoveLoses) {
  const Verdict verdict = judge_picture({".***@**."}, Variant::kRenju);
  EXPECT_EQ(verdict.result, Result::kSecond);
  EXPECT_EQ(verdict.fault, "overline");
  EXPECT_EQ(verdict.line, Cells{});
  EXPECT_EQ(judge_picture(across_a_three("..*@*.."), Variant::kRenju).fault, "double three");
}

TEST(Renju, NothingIsForbiddenToTheSecondPlayer) {
  const Verdict six = judge_picture({".###@##."}, Variant::kRenju, 1);
  EXPECT_EQ(six.result, Result::kSecond);
  EXPECT_EQ(six.line.size(), 6);
  EXPECT_EQ(judge_picture({"#.#@#.#"}, Variant::kRenju, 1).result, Result::kUnfinished);
  EXPECT_EQ(judge_picture({"", "", "..@##", "..#", "..#"}, Variant::kRenju, 1).result,
            Result::kUnfinished);
}

TEST(Renju, AFiveOutranksAFault) {
  for (const std::string row : {"***@**.", "*.*@*.*"}) {
    const Verdict verdict = judge_picture({row, "...*", "...*", "...*", "...*"}, Variant::kRenju);
    EXPECT_EQ(verdict.result, Result::kFirst) << row;
    EXPECT_EQ(verdict.line, (Cells{{0, 3}, {1, 3}, {2, 3}, {3, 3}, {4, 3}}));
  }
}

TEST(Renju, ForbidsOverlinesOfAnyLength) {
  for (const char* row : {"*****@", "***@***", ".********@*******."})
    expect_fault("overline", {row});
}

TEST(Renju, CountsFours) {
  for (const char* row : {"*.*@*.*", "*.@**.*", "**.@*.**", "***.@.***"})
    expect_fault("double four", {row});
  for (const char* row : {".**@*.", "*.**@*.*", "**.*@*.*", "*#*@*.*", "****.@.***"})
    expect_fault("", {row});
  expect_fault("double four", {"@***.", "*....", ".....", "*....", "*...."});
  expect_fault("", {"@***#", "*....", ".....", "*....", "*...."});
}

TEST(Renju, AThreeMustHaveRoomForAnOpenFour) {
  for (const char* row : {"..*@*..", "#.*@*..", ".*@*..", ".*.@*.", ".@.**.", "*..*@*..."})
    expect_fault("double three", across_a_three(row));
  for (const char* row : {"#*@*...", "*@*...", "#.*@*.#", ".*@*.", "*..*@*..*", "*.*.@*..",
                          ".*.@.*.", "..**@*..", "#**@*.."})
    expect_fault("", across_a_three(row));
}

// The three in the row has one fourth stone, two cells to the right of the move.
TEST(Renju, AThreeIsFalseIfItsFourthStoneEndsTheGame) {
  const auto with_column = [](const std::string& column) {
    Picture picture = across_a_three("#.*@*...");
    for (std::size_t row = 0; row < column.size(); ++row) picture[row][5] = column[row];
    return picture;
  };
  expect_fault("double three", with_column("..*.*.."));
  expect_fault("", with_column(".**.*.."));  // a double four
  expect_fault("", with_column(".**.**."));  // a five
  expect_fault("", with_column("***.**."));  // an overline
}

TEST(Renju, FollowsFalseThreesToAnyDepth) {
  // clang-format off
  Picture picture = {"...........",
                     "...........",
                     "...........",
                     "...........",
                     "...*.*.....",
                     "#.*@*......",
                     "...*.**....",
                     ".......*...",
                     "...........",
                     ".........#.",
                     "..........."};
  // clang-format on
  expect_fault("", picture);  // the row's fourth stone, 5,5, would be a double three
  picture[4][6] = '*';        // and here it would not: 4,4 on its diagonal is a double four
  expect_fault("double three", picture);
  EXPECT_THAT([&] { fault_of(picture, RenjuUmpire(2)); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("the limit is 2")));
}

TEST(Renju, AGameThatStopsAfter200MovesIsADraw) {
  // Pairs in the rows and single stones in the columns make no run of three, and no four.
  std::array<Cells, 2> stones;
  for (int i = 0; i < 225; ++i) stones[(i / 15 + i % 15 / 2) % 2].push_back({i / 15, i % 15});
  const auto result = [&](int count, Variant variant) {
    Cells moves;
    for (int ply = 0; ply < count; ++ply) moves.push_back(stones[ply % 2][ply / 2]);
    return judge({15, 15, 5, Rule::kExact}, moves, variant).result;
  };
  EXPECT_EQ(result(199, Variant::kRenju), Result::kUnfinished);
  EXPECT_EQ(result(200, Variant::kRenju), Result::kDraw);
  EXPECT_EQ(result(200, Variant::kCaro), Result::kUnfinished);
}

}  // namespace
}  // namespace inarow
