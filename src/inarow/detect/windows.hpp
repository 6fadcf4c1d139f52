// Every way to win on a board, in the form in which a board of stamps checks it.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include "inarow/game/geometry.hpp"

namespace inarow {

// The player who takes a cell in the top bit, and a time in the rest.
using Stamp = std::uint16_t;
constexpr Stamp kSecondPlayersBit = 0x8000;
constexpr Stamp kNoStone = kSecondPlayersBit - 1;  // earlier than no stone of either player

// A core of cells in a line, and the cell beyond each of its ends, as indices in reading order.
//
//   freestyle   b c c c c a     k - 1 cells, and either end: two lines for the work of one
//   exact       b c c c c c a   k cells, and neither end
//
// An end that is off the board is given as the other end under freestyle, and as the number of
// cells under exact.
struct Window {
  int start, before, after;
};

// From one cell of a core to the next.
constexpr int stride_of(const Rules& rules, Direction direction) {
  return index_of(rules, kSteps[direction]);
}

// Calls `work` with k, which for the common lengths is a constant, so that loops over it unroll.
template <class Work>
[[gnu::always_inline]] inline auto with_length(int k, const Work& work) {
  switch (k) {
    case 3: return work(std::integral_constant<int, 3>());
    case 4: return work(std::integral_constant<int, 4>());
    case 5: return work(std::integral_constant<int, 5>());
    case 6: return work(std::integral_constant<int, 6>());
    default: return work(k);
  }
}

std::vector<Window> list_windows(const Rules& rules, Direction direction);

}  // namespace inarow
