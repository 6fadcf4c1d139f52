// Cells, directions and players, as every part of the library counts them.
#pragma once

#include <algorithm>
#include <array>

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

// Code that depends on a Rule or a Policy does so by a switch without a default, so that a new one
// does not compile until each has an answer for it. checked() refuses any other value.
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

}  // namespace inarow
