// The row sets of a walk, as the joins see them.
#pragma once

#include <optional>

#include "nqueens/solvers/split/joins/alignment.hpp"
#include "nqueens/solvers/split/walk/column_sets.hpp"

namespace nqueens::split {

// The rows of one colour's queens. On an open board it is the same wherever the rows stand, and so
// is the colour's table.
struct Shape {
  std::array<Half, 2> rows;  // of the families on even columns and on odd ones, as they are stored
  Alignment alignment;       // with the former streamed

  bool operator==(const Shape&) const = default;
};

struct Step {
  std::array<Shape, 2> shapes;
  std::uint32_t copies = 1;  // of itself and its mirror images in the walk

  const Shape& operator[](Colour colour) const { return shapes[colour]; }
};

// An even board is a window that slides down an endless one. Every other step it has the colours
// swapped, which a mirror undoes, so the colour that does not cross its edge stays put.
constexpr bool is_mirrored(int turn, Symmetry symmetry) {
  return symmetry == Symmetry::kEven && turn % 2 == 1;
}

// Nothing if that row set can have no solution.
std::optional<Step> step_at(const Walk& walk, int turn, int n, Symmetry symmetry);

// The steps that can have solutions, each once. They start where the shape of `heavy` changes, so
// that its table is not needed again at the end.
std::vector<Step> steps_of(const Walk& walk, int n, Symmetry symmetry, Colour heavy);

// Consecutive steps on which the heavy colour keeps its shape.
using Leg = std::span<const Step>;

std::vector<Leg> legs_of(std::span<const Step> steps, Colour heavy);

}  // namespace nqueens::split
