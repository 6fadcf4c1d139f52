// The fast detector's board: the four lines through a move are searched side by side in a vector.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "inarow/game/geometry.hpp"
#include "support/simd/isa.hpp"

namespace inarow {

// Bitboards with one word for each row, column and diagonal of each player. A stone sets four
// bits, and every run is then a stretch of ones in a single word, so none can wrap round an edge.
class LineBoard {
 public:
  // Clear bits below the first cell of a line, so that no shift is by 64.
  static constexpr int kMargin = 1;

  // A cell's place in its line: bit kMargin + offset.
  static constexpr int offset(Cell cell, Direction direction) {
    return direction == kRow ? cell.column : cell.row;
  }

  std::uint64_t line(Cell cell, int player, Direction direction) const {
    return lines_[player][line_index(cell, direction)];
  }

  bool is_free(Cell cell) const {
    return ((line(cell, 0, kRow) | line(cell, 1, kRow)) & bit(cell, kRow)) == 0;
  }

  // The run that a stone of `player` on `cell` is part of, or would be.
  Run run(Cell cell, int player, Direction direction) const {
    const std::uint64_t stones = line(cell, player, direction);
    const int place = kMargin + offset(cell, direction);
    return {std::countl_one(stones << (64 - place)), std::countr_one(stones >> (place + 1))};
  }

  // Adds the stone to one of its four lines, and returns that line.
  std::uint64_t add(Cell cell, int player, Direction direction) {
    return lines_[player][line_index(cell, direction)] |= bit(cell, direction);
  }

  void clear() { lines_ = {}; }

 private:
  static constexpr std::uint64_t bit(Cell cell, Direction direction) {
    return std::uint64_t{1} << kMargin << offset(cell, direction);
  }

  static constexpr std::ptrdiff_t line_index(Cell cell, Direction direction) {
    const std::ptrdiff_t row = cell.row, column = cell.column;
    switch (direction) {
      case kRow: return row;
      case kColumn: return kMaxSide + column;
      case kFalling: return 3 * kMaxSide + column - row;
      default: return 4 * kMaxSide + column + row;
    }
  }

  alignas(64) std::array<std::array<std::uint64_t, 6 * kMaxSide>, 2> lines_{};
};

class FastBoard {
 public:
  FastBoard(const Rules& rules, const support::Isa& isa);

  const Rules& rules() const { return rules_; }
  bool is_free(Cell cell) const { return lines_.is_free(cell); }

  Run run(Cell cell, int player, Direction direction) const {
    return lines_.run(cell, player, direction);
  }

  // `cell` must be free. Any winning run in one of its four lines counts.
  Result place(Cell cell, int player) {
    ++stones_;
    if (place_and_search_(lines_, rules_, cell, player)) return win_for(player);
    return stones_ == cell_count(rules_) ? Result::kDraw : Result::kUnfinished;
  }

  void clear() {
    lines_.clear();
    stones_ = 0;
  }

 private:
  LineBoard lines_;
  Rules rules_;
  bool (*place_and_search_)(LineBoard&, const Rules&, Cell, int);
  int stones_ = 0;
};

}  // namespace inarow
