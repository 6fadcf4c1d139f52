// N = 30 to 32 have no published count to catch a slip in the units of `split`, and an audit takes
// them on trust. So this holds every row set and every weight to docs/ledger.md.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "nqueens/solvers/split/counting/column_sets.hpp"

namespace nqueens::split {
namespace {

using Set = std::uint64_t;

#ifdef NDEBUG
constexpr int kLargestSize = 32;
#else
constexpr int kLargestSize = 26;
#endif

// The halves of one parity, by the definitions and with none of the solver's code.
struct Halves {
  Halves(int n, int parity, Ranking ranking)
      : size((n + 1 - parity) / 2), all(bit(size) - 1), by_members(size + 1) {
    for (Set half = 0; half <= all; ++half) {
      Set mirror = 0, line_set = 0, least = half;
      for (int i = 0; i < size; ++i) {
        mirror |= (half >> i & 1) << (size - 1 - i);
        line_set |= (half >> i & 1) << (2 * i + parity);
      }
      for (const Set start : {half, mirror}) {
        for (int turn = 0; turn < size; ++turn) {
          const Set image = (start >> turn | start << (size - turn)) & all;
          least = std::min({least, image, n % 2 == 0 ? image ^ all : image});
        }
      }
      mirrors.push_back(mirror);
      lines.push_back(line_set);
      const Set rank = ranking == Ranking::kRising ? least : all - least;
      keys.push_back(n % 2 == 0 || parity == 0 ? rank : 0);
      by_members[std::popcount(half)].push_back(half);
    }
  }

  int size;
  Set all;
  std::vector<Set> mirrors, lines, keys;
  std::vector<std::vector<Set>> by_members;
};

// Sums of it differ for any two different collections, but for a chance of about 2^-64.
constexpr std::uint64_t fingerprint(Set rows, Set key) {
  std::uint64_t x = (key << 32 | rows) + 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

class SplitProof : public testing::TestWithParam<std::tuple<int, int>> {
 protected:
  // The row sets that flips of the board make of one. On an even board they swap the colours too.
  std::array<Set, 4> images(Set rows) const {
    const Set e = half_of(rows, 0), o = half_of(rows, 1), all = first_bits(n);
    if (n % 2 == 1) return {rows, even.lines[even.mirrors[e]] | odd.lines[odd.mirrors[o]]};
    const Set flipped = even.lines[odd.mirrors[o]] | odd.lines[even.mirrors[e]];
    return {rows, flipped, rows ^ all, flipped ^ all};
  }

  const int n = std::get<0>(GetParam());
  const Ranking ranking = std::get<1>(GetParam()) == 1 ? Ranking::kRising : Ranking::kFalling;
  const Halves even{n, 0, ranking}, odd{n, 1, ranking};
  const Board board{n};
  const Walks walks{board, ranking};
};

INSTANTIATE_TEST_SUITE_P(EachSizeAndPlan, SplitProof,
                         testing::Combine(testing::Range(4, kLargestSize + 1),
                                          testing::Values(1, 2)),
                         [](const auto& about) {
                           return std::to_string(std::get<0>(about.param)) + "_plan" +
                                  std::to_string(std::get<1>(about.param));
                         });

// A walk of multiplicity m stands for m images of each of its steps.
TEST_P(SplitProof, TheUnitsCoverEveryRowSetOnceWithItsKey) {
  std::uint64_t expected = 0, covered = 0;
  for (int k = n % 2; k <= even.size; ++k)
    for (const Set e : even.by_members[k])
      for (const Set o : odd.by_members[k - n % 2])
        expected += fingerprint(even.lines[e] | odd.lines[o], std::max(even.keys[e], odd.keys[o]));

  for (Unit unit = 0; unit < walks.size(); ++unit) {
    const Walk walk = walks.at(unit);
    ASSERT_EQ(walk.k, std::popcount(half_of(walk.steps.front(), 0)));
    std::vector<int> taken = {0};
    if (n % 2 == 1 && walk.multiplicity == 2) taken.push_back(1);
    // On an even board, each image that lies on none of the walks taken so far.
    for (int image = 1; n % 2 == 0 && image < 4; ++image) {
      const Set start = images(walk.steps.front())[image];
      const auto reaches_it = [&](Set step) {
        return std::ranges::any_of(taken,
                                   [&, all = images(step)](int i) { return all[i] == start; });
      };
      if (std::ranges::none_of(walk.steps, reaches_it)) taken.push_back(image);
    }
    ASSERT_EQ(std::ssize(taken), walk.multiplicity) << unit;
    for (const Set step : walk.steps)
      for (const auto all = images(step); const int image : taken)
        covered += fingerprint(all[image], walk.key);
  }
  EXPECT_EQ(covered, expected);
}

// A set of columns must weigh 2 if its key is below the walk's, 1 if it is equal, and else 0. Its
// key is the higher of its halves', and a cell's weight the lower of its lists', so it is enough
// that each half weighs just that by itself.
TEST_P(SplitProof, EveryHalfOfTheColumnsHasItsWeightUnderEveryKey) {
  for (int k = n % 2; k <= even.size; ++k) {
    const ColumnSets columns(board, walks, k, {.fold_from = n + 1});
    std::set<Set> keys;
    for (const Set half : even.by_members[k]) keys.insert(even.keys[half]);
    for (const Set key : keys) {
      for (const int parity : {0, 1}) {
        const ListRange own = {0, columns.wanted(parity, key)};
        const std::vector<std::uint32_t> sliced = columns.weights(key, parity, {}).sliced;
        const std::vector<std::uint32_t> streamed = columns.weights(key, 1 - parity, own).streamed;
        const Halves& halves = parity == 0 ? even : odd;
        std::vector<std::uint32_t> found(halves.all + 1), expected(halves.all + 1);
        for (int list = 0; list < columns.wanted(parity, key); ++list) {
          const Half set = columns.sets(kBlack, parity)[list];
          ASSERT_EQ(columns.sets(kBlack, parity)[list], set);
          ASSERT_EQ(columns.sets(kWhite, parity)[list], set ^ halves.all);
          ASSERT_EQ(sliced.at(list), streamed.at(list));
          found[n % 2 == 1 && parity == 0 ? std::min<Set>(set, halves.mirrors[set]) : set] +=
              sliced[list];
        }
        for (const Set set : halves.by_members[k - parity * (n % 2)]) {
          const int weight = (halves.keys[set] < key) + (halves.keys[set] <= key);
          // On an odd board the mirror keeps the rows. Either of an even half and its image
          // may then weigh for both, and the odd halves set no limit.
          if (n % 2 == 0) expected[set] = weight;
          if (n % 2 == 1 && parity == 0) expected[std::min(set, halves.mirrors[set])] += weight;
          if (n % 2 == 1 && parity == 1) expected[set] = 4;
        }
        ASSERT_TRUE(found == expected) << "k " << k << ", key " << key << ", parity " << parity;
      }
    }
  }
}

}  // namespace
}  // namespace nqueens::split
