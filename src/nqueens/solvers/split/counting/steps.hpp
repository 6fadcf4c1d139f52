// The row sets of a walk, as the kernels see them.
#pragma once

#include <optional>

#include "nqueens/solvers/split/counting/column_sets.hpp"
#include "nqueens/solvers/split/kernels/join.hpp"

namespace nqueens::split {

// The rows of one colour's queens. On an open board it is the same wherever the rows stand, and so
// is the colour's table.
struct Shape {
  std::array<Half, 2> rows;  // of the families on even columns and on odd ones, as they are stored
  Alignment alignment;       // with the former streamed
  std::uint64_t board_rows;  // one place where they stand

  bool operator==(const Shape& other) const {
    return rows == other.rows && alignment == other.alignment;
  }
};

// Another shape that has all of a step's rows but one inner row, and so can share its search.
struct Sibling {
  Shape shape;
  int lacked_row, own_row;  // where the step's rows stand, so the latter may be outside the board
};

struct Step {
  std::array<Shape, 2> shapes;
  std::uint32_t copies = 1;  // of itself and its mirror images in the walk
  std::array<std::optional<Sibling>, 2> siblings{};

  const Shape& operator[](Colour colour) const { return shapes[colour]; }

  // Whether filling its table of that colour gives that of `other` too.
  bool also_fills(const Step& other, Colour colour) const {
    return shapes[colour] == other[colour] ||
           (siblings[colour] && siblings[colour]->shape == other[colour]);
  }
};

// An even board is a window that slides down an endless one. Every other step it has the colours
// swapped, which a mirror undoes, so the colour that does not cross its edge stays put.
constexpr bool is_mirrored_turn(int turn, Symmetry symmetry) {
  return symmetry == Symmetry::kEven && turn % 2 == 1;
}

// Nothing if that row set can have no solution. On an even board, `mirrors` gives its mirror
// image, which has the same weighted sum.
std::optional<Step> step_at(const Walk& walk, int turn, int n, Symmetry symmetry,
                            bool mirrors = false);

// The steps that can have solutions, each once. They start where the shape of `heavy` changes, so
// that its table is not needed again at the end.
std::vector<Step> steps_of(const Walk& walk, int n, Symmetry symmetry, Colour heavy,
                           bool mirrors = false);

// Gives siblings to as many of a colour's consecutive shapes as can have one.
void find_siblings(std::span<Step> steps, Colour colour, Symmetry symmetry);

// Consecutive steps that need the heavy colour's tables filled just once.
using Leg = std::span<const Step>;

std::vector<Leg> legs_of(std::span<const Step> steps, Colour heavy);

}  // namespace nqueens::split
