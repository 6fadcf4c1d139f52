// Rollouts play the games of the reference engine from each position.
#include "inarow/rollouts.hpp"

#include <gmock/gmock.h>

#include "inarow/engines/engines.hpp"
#include "inarow/engines/selfplay.hpp"
#include "inarow/library/random_games.hpp"

namespace inarow {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Rows = std::vector<std::int16_t>;
using Tallies = std::vector<Tally>;

// With the games of this very seed.
Tallies roll_out(Match match, const Rows& rows, std::size_t count, std::uint64_t games,
                 const SelfplayOptions& options = {}) {
  match.seed = ~match.seed;
  Tallies tallies(count, {7, 7, 7});
  EXPECT_EQ(rollouts(match, rows, games, tallies, options), count);
  return tallies;
}

// Random games, each cut after any number of its moves, from none to all.
GameStore cut_games(const Rules& rules, std::size_t count, std::mt19937_64& random) {
  GameStore store(rules, count);
  fill_games({.rules = rules, .seed = random()}, 0, count, store.buffers(), {.threads = 1});
  for (std::size_t i = 0; i < count; ++i) {
    const auto row = std::span(store.moves).subspan(i * cell_count(rules), cell_count(rules));
    std::ranges::fill(row.subspan(random() % (store.lengths[i] + 1)), -1);
  }
  return store;
}

// Straight from the definition, with `play` for the games of an unfinished position.
template <class Play>
Tallies one_by_one(const Match& match, GameStore& cut, std::uint64_t games, const Play& play) {
  Tallies tallies;
  for (std::size_t i = 0; i < cut.lengths.size(); ++i) {
    const Moves moves = moves_of(match.rules, cut.buffers(), i);
    if (moves.back() != -1) {
      tallies.push_back(tally_of(result_of(cut.buffers(), i), games));
      continue;
    }
    const Moves position(moves.begin(), std::ranges::find(moves, -1));
    tallies.push_back(play(starting_from(match, position), i * games));
  }
  return tallies;
}

// Each kernel, since a family's name would give only its best.
void expect_the_reference_games(const Match& match, std::size_t count, std::uint64_t games,
                                std::mt19937_64& random) {
  GameStore cut = cut_games(match.rules, count, random);
  std::vector<Rollout> expected;
  const Tallies tallies = one_by_one(match, cut, games, [&](const Match& own, std::uint64_t first) {
    Tally tally;
    for (std::uint64_t i = 0; i < games; ++i) tally += tally_of(replay(own, first + i).result, 1);
    const auto row = Moves(cut.moves).subspan(first / games * cell_count(match.rules));
    expected.push_back({row.first(own.from.size()), first, first + games});
    return tally;
  });
  ASSERT_TRUE(roll_out(match, cut.moves, count, games, {.threads = 1}) == tallies);
  for (const nqueens::support::Isa& isa : nqueens::support::supported_isas()) {
    std::vector<Rollout> found = expected;
    roll_out_fast(match, isa, found);
    for (const Rollout& rollout : found)
      ASSERT_TRUE(rollout.tally == tallies[rollout.first / games]) << isa.kernel;
  }
}

TEST(Rollouts, PlayTheGamesOfTheReferenceOnEveryKernel) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 288; ++trial) {
    Rules rules = random_rules(random);
    rules.gravity = trial % 2 == 1;
    const int pair = std::max(trial / 2 % 12 - 3, 0);
    const Match match = {rules, Policy(pair / 3), Policy(pair % 3), random()};
    const std::uint64_t budget =
        (pair == 0 ? 6000 : 40'000 / cell_count(rules)) / cell_count(rules);
    const std::uint64_t total = std::clamp<std::uint64_t>(budget, 3, 700);
    const std::uint64_t games =
        1 + random() % std::min<std::uint64_t>(total / 2, trial % 5 * 40 + 2);
    SCOPED_TRACE(trial);
    expect_the_reference_games(match, total / games, games, random);
  }
}

TEST(Rollouts, PlayTheGamesOfTheReferenceOnTheUsualBoards) {
  std::mt19937_64 random(2);
  expect_the_reference_games({kConnectFour}, 30, 100, random);
  expect_the_reference_games({kConnectFour}, 1100, 1, random);
  expect_the_reference_games({{6, 6, 4}, Policy::kGreedy, Policy::kBlock}, 8, 100, random);
  expect_the_reference_games({{6, 6, 4, Rule::kExact}, Policy::kBlock}, 300, 1, random);
  // Here stamps often tie, and picks are often rejected.
  expect_the_reference_games({{32, 32, 5}}, 200, 3, random);
}

TEST(Rollouts, AreTheSameOnAnyThreadsAndAcrossBatches) {
  std::mt19937_64 random(3);
  for (const Match& match :
       {Match{kConnectFour}, Match{{15, 15, 5}}, Match{{9, 9, 5}, Policy::kGreedy},
        Match{{9, 9, 4, Rule::kExact}, Policy::kRandom, Policy::kBlock}}) {
    for (const auto& [count, games] : {std::pair{2500, 3}, std::pair{3, 90'001}}) {
      GameStore cut = cut_games(match.rules, count, random);
      const Tallies expected =
          one_by_one(match, cut, games, [size = games](const Match& own, std::uint64_t first) {
            Batch batch(own, first, size);
            play_fast(own, nqueens::support::choose_isa("auto"), batch);
            Tally tally;
            for (int ending = 0; const std::uint64_t ended : batch.endings())
              tally += tally_of(ending++, cell_count(own.rules), ended);
            return tally;
          });
      for (const int threads : {1, 3})
        EXPECT_TRUE(roll_out(match, cut.moves, count, games, {.threads = threads}) == expected);
    }
  }
}

TEST(Rollouts, TakeTheReferenceEngine) {
  std::mt19937_64 random(4);
  const Rows rows = cut_games(kConnectFour, 20, random).moves;
  EXPECT_TRUE(roll_out({kConnectFour}, rows, 20, 30, {.engine = "reference"}) ==
              roll_out({kConnectFour}, rows, 20, 30));
}

TEST(Rollouts, AFinishedPositionGivesItsResultEachTime) {
  constexpr std::uint64_t kGames = kMaxGames / 3;
  const Rows rows = {0, 3, 1, 4, 2, -1, -1, -1, -1, -1,  //
                     0, 3, 1, 4, 8, 5,  -1, -1, -1, -1,  //
                     2, 6, 7, 1, 0, 5,  8,  4,  3,  -1};
  EXPECT_TRUE(roll_out({}, rows, 3, kGames) ==
              (Tallies{{kGames, 0, 0}, {0, kGames, 0}, {0, 0, kGames}}));
  EXPECT_TRUE(roll_out({}, rows, 3, 0) == Tallies(3));
  EXPECT_TRUE(roll_out({}, {}, 0, 5).empty());
}

TEST(Rollouts, TheFirstIllegalRowIsNamed) {
  const auto expect = [](const Rules& rules, const Rows& bad, const std::string& fault) {
    Rows rows(3000 * bad.size(), -1);
    for (const int row : {1500, 1501, 2999}) std::ranges::copy(bad, &rows[row * bad.size()]);
    EXPECT_THAT([&] { roll_out({rules}, rows, 3000, 1, {.threads = 3}); },
                ThrowsMessage<std::invalid_argument>(
                    HasSubstr("row 1500 of the positions is illegal: " + fault)));
  };
  expect({}, {4, 0, 4}, "move 3, on cell 4, is already taken");
  expect({}, {9}, "move 1, on cell 9, is off the board");
  expect({}, {0, -2}, "move 2, on cell -2, is off the board");
  expect({}, {0, -1, 1}, "a move follows -1");
  expect({}, {0, 3, 1, 4, 2, 5}, "the game ends with move 5, but more follow");
  expect({2, 1, 2}, {0, 1, 0}, "the game ends with move 2");
  expect(kConnectFour, {38, 24}, "move 2, on cell 24, is not the lowest free cell");
}

TEST(Rollouts, RefuseBadSettings) {
  EXPECT_THROW(roll_out({}, {0, 1, 2}, 2, 1), std::invalid_argument);
  EXPECT_THROW(roll_out({}, {0}, 0, 1), std::invalid_argument);
  EXPECT_THROW(roll_out({}, {0, 1}, 2, kMaxGames), std::invalid_argument);
  EXPECT_THROW(roll_out({{0, 3, 3}}, {}, 0, 1), std::invalid_argument);
  EXPECT_THROW(roll_out({.from = {{0, 0}}}, {1}, 1, 1), std::invalid_argument);
  EXPECT_THROW(roll_out({}, {1}, 1, 1, {.on_game = [](const auto&...) {}}), std::invalid_argument);
}

TEST(Rollouts, AStopLeavesTheFirstTalliesWhole) {
  std::stop_source source;
  Tallies tallies(100'000);
  const std::size_t whole =
      rollouts({}, {}, 1000, tallies,
               {.threads = 2, .stop = source.get_token(), .on_progress = [&](std::uint64_t) {
                  source.request_stop();
                }});
  ASSERT_GT(whole, 0);
  ASSERT_LT(whole, tallies.size());
  tallies.resize(whole);
  EXPECT_TRUE(tallies == roll_out({.seed = UINT64_MAX}, {}, whole, 1000));
}

}  // namespace
}  // namespace inarow
