// Self-play gives the known odds, on any threads.
#include "inarow/selfplay.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "inarow/engines/enumerate.hpp"
#include "inarow/engines/statistics.hpp"
#include "inarow/game/board.hpp"

namespace inarow {
namespace {

double ratio(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

void expect_odds(const SelfplayResult& result, const Outcomes& odds) {
  for (const auto& [count, share] :
       {std::pair{result.first_wins, odds.first}, std::pair{result.second_wins, odds.second},
        std::pair{result.draws, odds.draw}}) {
    const double p = ratio(share, odds.total());
    EXPECT_NEAR(ratio(count, result.games), p, 4 * std::sqrt(p * (1 - p) * ratio(1, result.games)));
  }
}

TEST(Selfplay, ReproducesTheExactOddsOfEveryPairOfPolicies) {
  for (int pair = 0; pair < 9; ++pair) {
    const Match match = {{}, Policy(pair / 3), Policy(pair % 3)};
    expect_odds(selfplay(match, 200'000), exact_odds({}, match.first, match.second));
  }
}

TEST(Selfplay, ReproducesTheEnumeratedOdds) {
  for (const Rules& rules : {Rules{4, 3, 3}, Rules{5, 2, 3, Rule::kExact}, Rules{1, 9, 2}})
    expect_odds(selfplay({rules}, 1'000'000), enumerate(ReferenceBoard(rules)).odds);
}

// The figures of gomokugen (freestyle) and RBG (exact).
TEST(Selfplay, MatchesOtherProgramsOnGomoku) {
  const SelfplayResult freestyle = selfplay({{15, 15, 5}}, 200'000);
  EXPECT_NEAR(ratio(freestyle.first_wins, freestyle.games), 0.5101, 0.004);
  EXPECT_NEAR(ratio(freestyle.moves, freestyle.games), 109.06, 0.2);
  const SelfplayResult exact = selfplay({{15, 15, 5, Rule::kExact}}, 200'000);
  EXPECT_NEAR(ratio(exact.moves, exact.games), 112.6, 0.3);
}

TEST(Selfplay, ThreadsChangeNothing) {
  for (const auto& [policy, games] :
       {std::pair{Policy::kRandom, 50'001}, {Policy::kGreedy, 2'001}}) {
    const Match match = {{32, 32, 4}, policy};
    const SelfplayResult alone = selfplay(match, games, {.threads = 1});
    EXPECT_EQ(std::reduce(alone.lengths.begin(), alone.lengths.end()), games);
    const SelfplayResult together = selfplay(match, games, {.threads = 5});
    EXPECT_EQ(together.threads, 5);
    EXPECT_EQ(together.lengths, alone.lengths);
  }
}

TEST(Selfplay, NoTwoWorkersPlayTheSameGame) {
  const Match match = {.rules = {15, 15, 5}, .seed = 3};
  std::vector<Game> games;
  const auto keep = [&](std::uint64_t number, const Game& game) {
    EXPECT_EQ(number, games.size());
    EXPECT_TRUE(game == replay(match, number));
    EXPECT_TRUE(std::ranges::find(games, game) == games.end());
    games.push_back(game);
  };
  selfplay(match, 700, {.threads = 4, .on_game = keep});
  EXPECT_EQ(games.size(), 700);
  EXPECT_FALSE(replay({.rules = match.rules, .seed = 4}, 0) == games[0]);
}

TEST(Selfplay, AStopLeavesTheFirstGames) {
  const Match match = {{7, 6, 4}, Policy::kBlock};
  std::stop_source source;
  const auto stop = [&](std::uint64_t) { source.request_stop(); };
  const SelfplayResult stopped =
      selfplay(match, kMaxGames, {.threads = 3, .stop = source.get_token(), .on_progress = stop});
  EXPECT_GT(stopped.games, 0);
  EXPECT_EQ(stopped.lengths, selfplay(match, stopped.games).lengths);
}

TEST(Selfplay, RefusesBadSettings) {
  EXPECT_THROW(selfplay({{0, 3, 3}}, 1), std::invalid_argument);
  EXPECT_THROW(replay({{3, 3, 33}}, 1), std::invalid_argument);
  EXPECT_THROW(selfplay({}, kMaxGames + 1), std::invalid_argument);
  EXPECT_THROW(selfplay({}, 1, {.engine = "quick"}), std::invalid_argument);
  EXPECT_THROW(selfplay({}, 1, {.isa = "mmx"}), std::invalid_argument);
  EXPECT_EQ(selfplay({}, 0).games, 0);
}

TEST(Enumerate, AgreesWithAWalkOverEveryGame) {
  for (const Rules& rules : {Rules{1, 1, 1}, Rules{2, 2, 3}, Rules{4, 2, 2, Rule::kExact},
                             Rules{8, 1, 2, Rule::kExact}, Rules{2, 4, 3}})
    EXPECT_TRUE(enumerate(ReferenceBoard(rules)).odds ==
                exact_odds(rules, Policy::kRandom, Policy::kRandom));
}

TEST(Statistics, GivesWilsonsInterval) {
  EXPECT_NEAR(share_of(50, 100).low, 0.40383, 1e-5);
  EXPECT_NEAR(share_of(50, 100).high, 0.59617, 1e-5);
  EXPECT_EQ(share_of(0, 10).low, 0);
  EXPECT_NEAR(share_of(0, 10).high, 0.27753, 1e-5);
  EXPECT_DOUBLE_EQ(round_outwards(share_of(0, 1000), 2).high, 0.01);
}

TEST(Statistics, ADrawScoresAHalf) {
  SelfplayResult result;
  result.games = 100;
  result.first_wins = 50;
  result.draws = 50;
  EXPECT_EQ(score_of(result, 0).value, 0.75);
  EXPECT_EQ(score_of(result, 1).value, 0.25);
  EXPECT_NEAR(score_of(result, 0).high, (0.59617 + 1) / 2, 1e-5);
  EXPECT_NEAR(score_of(result, 1).low, 0.40383 / 2, 1e-5);
}

TEST(Statistics, BinsCoverEveryGame) {
  const std::vector<Bin> bins = histogram({0, 1, 2, 0, 4, 8, 0}, 2);
  ASSERT_EQ(bins.size(), 2);
  EXPECT_EQ(std::tie(bins[0].shortest, bins[0].longest, bins[0].games), std::tuple(1, 3, 3));
  EXPECT_EQ(std::tie(bins[1].shortest, bins[1].longest, bins[1].games), std::tuple(4, 5, 12));
  EXPECT_TRUE(histogram({0, 0}, 2).empty());
}

TEST(Selfplay, RefusesARuleOrPolicyThatItDoesNotKnow) {
  const auto unknown = [](auto last) {
    return std::bit_cast<decltype(last)>(static_cast<int>(last) + 1);
  };
  for (const Match& match : {Match{.rules = {.rule = unknown(Rule::kExact)}},
                             Match{.second = unknown(Policy::kGreedy)}}) {
    EXPECT_THROW(selfplay(match, 1), std::invalid_argument);
    EXPECT_THROW(replay(match, 0), std::invalid_argument);
  }
}

}  // namespace
}  // namespace inarow
