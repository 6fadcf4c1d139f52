// The join finds every pair, and no counter overflows unnoticed.
#include "nqueens/solvers/split/kernels/join.hpp"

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
  Slices slices_of(Lists lists) const { return slice(GetParam(), lists, 1000, {}); }

  Join join(Alignment alignment) { return {GetParam(), alignment, scratch, stop}; }

  JoinScratch scratch;
  std::stop_token stop;
  Table table;
};

INSTANTIATE_TEST_SUITE_P(EachIsa, SplitKernels, testing::ValuesIn(support::supported_isas()),
                         harness::kernel_name);

TEST_P(SplitKernels, TheJoinFindsEveryPair) {
  constexpr ListRange kSliced = {7, 157};
  constexpr Alignment kAlignment = {2, 1};
  const Lists sliced = family(0x4a9, kSliced);
  // Streams of every number of groups.
  for (const auto& [rows, lists] :
       {std::pair<Half, ListRange>{0x293, {3, 38}}, {0xab5, {1, 4}}, {0xbb5, {2, 4}}}) {
    table.reshape(kSliced, lists);
    table.clear();
    run_join(stream_of(rows, lists), slices_of(sliced), join(kAlignment), table);

    const Lists streamed = family(rows, lists);
    std::uint64_t all_pairs = 0;
    for (int row = kSliced.first; row < kSliced.last; ++row) {
      for (int list = lists.first; list < lists.last; ++list) {
        const std::uint32_t pairs = matches(streamed, list, sliced, row, kAlignment.falling);
        ASSERT_EQ(table.cells(row)[list - lists.first], pairs);
        all_pairs += pairs;
      }
    }
    EXPECT_GT(all_pairs, 0U);
  }
}

// Families that lie far apart never clash, so every counter and buffer fills as fast as it can.
TEST_P(SplitKernels, NothingOverflowsWhenEveryPairMatches) {
  // A list far longer than any of eight queens, of the same placements again and again.
  Lists sliced = family(0xdb5, {0, 1});
  const std::size_t streamed = sliced.placements.size();
  ASSERT_GE(streamed, 512U);
  Buffer<Diagonals>& placements = sliced.placements.diagonals;
  placements.resize(sliced.starts[1] = sliced.longest = 14200);
  for (std::size_t i = streamed; i < placements.size(); ++i)
    placements[i] = placements[i - streamed];
  table.reshape({0, 1}, {0, 1});
  table.clear();
  run_join(stream_of(0xdb5, {0, 1}), slices_of(sliced), join({31, 31}), table);
  EXPECT_EQ(table.cells(0)[0], streamed * 14200);
}

// Every pair matches, so a full lane's sum passes 128, 256 and 512 in steps of eight.
TEST_P(SplitKernels, TheJoinerIsExactWhereverALaneOverflows) {
  Lists streamed = family(0xdb5, {0, 1});
  const std::size_t sliced = streamed.placements.size();
  const Slices slices = slices_of(streamed);
  table.reshape({0, 1}, {0, 1});
  for (std::uint32_t length = 1; length <= 270; ++length) {
    streamed.starts[1] = streamed.longest = length;
    table.clear();
    run_join(Stream(streamed, squares(0xfff)), slices, join({31, 31}), table);
    ASSERT_EQ(table.cells(0)[0], length * sliced);
  }
}

TEST_P(SplitKernels, TheJoinerRefusesListsThatCouldOverflowACell) {
  const Stream stream = stream_of(0xdb5, {0, 1});
  Slices slices = slices_of(family(0xdb5, {0, 1}));
  ASSERT_EQ(slices.longest_list, stream.longest_list);
  table.reshape({0, 1}, {0, 1});
  table.clear();
  slices.longest_list = UINT32_MAX / stream.longest_list;
  run_join(stream, slices, join({0, 0}), table);
  ++slices.longest_list;
  EXPECT_THROW(run_join(stream, slices, join({0, 0}), table), std::overflow_error);
}

TEST_P(SplitKernels, TheJoinAndItsSlicingNoticeAStop) {
  table.reshape({0, 20}, {0, 35});
  table.clear();
  std::stop_source source;
  source.request_stop();
  stop = source.get_token();
  EXPECT_THROW(
      run_join(stream_of(0x293, {0, 35}), slices_of(family(0x4a9, {0, 20})), join({2, 1}), table),
      Stopped);
  Lists lists = family(0x293, {0, 35});
  EXPECT_THROW(slice(GetParam(), lists, 1000, stop), Stopped);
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
}

}  // namespace
}  // namespace nqueens::split
