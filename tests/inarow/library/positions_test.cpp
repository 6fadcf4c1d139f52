// Gravity, starting positions, and games in buffers.
#include <gmock/gmock.h>

#include <cmath>

#include "inarow/engines/enumerate.hpp"
#include "inarow/engines/selfplay.hpp"
#include "inarow/game/board.hpp"
#include "inarow/library/random_games.hpp"

namespace inarow {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Cells = std::vector<Cell>;

double share(Weight part, Weight whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

void expect_first_and_draws(const SelfplayResult& result, const Outcomes& odds) {
  for (const auto& [count, weight] :
       {std::pair{result.first_wins, odds.first}, std::pair{result.draws, odds.draw}}) {
    const double p = share(weight, odds.total());
    EXPECT_NEAR(share(count, result.games), p,
                4.5 * std::sqrt(p * (1 - p) * share(1, result.games)));
  }
}

// The figures are those of 50 million games of bench/baselines/plain_connect_four.cpp.
TEST(Gravity, RandomConnectFourHasItsKnownOdds) {
  const SelfplayResult result = selfplay({kConnectFour}, 2'000'000);
  EXPECT_NEAR(share(result.first_wins, result.games), 0.5556, 0.0015);
  EXPECT_NEAR(share(result.draws, result.games), 0.00257, 0.00015);
  EXPECT_NEAR(share(result.moves, result.games), 21.31, 0.03);
}

TEST(Gravity, EveryPairOfPoliciesHasItsExactOdds) {
  const Rules rules = {3, 3, 3, Rule::kFreestyle, true};
  for (int pair = 0; pair < 9; ++pair) {
    const Match match = {rules, Policy(pair / 3), Policy(pair % 3)};
    expect_first_and_draws(selfplay(match, 100'000), exact_odds(rules, match.first, match.second));
  }
}

// Every game, one by one.
void walk(const ReferenceBoard& board, int player, double chance, Outcomes& games,
          double& first_wins) {
  const Cells moves = legal_moves(board);
  chance /= static_cast<double>(moves.size());
  for (const Cell cell : moves) {
    ReferenceBoard next = board;
    const Result result = next.place(cell, player);
    if (result == Result::kUnfinished) walk(next, 1 - player, chance, games, first_wins);
    if (result != Result::kUnfinished) ++games[result];
    if (result == Result::kFirst) first_wins += chance;
  }
}

TEST(Positions, EnumerateAndSelfplayAgreeWithAWalkOverEveryGame) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 40;) {
    const Rules rules = {2 + static_cast<int>(random() % 5), 4, 3 + trial % 2, Rule(random() % 2),
                         random() % 2 == 0};
    const Cells from = random_position(rules, random);
    if (cell_count(rules) - from.size() > 7) continue;
    ++trial;
    Outcomes games;
    double first_wins = 0;
    walk(board_after(rules, from), static_cast<int>(from.size() % 2), 1, games, first_wins);
    const Enumeration found = enumerate(ReferenceBoard(rules), from);
    EXPECT_TRUE(found.games == games) << trial;
    EXPECT_NEAR(share(found.odds.first, found.odds.total()), first_wins, 1e-12);
    expect_first_and_draws(selfplay({.rules = rules, .from = from}, 20'000), found.odds);
  }
}

TEST(Positions, TheOddsOfAWideBoardDoNotOverflow) {
  const Rules rules = {8, 2, 3, Rule::kFreestyle, true};
  expect_first_and_draws(selfplay({rules}, 1'000'000), enumerate(ReferenceBoard(rules)).odds);
}

TEST(Positions, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_position({}, " (0, 1); 2 ,2\t[1,1]\n"), (Cells{{0, 1}, {2, 2}, {1, 1}}));
  EXPECT_EQ(parse_position(kConnectFour, "3 3 5,0"), (Cells{{5, 3}, {4, 3}, {5, 0}}));
  EXPECT_EQ(parse_position({}, ""), Cells());
}

TEST(Positions, ABadMoveIsNamed) {
  const auto expect = [](const Rules& rules, std::string_view text, const std::string& message) {
    EXPECT_THAT([&] { parse_position(rules, text); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(message)));
  };
  expect({}, "0,0 0,0", "move 2 of the position, at 0,0, is illegal: already taken");
  expect({}, "0,3", "off the board");
  expect({}, "0,0 1", "move 2 of the position must be ROW,COLUMN");
  expect({}, "0,0 1,0 0,1 1,1 0,2 2,2", "move 5 of the position, at 0,2, wins");
  expect({2, 1, 2}, "0,0 0,1", "fills the board");
  expect(kConnectFour, "5,0 3,0", "not the lowest");
  expect(kConnectFour, "0 0 0 0 0 0 0", "move 7 of the position is illegal: column 0 is full");
  EXPECT_THROW(selfplay({.from = {{0, 0}, {0, 0}}}, 1), std::invalid_argument);
  EXPECT_THROW(replay({.from = {{-1, 0}}}, 1), std::invalid_argument);
}

TEST(Positions, AStringOfColumnsIsToldTheFormThatIsWanted) {
  for (const std::string_view text : {"003", "00", "4453", "3 45", "7", "3,3,4"})
    EXPECT_THAT([&] { parse_position(kConnectFour, text); },
                ThrowsMessage<std::invalid_argument>(testing::AllOf(
                    HasSubstr("a column from 0 to 6"), HasSubstr("spaces between the moves"))));
  EXPECT_THAT([] { parse_position({7, 6, 4}, "4453"); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("needs gravity")));
  EXPECT_EQ(parse_position({12, 6, 4, Rule::kFreestyle, true}, "10 0"), (Cells{{5, 10}, {5, 0}}));
}

TEST(Positions, TheirMovesCountInTheLengthsOnly) {
  const SelfplayResult result = selfplay({.rules = {3, 1, 3}, .from = {{0, 0}}}, 10);
  EXPECT_EQ(result.lengths.at(3), 10);
  EXPECT_EQ(result.moves, 20);
}

TEST(ByMove, PlaysAsManyGamesAfterEachMove) {
  Match match = {.seed = 3, .from = {{0, 0}, {1, 0}, {0, 1}, {1, 1}}};
  const auto [total, moves] = selfplay_by_move(match, 1000, {});
  ASSERT_EQ(moves.size(), 5);
  EXPECT_EQ(total.games, 5000);
  EXPECT_EQ(moves[0].cell, (Cell{0, 2}));
  EXPECT_EQ(moves[0].result.first_wins, 1000);
  EXPECT_EQ(moves[0].result.lengths.at(5), 1000);
  match.from.push_back(moves[3].cell);
  EXPECT_EQ(moves[3].result.lengths, selfplay(match, 1000).lengths);
  EXPECT_EQ(selfplay_by_move({.rules = {2, 1, 2}, .from = {{0, 0}}}, 7, {}).total.draws, 7);
}

TEST(FillGames, ListsAnyRangeOfGamesOnAnyThreads) {
  for (const Match& match :
       {Match{{15, 15, 5}}, Match{kConnectFour}, Match{{9, 9, 5}, Policy::kGreedy}}) {
    constexpr std::uint64_t kFirst = 1'000'003, kGames = 15'000;
    GameStore one(match.rules, kGames), three = one;
    std::uint64_t next = kFirst;
    fill_games(match, kFirst, kGames, one.buffers(), {.threads = 1});
    fill_games(match, kFirst, kGames, three.buffers(),
               {.threads = 3, .on_game = [&](std::uint64_t number, const Game&) {
                  next += number == next ? 1 : 0;
                }});
    EXPECT_TRUE(one == three);
    EXPECT_EQ(next, kFirst + kGames);
    for (std::uint64_t i = 0; i < kGames; i += 499) {
      EXPECT_TRUE(game_of(match.rules, one.buffers(), i) == replay(match, kFirst + i));
      const auto row =
          std::span(one.moves).subspan(i * cell_count(match.rules), cell_count(match.rules));
      EXPECT_EQ(std::ranges::count(row, -1), std::ssize(row) - one.lengths[i]);
    }
  }
}

TEST(FillGames, RefusesWhatDoesNotFit) {
  GameStore store({}, 2);
  EXPECT_THROW(fill_games({}, 0, 3, store.buffers()), std::invalid_argument);
  EXPECT_THROW(fill_games({{4, 4, 4}}, 0, 2, store.buffers()), std::invalid_argument);
  EXPECT_THROW(fill_games({}, UINT64_MAX, 2, store.buffers()), std::invalid_argument);
  EXPECT_EQ(fill_games({}, UINT64_MAX - 1, 2, store.buffers()).games, 2);
}

}  // namespace
}  // namespace inarow
