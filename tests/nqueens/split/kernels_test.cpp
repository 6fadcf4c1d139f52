#include "nqueens/solvers/split/joins/joins.hpp"

#include <gtest/gtest.h>

#include <random>
#include <stdexcept>

#include "harness/each_isa.hpp"

namespace nqueens::split {
namespace {

RowMasks squares(Half columns) {
  RowMasks allowed;
  allowed.fill(columns);
  return allowed;
}

// Some lists, picked at random, of an open sub-lattice of 12 columns. They are numbered from
// `first`.
Lists family(Half rows, ListRange range) {
  std::vector<Half> sets = subsets(12, std::popcount(rows));
  std::ranges::shuffle(sets, std::mt19937(std::popcount(rows)));
  Lists lists;
  generate(Family(rows, squares(0xfff)), sets, range, SIZE_MAX, lists, {});
  return lists;
}

Stream stream_of(Half rows, ListRange range) { return {family(rows, range), squares(0xfff)}; }

// The first family's falling diagonals are moved up by `shift`, and its rising ones by one less.
std::uint32_t matches(const Lists& a, int a_list, const Lists& b, int b_list, int shift) {
  std::uint32_t count = 0;
  for (std::size_t i = a.start(a_list); i < a.start(a_list + 1); ++i) {
    for (std::size_t j = b.start(b_list); j < b.start(b_list + 1); ++j) {
      const Diagonals x = a.placements.diagonals[i], y = b.placements.diagonals[j];
      const Diagonals falling = first_bits(kFirstRising);
      count += !((x & falling) << shift & y & falling) &&
               !(x >> kFirstRising << (shift - 1) & y >> kFirstRising);
    }
  }
  return count;
}

class SplitKernels : public testing::TestWithParam<support::Isa> {
 protected:
  Slices slices_of(Lists lists) const { return slice(GetParam(), lists, {}); }

  Cover cover_of(Half rows, ListRange range, double streamable) const {
    return make_cover(GetParam(), family(rows, range), streamable, {});
  }

  Join join(Alignment alignment) { return {GetParam(), alignment, scratch, stop}; }

  JoinScratch scratch;
  std::stop_token stop;
  Table table;
};

INSTANTIATE_TEST_SUITE_P(EachIsa, SplitKernels, testing::ValuesIn(support::supported_isas()),
                         harness::kernel_name);

TEST_P(SplitKernels, BothJoinsFindEveryPair) {
  constexpr Half kSlicedRows = 0x4a9;
  constexpr ListRange kSliced = {7, 157};
  constexpr Alignment kAlignment = {2, 1};
  const Lists sliced = family(kSlicedRows, kSliced);
  // Streams of every number of groups, and of pairs.
  for (const auto& [rows, lists] : {std::pair<Half, ListRange>{0x293, {3, 38}},
                                    {0xab5, {1, 4}},
                                    {0xbb5, {2, 4}},
                                    {0xf7d, {0, 1}},
                                    {0xfdf, {0, 1}}}) {
    const bool can_be_dense = std::popcount(rows) <= kMaxStreamedQueens;
    table.reshape(kSliced, lists);
    table.clear();
    if (can_be_dense)
      dense_join(stream_of(rows, lists), slices_of(sliced), join(kAlignment), table);

    const Lists streamed = family(rows, lists);
    std::uint64_t weighted = 0;
    for (int row = kSliced.first; row < kSliced.last; ++row) {
      for (int list = lists.first; list < lists.last; ++list) {
        std::uint32_t& cell = table.cells(row)[list - lists.first];
        const std::uint32_t pairs = matches(streamed, list, sliced, row, kAlignment.falling);
        ASSERT_EQ(cell, can_be_dense ? pairs : 0);
        cell = 0xf0000000 + 1000 * row + list;
        weighted += std::uint64_t{cell} * pairs;
      }
    }
    EXPECT_GT(weighted, 0U);
    for (const double weak : {0.0, 0.3, 1.0})
      EXPECT_TRUE(sparse_join(cover_of(rows, lists, 1), cover_of(kSlicedRows, kSliced, weak),
                              join(kAlignment), table) == weighted);
  }
}

// Both covers are the same, so every block ties with one of the other side.
TEST_P(SplitKernels, TheSparseJoinAgreesWithTheDenseOneOnLargeFamiliesEitherWayUp) {
  constexpr Half kRows = 0xa6d, kFlipped = 0xb65;
  constexpr ListRange kLists = {0, 120};
  table.reshape(kLists, kLists);
  table.clear();
  dense_join(stream_of(kRows, kLists), slices_of(family(kRows, kLists)), join({1, 0}), table);
  const Weights ones{std::vector<std::uint32_t>(128, 1), std::vector<std::uint32_t>(128, 1)};
  const Count squared = weighted_dot(GetParam(), ones, table, table);
  EXPECT_TRUE(squared > 0);
  const Cover cover = cover_of(kRows, kLists, 1);
  EXPECT_TRUE(sparse_join(cover, cover, join({1, 0}), table) == squared);
  EXPECT_TRUE(sparse_join(cover_of(kFlipped, kLists, 1), cover, join(Alignment{1, 0}.flipped(11)),
                          table) == squared);
}

// This family is large enough for pools within pools.
TEST_P(SplitKernels, ACoverHoldsEachPlacementOnceInBlocksThatShareMuch) {
  const Lists lists = family(0xe97, {0, 495});
  ASSERT_GT(lists.placements.size(), 1U << 19);
  const Cover cover = make_cover(GetParam(), lists, 1, {});
  std::vector<Code> found, expected(lists.placements.codes.begin(), lists.placements.codes.end());
  std::size_t shared = 0;
  for (std::size_t block = 0; block < cover.blocks.size(); ++block) {
    const Plane& present = cover.blocks[block][kPresent];
    for (int i = 0; i < kBlockBits; ++i)
      if (present.words[i / 64] >> i % 64 & 1) found.push_back(cover.codes[block * kBlockBits + i]);
    for (Diagonals left = cover.summaries[block].shared; left; ++shared)
      ASSERT_EQ(cover.blocks[block][pop_lowest(left)].words, present.words);
  }
  std::ranges::sort(found);
  std::ranges::sort(expected);
  EXPECT_TRUE(found == expected);
  EXPECT_GT(shared, 6 * cover.blocks.size());
  EXPECT_LT(cover.blocks.size() * 350, expected.size());
}

// Families that lie far apart never clash, so every counter and buffer fills as fast as it can.
TEST_P(SplitKernels, NothingOverflowsWhenEveryPairMatches) {
  const std::size_t streamed = family(0xfff, {0, 1}).placements.size();
  const std::size_t sliced = family(0xdb5, {0, 1}).placements.size();
  ASSERT_EQ(streamed, 14200U);
  ASSERT_GE(sliced, 512U);
  table.reshape({0, 1}, {0, 1});
  table.clear();
  dense_join(stream_of(0xdb5, {0, 1}), slices_of(family(0xfff, {0, 1})), join({31, 31}), table);
  EXPECT_EQ(table.cells(0)[0], streamed * sliced);
  table.cells(0)[0] = UINT32_MAX;
  EXPECT_TRUE(sparse_join(cover_of(0xfff, {0, 1}, 1), cover_of(0xdb5, {0, 1}, 0.3), join({31, 31}),
                          table) == Count{UINT32_MAX} * streamed * sliced);
}

// Every pair matches, so a full lane's sum passes 128, 256 and 512 in steps of eight.
TEST_P(SplitKernels, TheDenseJoinIsExactWhereverALaneOverflows) {
  Lists streamed = family(0xdb5, {0, 1});
  const std::size_t sliced = streamed.placements.size();
  const Slices slices = slices_of(streamed);
  table.reshape({0, 1}, {0, 1});
  for (std::uint32_t length = 1; length <= 270; ++length) {
    streamed.starts[1] = streamed.longest = length;
    table.clear();
    dense_join(Stream(streamed, squares(0xfff)), slices, join({31, 31}), table);
    ASSERT_EQ(table.cells(0)[0], length * sliced);
  }
}

TEST_P(SplitKernels, TheDenseJoinRefusesListsThatCouldOverflowACell) {
  const Stream stream = stream_of(0xdb5, {0, 1});
  Slices slices = slices_of(family(0xdb5, {0, 1}));
  ASSERT_EQ(slices.longest_list, stream.longest_list);
  table.reshape({0, 1}, {0, 1});
  table.clear();
  slices.longest_list = UINT32_MAX / stream.longest_list;
  dense_join(stream, slices, join({0, 0}), table);
  ++slices.longest_list;
  EXPECT_THROW(dense_join(stream, slices, join({0, 0}), table), std::overflow_error);
}

TEST_P(SplitKernels, BothJoinsAndTheirCoversNoticeAStop) {
  table.reshape({0, 20}, {0, 35});
  table.clear();
  std::stop_source source;
  source.request_stop();
  stop = source.get_token();
  EXPECT_THROW(
      dense_join(stream_of(0x293, {0, 35}), slices_of(family(0x4a9, {0, 20})), join({2, 1}), table),
      Stopped);
  EXPECT_THROW(
      sparse_join(cover_of(0x293, {0, 35}, 1), cover_of(0x4a9, {0, 20}, 1), join({2, 1}), table),
      Stopped);
  Lists lists = family(0x293, {0, 35});
  EXPECT_THROW(slice(GetParam(), lists, stop), Stopped);
  EXPECT_THROW(make_cover(GetParam(), family(0x293, {0, 35}), 1, stop), Stopped);
}

TEST_P(SplitKernels, ACellPastTheLimitIsAnError) {
  Table sum;
  const Weights weights{.sliced = {4},
                        .streamed = std::vector<std::uint32_t>(Table::kWidthStep, 4)};
  for (Table* each : {&table, &sum}) {
    each->reshape({0, 1}, {0, 20});
    each->clear();
  }
  table.cells(0)[19] = kCellLimit - 1;
  EXPECT_TRUE(weighted_dot(GetParam(), weights, table, table) ==
              Count{4} * (kCellLimit - 1) * (kCellLimit - 1));
  table.cells(0)[19] = kCellLimit;
  EXPECT_THROW(weighted_dot(GetParam(), weights, table, sum), std::overflow_error);
  EXPECT_THROW(weighted_dot(GetParam(), weights, sum, table), std::overflow_error);
  EXPECT_THROW(add_weighted(GetParam(), weights, 1, table, sum), std::overflow_error);
}

}  // namespace
}  // namespace nqueens::split
