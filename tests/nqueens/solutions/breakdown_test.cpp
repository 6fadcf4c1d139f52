// Counts by symmetry, by column and by depth.
#include "nqueens/operations/breakdown.hpp"

#include <gmock/gmock.h>

#include "nqueens/known.hpp"
#include "nqueens/solutions/boards.hpp"
#include "nqueens/solutions/symmetry.hpp"

namespace nqueens {
namespace {

using testing::ElementsAre;

std::vector<std::uint64_t> parts(const CountInParts& result) {
  return {result.parts.begin(), result.parts.end()};
}

TEST(Symmetry, GivesTheKnownCounts) {
  for (int size = 1; size <= 21; ++size) {
    const KnownCounts known = known_counts(size);
    const SymmetricCounts found = count_symmetric(size, {.threads = 1 + size % 3});
    EXPECT_EQ(narrow(found.half_turn), narrow(*known.half_turn)) << size;
    EXPECT_EQ(narrow(found.quarter_turn), narrow(*known.quarter_turn)) << size;
    EXPECT_TRUE(count_unique(size, *known.all, found) == known.unique) << size;
  }
  EXPECT_TRUE(count_unique(0, 1, count_symmetric(0)) == 1);
}

TEST(Symmetry, ExposesAWrongTotal) { EXPECT_FALSE(count_unique(8, 94, count_symmetric(8))); }

TEST(Symmetry, RefusesALargeBoard) { EXPECT_THROW(count_symmetric(33), std::invalid_argument); }

TEST(ByColumn, GivesThePublishedValues) {
  EXPECT_THAT(parts(count_by_column(Board(8))), ElementsAre(4, 8, 16, 18, 18, 16, 8, 4));
  EXPECT_THAT(parts(count_by_column(Board(11))),
              ElementsAre(96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96));
}

TEST(Profile, GivesThePublishedValues) {
  EXPECT_THAT(parts(count_profile(Board(8), {.solver = "reference"})),
              ElementsAre(1, 8, 42, 140, 344, 568, 550, 312, 92));
  EXPECT_THAT(parts(count_profile(Board(12))),
              ElementsAre(1, 12, 110, 756, 4080, 16852, 52856, 120104, 195270, 222720, 160964,
                          68264, 14200));
}

TEST(Breakdown, AgreesWithTheReference) {
  std::vector<Board> boards = {Board(0), Board(1), Board(2), Board(11), Board(11).block(9, 3)};
  for (unsigned seed = 0; seed < 40; ++seed) boards.push_back(random_board(seed, 1, 10));
  for (const Board& board : boards) {
    const Solutions solutions = plain_solutions(board);
    std::vector<std::uint64_t> by_column(board.size());
    for (const auto& solution : solutions)
      if (!solution.empty()) ++by_column[solution[0]];

    const CountInParts columns = count_by_column(board), profile = count_profile(board);
    EXPECT_EQ(parts(columns), by_column) << board;
    EXPECT_EQ(parts(profile), parts(count_profile(board, {.solver = "reference"}))) << board;
    EXPECT_EQ(narrow(columns.total.count.value()), solutions.size());
    EXPECT_EQ(narrow(profile.total.count.value()), solutions.size());
  }
}

TEST(Breakdown, GivesNothingWholeAfterAStop) {
  for (const auto count_parts : {count_by_column, count_profile}) {
    std::stop_source source;
    const auto stop = [&source](const Progress&) { source.request_stop(); };
    const CountInParts result =
        count_parts(Board(14), {.stop = source.get_token(), .on_progress = stop});
    EXPECT_FALSE(result.total.count);
    EXPECT_TRUE(result.parts.empty());
    EXPECT_THROW(count_symmetric(32, {.stop = source.get_token()}), Stopped);
  }
}

}  // namespace
}  // namespace nqueens
