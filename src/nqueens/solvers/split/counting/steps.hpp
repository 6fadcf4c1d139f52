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
  int turn;                  // of the walk
  bool is_mirrored = false;  // left to right, which swaps the two families of each colour
  std::uint32_t copies = 1;  // of itself and its mirror images in the walk
  std::array<std::optional<Sibling>, 2> siblings{};

  const Shape& operator[](Colour colour) const { return shapes[colour]; }

  // Whether filling its table of that colour gives that of `other` too.
  bool also_fills(const Step& other, Colour colour) const {
    return shapes[colour] == other[colour] ||
           (siblings[colour] && siblings[colour]->shape == other[colour]);
  }
};

// Nothing if that row set can have no solution.
std::optional<Step> step_at(const Walk& walk, int turn, int n, Symmetry symmetry);

// Of a step of an even board. It has the same weighted sum.
Step mirror_image(const Step& step);

// The steps that can have solutions, each once. They start where the shape of `heavy` changes, so
// that its table is not needed again at the end.
std::vector<Step> steps_of(const Walk& walk, int n, Symmetry symmetry, Colour heavy);

// What a table of one colour costs alone.
struct TableCost {
  double seconds;
  bool is_searched;
};

// Siblings must differ in an inner row, and a mirror makes the outer rows of an even board inner.
// But no table serves both a step and the mirror image of the next. This mirrors those runs of
// steps that make the walk cheapest. It moves solutions between stripes, so all must mirror alike.
void mirror_for_siblings(std::span<Step> steps, const std::array<TableCost, 2>& costs);

// Gives siblings to as many of a colour's consecutive shapes as can have one.
void find_siblings(std::span<Step> steps, Colour colour, Symmetry symmetry);

// Consecutive steps that need the heavy colour's tables filled just once.
using Leg = std::span<const Step>;

std::vector<Leg> legs_of(std::span<const Step> steps, Colour heavy);

// The step before a leg, if it leaves that leg its first table of this colour. The legs are a ring.
const Step* step_leaving(std::span<const Leg> legs, std::size_t leg, Colour colour);

}  // namespace nqueens::split
