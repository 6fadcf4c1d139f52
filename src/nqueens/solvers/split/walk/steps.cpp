#include "nqueens/solvers/split/walk/steps.hpp"

#include <algorithm>

#include "nqueens/solvers/split/walk/spread.hpp"

namespace nqueens::split {
namespace {

// On an open board a family is stored at the top, and upside down if that is the lesser set of
// rows. So one tile serves wherever and whichever way up the rows stand.
Shape shape_of(Colour colour, std::uint64_t rows, Symmetry symmetry) {
  // Black meets the even columns on even rows, and white on odd rows.
  Shape shape{.rows = {half_of(rows, colour), half_of(rows, other(colour))},
              .alignment = {colour, colour - 1}};
  if (symmetry == Symmetry::kNone) return shape;
  int shift = colour;
  for (const int parity : {0, 1}) {
    const int top = shape.rows[parity] == 0 ? 0 : std::countr_zero(shape.rows[parity]);
    shape.rows[parity] >>= top;
    shift += parity == 0 ? top : -top;
  }
  shape.alignment = {shift, shift - 1};
  for (Half& own : shape.rows) {
    const int height = std::bit_width(own);
    if (const auto flipped = static_cast<Half>(reversed(own, height)); flipped < own) {
      own = flipped;
      shape.alignment = shape.alignment.flipped(height - 1);
    }
    shape.alignment = shape.alignment.swapped();
  }
  return shape;
}

// The same for all row sets that flips of the board turn into each other.
std::uint64_t least_image(std::uint64_t black, int n, Symmetry symmetry) {
  if (symmetry == Symmetry::kNone) return black;
  const std::uint64_t flipped = reversed(black, n), all = first_bits(n);
  if (symmetry == Symmetry::kOdd) return std::min(black, flipped);
  return std::min({black, flipped, black ^ all, flipped ^ all});
}

bool can_spread(std::uint64_t rows, int n) {
  const int queens = std::popcount(rows);
  return spread_suffices(queens, spread(rows) + widest_spread(n, queens));
}

}  // namespace

std::optional<Step> step_at(const Walk& walk, int turn, int n, Symmetry symmetry) {
  const std::uint64_t black = walk.steps[turn], white = black ^ first_bits(n);
  if (!can_spread(black, n) || !can_spread(white, n)) return std::nullopt;
  const int top = is_mirrored(turn, symmetry);
  return Step{.shapes = {shape_of(kBlack, black << top, symmetry),
                         shape_of(kWhite, white << top, symmetry)}};
}

std::vector<Step> steps_of(const Walk& walk, int n, Symmetry symmetry, Colour heavy) {
  std::vector<std::uint64_t> images;
  images.reserve(walk.steps.size());
  for (const std::uint64_t black : walk.steps) images.push_back(least_image(black, n, symmetry));

  std::vector<Step> steps;
  steps.reserve(images.size());
  for (int turn = 0; turn < std::ssize(images); ++turn) {
    if (std::ranges::find(images, images[turn]) - images.begin() < turn) continue;
    std::optional<Step> step = step_at(walk, turn, n, symmetry);
    if (!step) continue;
    step->copies = static_cast<std::uint32_t>(std::ranges::count(images, images[turn]));
    steps.push_back(*step);
  }

  const auto change = std::ranges::adjacent_find(
      steps, [&](const Step& a, const Step& b) { return a[heavy] != b[heavy]; });
  if (change != steps.end()) std::rotate(steps.begin(), change + 1, steps.end());
  return steps;
}

std::vector<Leg> legs_of(std::span<const Step> steps, Colour heavy) {
  std::vector<Leg> legs;
  legs.reserve(steps.size());
  for (std::size_t first = 0, last = 1; last <= steps.size(); ++last) {
    if (last < steps.size() && steps[last][heavy] == steps[first][heavy]) continue;
    legs.push_back(steps.subspan(first, last - first));
    first = last;
  }
  return legs;
}

}  // namespace nqueens::split
