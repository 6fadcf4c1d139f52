// Every solver gives the known counts, and those that go row by row agree.
#include "nqueens/operations/solvers.hpp"

#include <gmock/gmock.h>

#include <future>
#include <random>

#include "nqueens/core/decimal.hpp"
#include "nqueens/known.hpp"
#include "nqueens/operations/total.hpp"
#include "nqueens/solvers/rows/rows.hpp"

namespace nqueens {
namespace {

Board with_random_blocks(int size, int blocked, std::mt19937& random) {
  Board board(size);
  for (int i = 0; i < blocked; ++i) {
    const int row = static_cast<int>(random() % size);
    board.block(row, static_cast<int>(random() % size));
  }
  return board;
}

TEST(Solvers, AllGiveTheKnownCounts) {
  for (const Solver& solver : solvers())
    for (int size = 0; size <= 11; ++size)
      EXPECT_EQ(
          count(Board(size), {.solver = std::string(solver.name), .plan = solver.plan_version})
              .count,
          known_counts(size).all)
          << solver.name << " at " << size;
}

TEST(Bitmask, AgreesWithTheReferenceUnderConstraints) {
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const int size = 1 + round % 12;
    const Board board = with_random_blocks(size, size * size / 3, random);
    EXPECT_EQ(count(board, {.solver = "bitmask"}).count, count_reference(board, {}, {})) << round;
  }
}

TEST(Bitmask, HalvesOnlyABoardThatIsItsOwnMirror) {
  // With the middle square alone in the first row, the halving starts in the second.
  const Board centred = Board(13).place(0, 6), lopsided = Board(centred).block(5, 0);
  EXPECT_GT(make_bitmask_plan(lopsided, {})->units(), make_bitmask_plan(centred, {})->units());
  for (const Board& board : {centred, lopsided})
    EXPECT_EQ(count(board, {.solver = "bitmask"}).count, count_reference(board, {}, {}));
}

TEST(Bitmask, CountsOnTheLargestBoard) {
  // Odd columns, then even ones, is a solution for N = 64. Twelve of its queens are left out.
  Board board(64);
  for (int row = 0; row < 64; ++row)
    if (row % 5 != 4) board.place(row, row < 32 ? 2 * row + 1 : 2 * (row - 32));
  const Count expected = count_reference(board, {}, {});
  EXPECT_GE(expected, 1U);
  EXPECT_EQ(count(board, {.solver = "bitmask"}).count, expected);
  EXPECT_EQ(count(board, {.solver = "reference"}).count, expected);
}

TEST(Bitmask, HasUnitsForManyCoresAtEverySize) {
  for (const int size : {15, 20, 26, 32}) {
    const Unit units = make_bitmask_plan(Board(size), {})->units();
    EXPECT_GE(units, 64U * 256) << size;
    EXPECT_LE(units, kMaxUnits) << size;
  }
}

TEST(Bitmask, SamplesAreUnbiased) {
  const auto plan = make_bitmask_plan(Board(17), {});
  double sampled = 0;
  constexpr Unit kStep = 101;
  for (Unit unit = 0; unit < plan->units(); unit += kStep)
    sampled += kStep * plan->sample(unit, unit, 0, {}).count;
  EXPECT_NEAR(sampled / static_cast<double>(*known_counts(17).all), 1, 0.15);
}

TEST(Reference, WalksInOrderAndEndsOnRequest) {
  std::vector<std::vector<int>> found;
  walk_reference(Board(6), {}, {}, [&](Prefix node) {
    if (node.size() == 6) found.emplace_back(node.begin(), node.end());
    return found.size() == 2 ? Next::kEnd : Next::kDeeper;
  });
  EXPECT_EQ(found, (std::vector<std::vector<int>>{{1, 3, 5, 0, 2, 4}, {2, 5, 1, 4, 0, 3}}));
}

TEST(Count, TwoAtOnceDoNotDisturbEachOther) {
  auto other = std::async(std::launch::async, [] { return count(Board(13), {.threads = 3}); });
  EXPECT_EQ(count(Board(12), {.threads = 64}).count, 14200U);
  EXPECT_EQ(other.get().count, 73712U);
}

TEST(Count, AStoppedOneHasNoCount) {
  std::stop_source stop;
  const CountResult result = count(
      Board(14),
      {.solver = "bitmask", .stop = stop.get_token(), .on_progress = [&](const Progress& progress) {
         if (progress.fraction > 0.1) stop.request_stop();
       }});
  EXPECT_EQ(result.count, std::nullopt);
  EXPECT_GT(result.partial_count, 0U);
  EXPECT_LT(result.partial_count, 365596U);
}

TEST(Count, ProgressRisesToOne) {
  std::vector<double> fractions;
  count(Board(12),
        {.on_progress = [&](const Progress& now) { fractions.push_back(now.fraction); }});
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  ASSERT_GT(std::ranges::count_if(fractions, [](double done) { return 0 < done && done < 1; }), 1);
  EXPECT_EQ(fractions.back(), 1);
}

TEST(Count, RefusesBadOptions) {
  EXPECT_THROW(count(Board(33)), std::invalid_argument);
  EXPECT_THROW(count(Board(8), {.solver = "quick"}), std::invalid_argument);
  EXPECT_THROW(count(Board(8), {.isa = "mmx"}), std::invalid_argument);
  EXPECT_THROW(count(Board(8), {.threads = -1}), std::invalid_argument);
  EXPECT_THAT(
      [] { count(Board(20), {.memory = 1000}); },
      testing::ThrowsMessage<support::TooLittleMemory>(testing::Not(testing::HasSubstr("--"))));
}

bool columns_agree(const KnownCounts& known) {
  return known.all.value() + known.half_turn.value() + 2 * known.quarter_turn.value() ==
         8 * known.unique.value();
}

// Up to here each column is published on its own.
TEST(Known, TheColumnsAgreeWithEachOther) {
  for (int size = 2; size <= 27; ++size) EXPECT_TRUE(columns_agree(known_counts(size))) << size;
}

// Here `unique` is derived, so its agreement says nothing of the other columns.
TEST(Known, TheLargestSizesHaveThePublishedFigures) {
  using Figures = std::tuple<std::optional<Count>, std::optional<Count>, std::optional<Count>>;
  const auto figures = [](int size) {
    const KnownCounts known = known_counts(size);
    return Figures(known.all, known.half_turn, known.quarter_turn);
  };
  EXPECT_EQ(figures(28), Figures(read_count("2564269152506723832"), 1250901440, 32896));
  EXPECT_EQ(figures(29), Figures(read_count("28898919943828158328"), 3600075088, 43776));
  EXPECT_EQ(figures(30), Figures(std::nullopt, 14589438024, 0));
  EXPECT_EQ(figures(31), Figures(std::nullopt, 43266334696, 0));
  EXPECT_EQ(figures(32), Figures(std::nullopt, 181254386312, 406784));
  for (const int size : {28, 29}) EXPECT_TRUE(columns_agree(known_counts(size))) << size;
  EXPECT_EQ(known_counts(-1).half_turn, std::nullopt);
  EXPECT_EQ(known_counts(33).half_turn, std::nullopt);
}

TEST(Verdict, UsesTheStrongestCheckThatIsPublished) {
  EXPECT_EQ(judge_total(Board(8), 92).verdict, Verdict::kMatch);
  EXPECT_EQ(judge_total(Board(8), 100).verdict, Verdict::kMismatch);
  EXPECT_EQ(judge_total(Board(8).block(0, 0), 92).verdict, Verdict::kUnchecked);
  EXPECT_EQ(judge_total(Board(30), Count{1} << 68).verdict, Verdict::kPassesWeakChecks);
  EXPECT_EQ(judge_total(Board(30), (Count{1} << 68) + 4).verdict, Verdict::kFailsModulo8);
  for (const Count total : {Count{0}, Count{1} << 67, Count{1} << 70})
    EXPECT_EQ(judge_total(Board(30), total).verdict, Verdict::kOffTrend);
}

TEST(Verdict, BoundsEveryBoard) {
  EXPECT_EQ(judge_total(Board(8).block(0, 0), 93).verdict, Verdict::kTooLarge);
  EXPECT_EQ(judge_total(Board(8), 93, /*complete=*/false).verdict, Verdict::kTooLarge);
  EXPECT_EQ(judge_total(Board(30), 0, /*complete=*/false).verdict, Verdict::kUnchecked);
  EXPECT_EQ(most_solutions(Board(31).block(0, 0)), plausible_totals(31).most);
  EXPECT_EQ(to_string(most_solutions(Board(33).block(32, 0))),
            "8683317618811886495518194401280000000");  // 33!
  EXPECT_EQ(most_solutions(Board(64).block(0, 0)), ~Count{0});
  std::mt19937 random(2);
  for (int size = 1; size <= 40; ++size) {
    const Board board = with_random_blocks(size % 9 + 1, size, random);
    EXPECT_LE(count_reference(board, {}, {}), most_solutions(board));
  }
}

// The published ratios rise by about 0.39 a size, and were 11.27 at N = 29.
TEST(Verdict, TheBandLiesAroundTheTrend) {
  auto projected = static_cast<double>(*known_counts(29).all);
  for (int size = 30; size <= 32; ++size) {
    projected *= 11.27 + 0.39 * (size - 29);
    EXPECT_NEAR(static_cast<double>(plausible_totals(size).least) / projected, 0.5, 0.01);
    EXPECT_NEAR(static_cast<double>(plausible_totals(size).most) / projected, 2, 0.04);
  }
}

TEST(Decimal, ReadsAll128BitsAndNoMore) {
  EXPECT_EQ(read_count(to_string(~Count{0})), ~Count{0});
  for (const char* text : {"340282366920938463463374607431768211456", "", "-1", "1x", " 1"})
    EXPECT_EQ(read_count(text), std::nullopt) << text;
}

}  // namespace
}  // namespace nqueens
