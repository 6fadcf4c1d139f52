// Ledgers depend on the units. These tests hold them against the words of docs/ledger.md.
// tests/proofs/ takes the row sets and the weights up to N = 32.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "nqueens/core/board.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/solvers/split/split.hpp"
#include "nqueens/solvers/split/units/walks.hpp"

namespace nqueens::split {
namespace {

using Set = std::uint64_t;

std::set<Set> orbit(Set set, int size, bool complement) {
  std::set<Set> images;
  for (int turn = 0; turn < size; ++turn, set = rotated(set, size)) {
    for (const Set image : {set, reversed(set, size)}) {
      images.insert(image);
      if (complement) images.insert(image ^ first_bits(size));
    }
  }
  return images;
}

Set half_class(Set lines, int parity, int n) {
  return *orbit(half_of(lines, parity), half_size(n, parity), n % 2 == 0).begin();
}

Set half_rank(Set lines, int parity, int n, int plan) {
  const Set own = half_class(lines, parity, n);
  return plan == 1 ? own : first_bits(half_size(n, parity)) - own;
}

Set key_of(Set lines, int n, int plan) {
  return std::max(half_rank(lines, 0, n, plan), n % 2 == 0 ? half_rank(lines, 1, n, plan) : 0);
}

// By black rows, the sum of the weights of the solutions.
std::map<Set, std::uint64_t> weights_by_rows(int n, int plan) {
  std::map<Set, std::uint64_t> weights;
  for_each_solution(Board(n), [&](std::span<const int> queens) {
    Set rows = 0, columns = 0;
    for (int row = 0; row < n; ++row) {
      if ((row + queens[row]) % 2 != 0) continue;
      rows |= bit(row);
      columns |= bit(queens[row]);
    }
    weights[rows] += (key_of(columns, n, plan) < key_of(rows, n, plan)) +
                     (key_of(columns, n, plan) <= key_of(rows, n, plan));
    return true;
  });
  return weights;
}

using Subtotals = std::map<std::tuple<int, Set, Set, Set>, std::uint64_t>;  // in the units' order

void expect_subtotals(int n, int version, const Subtotals& expected) {
  const auto plan = make_plan(Board(n), support::choose_isa("auto"), {}, version);
  ASSERT_EQ(plan->units(), expected.size());
  Unit unit = 0;
  for (const auto& [order, subtotal] : expected)
    EXPECT_EQ(static_cast<std::uint64_t>(plan->count(unit++, {})), subtotal) << n;
}

class UnitsOfPlan : public testing::TestWithParam<int> {};

INSTANTIATE_TEST_SUITE_P(Split, UnitsOfPlan, testing::Values(1, 2));

TEST_P(UnitsOfPlan, OnAnEvenBoardAreOrbits) {
  const int plan = GetParam();
  for (const int n : {4, 6, 8, 10, 12}) {
    auto weights = weights_by_rows(n, plan);
    Subtotals expected;
    for (Set rows = 0; rows < bit(n); ++rows) {
      if (std::popcount(half_of(rows, 0)) != std::popcount(half_of(rows, 1))) continue;
      const Set leader = std::ranges::min(orbit(rows, n, true), {}, [=](Set set) {
        return std::tuple(-std::popcount(set), ~half_rank(set, 1, n, plan), half_of(set, 1),
                          half_of(set, 0));
      });
      expected[{std::popcount(leader), half_rank(leader, 1, n, plan), half_rank(leader, 0, n, plan),
                half_of(leader, 0)}] += weights[rows];
    }
    expect_subtotals(n, plan, expected);
  }
}

TEST_P(UnitsOfPlan, OnAnOddBoardArePairsOfHalves) {
  const int plan = GetParam();
  for (const int n : {5, 7, 9, 11, 13}) {
    auto weights = weights_by_rows(n, plan);
    const int evens = half_size(n, 0), odds = half_size(n, 1);
    Subtotals expected;
    for (Set rows = 0; rows < bit(n); ++rows) {
      Set even = half_of(rows, 0), odd = half_of(rows, 1);
      if (std::popcount(even) != std::popcount(odd) + 1 || even != half_class(rows, 0, n)) continue;
      const std::pair own(necklace(even, evens), necklace(odd, odds));
      const std::pair flipped(necklace(reversed(even, evens), evens),
                              necklace(reversed(odd, odds), odds));
      if (own > flipped) continue;
      std::uint64_t& subtotal =
          expected[{std::popcount(even), key_of(rows, n, plan), own.second, odd}];
      do {
        subtotal += (own < flipped ? 2 : 1) * weights[lines_of(even, odd)];
        even = rotated(even, evens);
        odd = rotated(odd, odds);
      } while (even != half_of(rows, 0));
    }
    expect_subtotals(n, plan, expected);
  }
}

std::vector<Count> subtotals(const Board& board, int version) {
  const auto plan = make_plan(board, support::choose_isa("auto"), {}, version);
  std::vector<Count> all(plan->units());
  for (Unit unit = 0; unit < all.size(); ++unit) all[unit] = plan->count(unit, {});
  return all;
}

TEST(SplitUnits, OfPlan2OnOtherBoardsAreThoseOfAnImage) {
  EXPECT_EQ(subtotals(Board(11).place(2, 5).block(7, 1), 2),
            subtotals(Board(11).place(5, 8).block(1, 3), 1));
  EXPECT_EQ(subtotals(with_black_rows(Board(20), 0x7a079), 2), std::vector<Count>{496624});
}

TEST(SplitUnits, OfTheTwoPlansShareFewSubtotals) {
  for (const int n : {16, 17}) {
    const std::vector<Count> first = subtotals(Board(n), 1), second = subtotals(Board(n), 2);
    const auto is_shared = [&](Count sum) { return sum > 1000 && std::ranges::count(first, sum); };
    EXPECT_LT(10 * std::ranges::count_if(second, is_shared), std::ssize(second)) << n;
  }
}

TEST(SplitUnits, KeepTheirNumbers) {
  EXPECT_EQ(Walks(Board(19), Ranking::kFalling).size(), 5618U);
  EXPECT_EQ(Walks(Board(24), Ranking::kFalling).size(), 28968U);
  EXPECT_EQ(Walks(Board(19)).size(), 5618U);
  EXPECT_EQ(Walks(Board(24)).size(), 28968U);
  EXPECT_EQ(Walks(Board(20).block(0, 0)).size(), 3280U);
  EXPECT_EQ(Walks(with_black_rows(Board(20), 0x7a079)).size(), 1U);
}

// The most units are at N = 31, and at N = 32 with constraints.
TEST(SplitUnits, StayWithinTheLimit) {
  EXPECT_LE(Walks(Board(31)).size(), kMaxUnits);
  EXPECT_LE(Walks(Board(32).block(0, 0)).size(), kMaxUnits);
}

}  // namespace
}  // namespace nqueens::split
