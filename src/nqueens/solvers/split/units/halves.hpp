// Sets of rows or columns, cut by parity into halves, and the classes that order the halves.
// Here, as in docs/ledger.md, a line is a row or a column of the board, and no part of a table.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "nqueens/core/bits.hpp"

namespace nqueens::split {

constexpr int kMaxSize = 32;
constexpr int kMaxHalf = kMaxSize / 2;

// Some of the even lines, or some of the odd ones: bit i is line 2i or line 2i + 1.
using Half = std::uint32_t;

// How many of n lines have this parity.
constexpr int half_size(int n, int parity) { return (n + 1 - parity) / 2; }

constexpr Half half_of(std::uint64_t lines, int parity) {
  std::uint64_t bits = lines >> parity & kEvenLines;
  bits = (bits | bits >> 1) & 0x3333333333333333;
  bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | bits >> 4) & 0x00ff00ff00ff00ff;
  bits = (bits | bits >> 8) & 0x0000ffff0000ffff;
  return static_cast<Half>(bits | bits >> 16);
}

constexpr std::uint64_t lines_of(Half even, Half odd) {
  const auto spaced = [](Half bits) {
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
  };
  return spaced(even) | spaced(odd) << 1;
}

// Moves the first of `size` lines to the end.
constexpr std::uint64_t rotated(std::uint64_t set, int size) {
  return set >> 1 | (set & 1) << (size - 1);
}

// The least of a set's rotations.
std::uint64_t necklace(std::uint64_t set, int size);

// How many different rotations a set has.
int period(std::uint64_t set, int size);

// The least set that rotations and reversal make of a set; with `complement`, that too.
std::uint64_t class_of(std::uint64_t set, int size, bool complement);

// Which way the classes are ranked: plan 1 takes them rising, and plan 2 falling.
enum class Ranking { kRising, kFalling };

inline Half rank_of(Half set, int size, bool complement, Ranking ranking) {
  const std::uint64_t own = class_of(set, size, complement);
  return static_cast<Half>(ranking == Ranking::kRising ? own : first_bits(size) - own);
}

// The subsets of `size` lines that have `members` lines, in rising order.
std::vector<Half> subsets(int size, int members);

// Sorts by a key, and equals by their own value.
template <class Key>
void sort_by(std::vector<Half>& halves, Key key) {
  std::vector<std::pair<std::uint64_t, Half>> keyed;
  keyed.reserve(halves.size());
  for (const Half half : halves) keyed.emplace_back(key(half), half);
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, halves.begin(), [](const auto& pair) { return pair.second; });
}

}  // namespace nqueens::split
