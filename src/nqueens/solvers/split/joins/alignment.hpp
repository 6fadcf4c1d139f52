// How the diagonals of a colour's two families lie to each other on the board.
#pragma once

#include "nqueens/solvers/split/families/family.hpp"

namespace nqueens::split {

// The streamed family's falling diagonal f is the sliced family's f + falling, and likewise for the
// rising ones. If one family is stored upside down, f is instead the rising diagonal falling - f.
struct Alignment {
  int falling = 0, rising = 0;
  bool is_flipped = false;

  bool operator==(const Alignment&) const = default;

  // From a streamed diagonal to a sliced one, as bits of Diagonals. It may be kNoDiagonal.
  constexpr int operator()(int diagonal) const {
    const bool is_rising = diagonal >= kFirstRising;
    const int own = diagonal % kFirstRising;
    const int other = (is_rising ? rising : falling) + (is_flipped ? -own : own);
    if (other < 0 || other >= kDiagonalsPerSlope) return kNoDiagonal;
    return other + (is_rising != is_flipped ? kFirstRising : 0);
  }

  // The sliced diagonals that the streamed family can reach, as it numbers them.
  constexpr Diagonals to_streamed(Diagonals sliced) const {
    const Alignment back = swapped();
    Diagonals streamed = 0;
    for (sliced &= ~bit(kVacant); sliced;) streamed |= bit(back(pop_lowest(sliced)));
    return streamed & ~bit(kNoDiagonal);
  }

  // With the roles of the two families exchanged.
  constexpr Alignment swapped() const {
    return is_flipped ? Alignment{rising, falling, true} : Alignment{-falling, -rising, false};
  }

  // With the streamed family's rows 0 to `last_row` in reverse.
  constexpr Alignment flipped(int last_row) const {
    const int axis = (is_flipped ? -1 : 1) * (last_row + kMaxHalf - 1);
    return {rising + axis, falling + axis, !is_flipped};
  }
};

}  // namespace nqueens::split
