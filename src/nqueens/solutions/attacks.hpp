#pragma once

#include <cstdint>

namespace nqueens {

// The columns that the queens of the rows above attack in the next row.
struct Attacks {
  std::uint64_t down = 0, left = 0, right = 0;

  constexpr std::uint64_t all() const { return down | left | right; }

  // The attacks one row on, given the bit of this row's queen.
  constexpr Attacks below(std::uint64_t queen) const {
    return {down | queen, (left | queen) >> 1, (right | queen) << 1};
  }
};

}  // namespace nqueens
