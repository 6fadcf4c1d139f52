// A bound that rules out row sets whose queens stand too close for their diagonals.
#pragma once

#include "nqueens/core/bits.hpp"

namespace nqueens::split {

// The sum of the lines' squared distances from their mean, times their number to keep it whole.
constexpr std::int64_t spread(std::uint64_t lines) {
  const std::int64_t members = std::popcount(lines);
  std::int64_t sum = 0, squares = 0;
  while (lines) {
    const std::int64_t line = pop_lowest(lines);
    sum += line;
    squares += line * line;
  }
  return members * squares - sum * sum;
}

// The most that `members` of n lines can spread.
constexpr std::int64_t widest_spread(int n, int members) {
  const int low = members / 2, high = members - low;
  return spread(first_bits(low) | first_bits(high) << (n - high));
}

// Whether queens of one colour can have such spreads of rows and columns. Their falling and rising
// diagonals together spread twice as much, and q distinct diagonals of one colour spread at least
// q^2 (q^2 - 1) / 3.
constexpr bool spread_suffices(int queens, std::int64_t rows_and_columns) {
  return 3 * rows_and_columns >= std::int64_t{queens} * queens * (queens * queens - 1);
}

}  // namespace nqueens::split
