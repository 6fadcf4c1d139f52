// Games that are judged side by side get the verdicts of the reference detector.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "inarow/detector.hpp"
#include "inarow/game/geometry.hpp"
#include "inarow/library/random_games.hpp"
#include "support/simd/isa.hpp"

namespace inarow {
namespace {

Ending judge_plainly(const Rules& rules, std::span<const std::int16_t> moves) {
  const auto detector = make_reference_detector(rules);
  Ending ending;
  for (const std::int16_t move : moves)
    if (move == -1 || ending.result != Result::kUnfinished)
      break;
    else
      ending = {detector->play(cell_at(rules, move)), ending.moves + 1};
  return ending;
}

// Legal moves until the board is full, some of them then spoilt.
std::vector<std::int16_t> random_row(const Rules& rules, std::size_t length,
                                     std::mt19937_64& random) {
  const int cells = cell_count(rules);
  std::vector<std::int16_t> row(cells);
  std::iota(row.begin(), row.end(), 0);
  std::ranges::shuffle(row, random);
  std::vector<int> heights(rules.width);
  if (rules.gravity)
    for (std::int16_t& move : row)
      move = static_cast<std::int16_t>(cells - ++heights[move % rules.width] * rules.width +
                                       move % rules.width);
  if (random() % 8 == 0) std::swap(row.front(), row[random() % cells]);
  row.resize(length, -1);
  const std::array<int, 7> spoilers = {
      -1, -1, static_cast<int>(random() % cells), cells, -2, INT16_MIN, INT16_MAX};
  if (length > 0 && random() % 2 == 0)
    row[random() % length] = static_cast<std::int16_t>(spoilers[random() % spoilers.size()]);
  return row;
}

TEST(JudgeGames, GivesTheVerdictsOfTheReferenceDetector) {
  std::mt19937_64 random(1);
  std::array<int, 5> seen{};
  for (int trial = 0; trial < 300; ++trial) {
    Rules rules = random_rules(random);
    rules.gravity = trial % 3 == 0;
    const std::size_t length =
        trial % 2 == 0 ? cell_count(rules) : random() % (cell_count(rules) + 3);
    std::vector<std::int16_t> moves;
    std::vector<Ending> expected(random() % 70);
    for (Ending& ending : expected) {
      const std::vector<std::int16_t> row = random_row(rules, length, random);
      moves.insert(moves.end(), row.begin(), row.end());
      ending = judge_plainly(rules, row);
      ++seen[static_cast<int>(ending.result)];
    }
    for (const support::Isa& isa : support::supported_isas()) {
      std::vector<Ending> found(expected.size());
      judge_games(rules, moves, found, std::string(isa.family));
      ASSERT_TRUE(found == expected) << isa.kernel << ", trial " << trial;
    }
  }
  EXPECT_GT(std::ranges::min(seen), 200);
}

TEST(JudgeGames, RefusesRowsThatDoNotFit) {
  const std::vector<std::int16_t> moves(7);
  std::vector<Ending> endings(2);
  EXPECT_THROW(judge_games({}, moves, endings), std::invalid_argument);
  EXPECT_THROW(judge_games({}, moves, {}), std::invalid_argument);
  EXPECT_THROW(judge_games({0, 3, 3}, {}, {}), std::invalid_argument);
}

}  // namespace
}  // namespace inarow
