// Cells, directions, lines and players, as every part of the library counts them.
#pragma once

#include <algorithm>
#include <array>
#include <type_traits>
#include <vector>

#include "inarow/rules.hpp"

namespace nqueens::support {}

namespace inarow {

namespace support = nqueens::support;

constexpr int kMaxCells = kMaxSide * kMaxSide;

// In the order in which the policies look at them.
enum Direction { kRow, kColumn, kFalling, kRising };
constexpr std::array<Direction, 4> kDirections = {kRow, kColumn, kFalling, kRising};

// Each leads down, or to the right within a row.
constexpr std::array<Cell, 4> kSteps = {{{0, 1}, {1, 0}, {1, 1}, {1, -1}}};

constexpr Cell step(Cell cell, Direction direction, int steps) {
  return {cell.row + steps * kSteps[direction].row, cell.column + steps * kSteps[direction].column};
}

constexpr int cell_count(const Rules& rules) { return rules.width * rules.height; }

constexpr bool is_on_board(const Rules& rules, Cell cell) {
  return cell.row >= 0 && cell.row < rules.height && cell.column >= 0 && cell.column < rules.width;
}

// Cells are numbered in reading order.
constexpr int index_of(const Rules& rules, Cell cell) {
  return cell.row * rules.width + cell.column;
}
constexpr Cell cell_at(const Rules& rules, int index) {
  return {index / rules.width, index % rules.width};
}

// The i-th cell that the policies try for a line in that direction.
constexpr Cell in_policy_order(const Rules& rules, Direction direction, int i) {
  return direction == kColumn ? Cell{i % rules.height, i / rules.height} : cell_at(rules, i);
}

// Code that depends on a Rule does so by a switch without a default, so that a new one does not
// compile until each has an answer for it. checked() refuses any other value.
constexpr bool is_winning_run(const Rules& rules, int length) {
  switch (rules.rule) {
    case Rule::kFreestyle: return length >= rules.k;
    case Rule::kExact: return length == rules.k;
  }
  __builtin_unreachable();
}

constexpr bool has_room_for_a_line(const Rules& rules) {
  return rules.k <= std::max(rules.width, rules.height);
}

constexpr int default_k(int width, int height) { return std::min(std::max(width, height), 5); }

// Player 0 moves first.
constexpr Result win_for(int player) { return player == 0 ? Result::kFirst : Result::kSecond; }

// The stones of one player that lie next to each other on both sides of a cell.
struct Run {
  int before = 0, after = 0;

  constexpr int length() const { return before + 1 + after; }
};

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

// Every way to win in one direction.
inline std::vector<Window> list_windows(const Rules& rules, Direction direction) {
  const auto index_or = [&](Cell cell, int off_board) {
    return is_on_board(rules, cell) ? index_of(rules, cell) : off_board;
  };
  std::vector<Window> windows;
  for (int edge = 0; edge < cell_count(rules); ++edge) {
    Cell first = cell_at(rules, edge);
    if (is_on_board(rules, step(first, direction, -1))) continue;
    while (is_on_board(rules, step(first, direction, rules.k - 1))) {
      const int start = index_of(rules, first);
      const Cell beyond = step(first, direction, rules.k);
      switch (rules.rule) {
        case Rule::kExact:
          windows.push_back({start, index_or(step(first, direction, -1), cell_count(rules)),
                             index_or(beyond, cell_count(rules))});
          break;
        case Rule::kFreestyle:  // serves the next line too
          first = step(first, direction, 1);
          windows.push_back({index_or(first, start), start, index_or(beyond, start)});
      }
      first = step(first, direction, 1);
    }
  }
  return windows;
}

}  // namespace inarow
