#include "nqueens/solvers/split/counting/steps.hpp"

#include <algorithm>
#include <cmath>

#include "nqueens/core/bits.hpp"

namespace nqueens::split {
namespace {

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

// Queens may stand too close for their diagonals, so not all spreads of rows and columns will do.
// Their falling and rising diagonals together spread twice as much, and q distinct diagonals of one
// colour spread at least q^2 (q^2 - 1) / 3.
constexpr bool spread_suffices(int queens, std::int64_t rows_and_columns) {
  return 3 * rows_and_columns >= std::int64_t{queens} * queens * (queens * queens - 1);
}

// On an open board a family is stored at the top, and upside down if that is the lesser set of
// rows. So one tile serves wherever and whichever way up the rows stand.
Shape shape_of(Colour colour, std::uint64_t rows, Symmetry symmetry) {
  // Black meets the even columns on even rows, and white on odd rows.
  Shape shape{.rows = {half_of(rows, colour), half_of(rows, other(colour))},
              .alignment = {colour, colour - 1},
              .board_rows = rows};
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

// On an open board the shapes may slide past each other, by an even number of rows.
std::optional<Sibling> as_sibling(const Shape& other, const Shape& shape, Colour colour,
                                  Symmetry symmetry) {
  const int farthest = symmetry == Symmetry::kNone ? 0 : 30;
  for (int slide = -farthest; slide <= farthest; slide += 2) {
    const int top = std::max(0, -slide);
    const std::uint64_t rows = shape.board_rows << top, others = other.board_rows << (top + slide);
    const std::uint64_t lacked = rows & ~others;
    if (lacked == 0 || lacked == rows || (lacked & (lacked - 1)) != 0) continue;
    const int row = std::countr_zero(lacked) - top;
    if ((row + colour) % 2 == 1) return Sibling{other, row, std::countr_zero(others & ~rows) - top};
  }
  return std::nullopt;
}

// What a colour needs at a step, if it has its table of the step before.
enum class Change { kNone, kSibling, kTable };

Change change_of(const Step& before, const Step& step, Colour colour, const TableCost& cost) {
  if (before[colour] == step[colour]) return Change::kNone;
  return cost.is_searched && as_sibling(step[colour], before[colour], colour, Symmetry::kEven)
             ? Change::kSibling
             : Change::kTable;
}

}  // namespace

// An even board is a window that slides down an endless one. Every other step it has the colours
// swapped, which a mirror undoes, so the colour that does not cross its edge stays put.
std::optional<Step> step_at(const Walk& walk, int turn, int n, Symmetry symmetry) {
  const std::uint64_t black = walk.steps[turn], white = black ^ first_bits(n);
  if (!can_spread(black, n) || !can_spread(white, n)) return std::nullopt;
  const bool is_mirrored = symmetry == Symmetry::kEven && turn % 2 == 1;
  return Step{.shapes = {shape_of(kBlack, black << is_mirrored, symmetry),
                         shape_of(kWhite, white << is_mirrored, symmetry)},
              .turn = turn,
              .is_mirrored = is_mirrored};
}

// A row further down, the squares of a colour are those of its mirror image.
Step mirror_image(const Step& step) {
  const auto moved = [&](Colour colour) {
    const std::uint64_t rows = step[colour].board_rows;
    return shape_of(colour, step.is_mirrored ? rows >> 1 : rows << 1, Symmetry::kEven);
  };
  return {{moved(kBlack), moved(kWhite)}, step.turn, !step.is_mirrored, step.copies};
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

void mirror_for_siblings(std::span<Step> steps, const std::array<TableCost, 2>& costs) {
  constexpr double kSiblingShare = 0.3;  // of a search, that a second table adds to it
  std::array<std::vector<Step>, 2> images{{{steps.begin(), steps.end()}, {}}};
  for (const Step& step : steps) images[1].push_back(mirror_image(step));
  std::array<std::array<std::array<Change, 2>, kMaxSize>, 2> changes{};
  for (const int side : {0, 1})
    for (std::size_t i = 1; i < steps.size(); ++i)
      for (const Colour colour : {kBlack, kWhite})
        changes[side][i][colour] =
            change_of(images[side][i - 1], images[side][i], colour, costs[colour]);

  // The least time for the first so many steps, and which of them are then mirrored. Each run fills
  // both tables afresh, and pairs its searches as find_siblings() will.
  std::vector<std::pair<double, std::uint64_t>> best(steps.size() + 1, {HUGE_VAL, 0});
  best[0].first = 0;
  for (std::size_t first = 0; first < steps.size(); ++first)
    for (const int side : {0, 1}) {
      auto [seconds, mirrored] = best[first];
      std::array<bool, 2> is_alone{};  // whether the colour's last table still lacks a sibling
      for (std::size_t last = first; last < steps.size(); ++last) {
        for (const Colour colour : {kBlack, kWhite}) {
          const Change change = last == first ? Change::kTable : changes[side][last][colour];
          if (change == Change::kNone) continue;
          is_alone[colour] = !is_alone[colour] || change == Change::kTable;
          seconds += costs[colour].seconds * (is_alone[colour] ? 1 : kSiblingShare);
        }
        mirrored |= side * bit(last);
        best[last + 1] = std::min(best[last + 1], {seconds, mirrored});
      }
    }
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = images[best.back().second >> i & 1][i];
}

void find_siblings(std::span<Step> steps, Colour colour, Symmetry symmetry) {
  const auto next_shape = [&](auto step) {
    return std::find_if(step, steps.end(),
                        [&](const Step& other) { return other[colour] != (*step)[colour]; });
  };
  for (auto first = steps.begin(), second = first; (second = next_shape(first)) != steps.end();) {
    const Shape earlier = (*first)[colour], later = (*second)[colour];
    const auto end = as_sibling(later, earlier, colour, symmetry) ? next_shape(second) : first;
    for (auto step = first; step != end; ++step)
      step->siblings[colour] =
          as_sibling(step < second ? later : earlier, (*step)[colour], colour, symmetry);
    first = std::max(second, end);
  }
}

std::vector<Leg> legs_of(std::span<const Step> steps, Colour heavy) {
  std::vector<Leg> legs;
  legs.reserve(steps.size());
  for (std::size_t first = 0, last = 1; last <= steps.size(); ++last) {
    if (last < steps.size() && steps[first].also_fills(steps[last], heavy)) continue;
    legs.push_back(steps.subspan(first, last - first));
    first = last;
  }
  return legs;
}

const Step* step_leaving(std::span<const Leg> legs, std::size_t leg, Colour colour) {
  const Step& before = legs[(leg + legs.size() - 1) % legs.size()].back();
  return before.also_fills(legs[leg].front(), colour) ? &before : nullptr;
}

}  // namespace nqueens::split
