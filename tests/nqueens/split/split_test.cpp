// The solver `split` agrees with the known counts and its own recount, however it is tuned.
#include "nqueens/solvers/split/split.hpp"

#include <gtest/gtest.h>
#include <malloc.h>

#include <algorithm>
#include <mutex>
#include <random>

#include "harness/each_isa.hpp"
#include "nqueens/core/board.hpp"
#include "nqueens/known.hpp"
#include "nqueens/operations/verify.hpp"
#include "nqueens/run/runner.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/solvers/split/counting/tuning.hpp"

namespace nqueens::split {
namespace {

std::uint64_t total(const Plan& plan) {
  Count sum = 0;
  for (Unit unit = 0; unit < plan.units(); ++unit) sum += plan.count(unit, {});
  return static_cast<std::uint64_t>(sum);
}

class Split : public testing::TestWithParam<support::Isa> {};

INSTANTIATE_TEST_SUITE_P(EachIsa, Split, testing::ValuesIn(support::supported_isas()),
                         harness::kernel_name);

TEST_P(Split, GivesTheKnownCounts) {
  for (int n = 0; n <= 16; ++n) {
    EXPECT_TRUE(total(*make_split_plan<1>(Board(n), GetParam())) == known_counts(n).all) << n;
    EXPECT_TRUE(total(*make_split_plan<2>(Board(n), GetParam())) == known_counts(n).all) << n;
  }
}

TEST_P(Split, CountsSingleRowSets) {
  struct RowSet {
    int n;
    std::uint64_t rows, solutions;
  };
  for (const RowSet set : {RowSet{12, 0xa4d, 46}, RowSet{13, 0x11ad, 74}, RowSet{16, 0x187b, 836},
                           RowSet{20, 0x7a079, 496624}, RowSet{21, 0x1997c2, 1873520}})
    EXPECT_EQ(total(*make_split_plan(with_black_rows(Board(set.n), set.rows), GetParam())),
              set.solutions);
}

TEST_P(Split, EachUnitMatchesItsRecount) {
  for (const Board& board : {Board(12), Board(13), Board(14), Board(12).place(2, 5).block(7, 1)}) {
    const auto plan = make_split_plan(board, GetParam());
    for (Unit unit = 0; unit < plan->units(); ++unit)
      ASSERT_TRUE(plan->count(unit, {}) == plan->recount(unit, {})) << board.size() << ' ' << unit;
  }
}

// Blocking most squares makes large boards quick, and reaches every size of family.
TEST_P(Split, MatchesBacktrackingOnLargeThinBoards) {
  std::mt19937_64 random(7);
  for (int n = 17; n <= 32; ++n) {
    // A known solution keeps the count above zero.
    const std::vector<int> queens = *construct_solution(n);
    std::uint64_t black_rows = 0;
    Board board(n);
    for (int row = 0; row < n; ++row) {
      if ((row + queens[row]) % 2 == 0) black_rows |= bit(row);
      for (int column = 0; column < n; ++column)
        if (column != queens[row] && random() % n >= 7) board.block(row, column);
    }
    board = with_black_rows(board, black_rows);
    const auto expected = static_cast<std::uint64_t>(*count(board, {.solver = "tightest"}).count);
    ASSERT_GT(expected, 0U);
    for (const Filling filling : {Filling::kJoin, Filling::kSearch})
      EXPECT_EQ(total(*make_plan(board, GetParam(), {.heavy = filling, .light = filling})),
                expected)
          << n;
  }
}

// Small limits force the stripes, tiles, tasks and evictions that only large boards meet
// otherwise. Several threads share them.
TEST_P(Split, GivesTheSameInSmallPieces) {
  for (const Board& board : {Board(15), Board(16), Board(17), Board(14).block(3, 4)}) {
    const auto plan = make_split_plan(board, GetParam());
    std::vector<Unit> units;
    for (Unit unit = 0; unit < plan->units(); unit += plan->units() / 20) units.push_back(unit);
    for (const int cache : {0, 100'000}) {
      const auto in_pieces = make_plan(board, GetParam(),
                                       {.stripe_cells = 500,
                                        .sliced_placements = 300,
                                        .stream_placements = 100,
                                        .task_seconds = 0});
      in_pieces->fit_memory(0, 1);
      in_pieces->fit_memory(in_pieces->memory().with_threads(3) + cache, 3);
      std::vector<Record> records;
      run_units(*in_pieces, 3, each_of(units), [&](const Record& one) { records.push_back(one); },
                {});
      ASSERT_EQ(records.size(), units.size());
      for (const Record& record : records)
        ASSERT_TRUE(record.subtotal == plan->count(record.unit, {})) << record.unit;
    }
  }
}

TEST_P(Split, GivesTheSameByJoinsAndSearchesFoldedOrOnItsOtherRoute) {
  for (const Board& board : {Board(12), Board(13), Board(14), Board(11).block(2, 5)}) {
    const auto plan = make_split_plan(board, GetParam());
    for (const auto& [heavy, light] : {std::pair(Filling::kJoin, Filling::kJoin),
                                       {Filling::kSearch, Filling::kJoin},
                                       {Filling::kSearch, Filling::kSearch}}) {
      for (const bool replays : {false, true}) {
        const auto tuned = make_plan(board, GetParam(),
                                     {.stripe_cells = 300,
                                      .stream_placements = 20,
                                      .heavy = heavy,
                                      .light = light,
                                      .fold_from = 0,
                                      .halve_from = 0,
                                      .mirror_from = 0});
        if (replays) tuned->change_route();
        for (Unit unit = 0; unit < plan->units(); ++unit)
          ASSERT_TRUE(tuned->count(unit, {}) == plan->count(unit, {})) << unit;
      }
    }
  }
}

TEST_P(Split, TheSearchAloneGivesTheKnownCountsWithTilesOrWithout) {
  for (int n = 0; n <= 15; ++n)
    for (const double tiles_below : {0.0, HUGE_VAL}) {
      const Tuning searches{.heavy = Filling::kSearch,
                            .light = Filling::kSearch,
                            .tiles_below = tiles_below,
                            .mirror_from = 0};
      for (const int version : {1, 2})
        EXPECT_TRUE(total(*make_plan(Board(n), GetParam(), searches, version)) ==
                    known_counts(n).all)
            << n;
    }
}

TEST_P(Split, SpotChecksAgreeAndMeetSolutions) {
  for (const Board& board : {Board(16), Board(17), Board(15).place(2, 5)}) {
    for (const int version : {1, 2}) {
      const auto plan = make_plan(board, GetParam(),
                                  {.stripe_cells = 900,
                                   .sliced_placements = 900,
                                   .heavy = Filling::kSearch,
                                   .fold_from = 0,
                                   .halve_from = 0,
                                   .mirror_from = 0,
                                   .spot_nodes = 20'000},
                                  version);
      int with_solutions = 0;
      for (Unit unit = 0; unit < plan->units(); unit += plan->units() / 100) {
        const SpotCheck check = plan->spot_check(unit, unit, {});
        ASSERT_TRUE(check.fast == check.plain) << board.size() << ' ' << unit;
        with_solutions += check.plain > 0;
      }
      EXPECT_GT(with_solutions, 30) << board.size();
    }
  }
}

// The others take too long for a test, and `verify --large` counts them.
TEST(SplitPlan, GivesTheQuickPinnedUnits) {
  int counted = 0;
  for (const PinnedUnits& pinned : pinned_units()) {
    const auto plan = make_plan(Board(pinned.size), support::choose_isa("auto"), {}, pinned.plan);
    for (const auto& [unit, subtotal] : pinned.units) {
      if (plan->cost(unit) > 0.2) continue;
      EXPECT_TRUE(plan->count(unit, {}) == subtotal) << pinned.size << ' ' << unit;
      ++counted;
    }
  }
  EXPECT_GE(counted, 15);
}

TEST(SplitPlan, ARecountTellsHowFarItIs) {
  const auto plan = make_split_plan(Board(22), support::choose_isa("auto"));
  std::mutex mutex;
  double told = 0;
  const auto advance = [&](double share) {
    const std::scoped_lock lock(mutex);
    told += share;
  };
  EXPECT_TRUE(plan->recount_with_progress(5000, advance, {}).count == plan->count(5000, {}));
  EXPECT_NEAR(told, 1, 0.25);
}

// From here on families have many blocks, and tables fold.
TEST(SplitPlan, LargerUnitsMatchTheirRecount) {
  for (const int n : {18, 19, 20, 21}) {
    const auto plan = make_split_plan(Board(n), support::choose_isa("auto"));
    for (Unit unit = 100; unit < plan->units(); unit += plan->units() / 4)
      EXPECT_TRUE(plan->count(unit, {}) == plan->recount(unit, {})) << n << ' ' << unit;
  }
}

TEST(SplitPlan, SamplesAverageToTheSubtotal) {
  for (const int n : {15, 16}) {
    const auto plan = make_plan(Board(n), support::choose_isa("auto"),
                                {.stripe_cells = 2000,
                                 .heavy = Filling::kSearch,
                                 .fold_from = 0,
                                 .halve_from = 0,
                                 .mirror_from = 0});
    const Unit unit = plan->units() / 3;
    const auto exact = static_cast<double>(plan->count(unit, {}));
    ASSERT_GT(exact, 0);
    // There is time for one line, or for some legs.
    for (const double seconds : {1e-15, plan->cost(unit) / 4}) {
      constexpr int kDraws = 8000;
      double sum = 0;
      for (int seed = 0; seed < kDraws; ++seed) sum += plan->sample(unit, seed, seconds, {}).count;
      EXPECT_NEAR(sum / kDraws, exact, 0.08 * exact) << n << ' ' << seconds;
    }
  }
}

// With its tiles in the cache, only the kernels are left to notice a stop.
TEST(SplitPlan, AStopUnwindsAUnitAndSpoilsNoOther) {
  const auto plan = make_split_plan(Board(18), support::choose_isa("auto"));
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(plan->count(300, source.get_token()), Stopped);
  const Count subtotal = plan->count(300, {});
  EXPECT_THROW(plan->count(300, source.get_token()), Stopped);
  EXPECT_THROW(plan->recount(300, source.get_token()), Stopped);
  EXPECT_TRUE(subtotal > 0 && plan->count(300, {}) == subtotal &&
              plan->recount(300, {}) == subtotal);
}

TEST(SplitPlan, ShrinksItsCacheToFitTheMemory) {
  const auto heap = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  if (heap() == 0) GTEST_SKIP() << "a sanitizer keeps the heap";
  std::uint64_t least = 0;
  const auto growth = [&](std::size_t more) {
    const auto plan = make_split_plan(Board(20), support::choose_isa("auto"));
    plan->fit_memory(0, 1);
    least = plan->memory().per_thread;
    plan->fit_memory(plan->memory().with_threads(1) + more, 1);
    const std::size_t before = heap();
    std::vector<Unit> units;
    for (Unit unit = 0; unit < plan->units(); unit += 20) units.push_back(unit);
    run_units(*plan, 1, each_of(units), [](const Record&) {}, {});
    return heap() - before;
  };
  constexpr std::size_t kMore = 2 << 20;
  const std::size_t tight = growth(kMore);
  EXPECT_LT(tight, least + kMore);
  EXPECT_GT(growth(1 << 30), least + kMore);
}

TEST(SplitBudget, KeepsToTheLimitsThatThePagesName) {
  const auto need = [](int n, std::uint64_t limit, int threads) {
    return Budget(n, 1'500'000, {}, limit, threads).memory.with_threads(threads);
  };
  constexpr std::uint64_t kGiB = 1 << 30;
  EXPECT_LE(need(30, UINT64_MAX, 192), 8 * kGiB);
  EXPECT_LE(need(28, UINT64_MAX, 2), 2 * kGiB);
  for (int n = 0; n <= 32; ++n)
    for (const int threads : {1, 7, 192})
      for (std::uint64_t limit = need(n, 0, threads); limit < 99 * kGiB; limit += limit / 3)
        ASSERT_LE(need(n, limit, threads), limit) << n << ' ' << threads;
}

}  // namespace
}  // namespace nqueens::split
