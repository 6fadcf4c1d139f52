// Queens on a board: what they attack, and what constraints leave to them.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/core/bits.hpp"

namespace nqueens {

struct Square {
  int row = 0, column = 0;

  auto operator<=>(const Square&) const = default;
};

inline bool attacks(Square a, Square b) {
  const int rows = std::abs(a.row - b.row), columns = std::abs(a.column - b.column);
  return a != b && (rows == 0 || columns == 0 || rows == columns);
}

// The queen's column in each row.
using QueenColumns = std::array<std::uint8_t, Board::kMaxSize>;

// The next row to fill, as the queens of the rows above leave it. Bit c is column c.
struct NextRow {
  std::uint64_t free_columns = ~std::uint64_t{0};
  std::uint64_t falling = 0, rising = 0;  // attacked along each kind of diagonal

  std::uint64_t safe() const { return free_columns & ~(falling | rising); }

  NextRow after(std::uint64_t queen) const {
    return {free_columns ^ queen, (falling | queen) << 1, (rising | queen) >> 1};
  }
};

// The rows of two queens that attack each other.
struct Clash {
  int upper = 0, lower = 0;

  bool operator==(const Clash&) const = default;
};

// The topmost queen that is attacked from above, and its topmost attacker, in linear time. Every
// column must be on the board.
std::optional<Clash> first_clash(std::span<const int> columns);

// The most queens of an open board that is solved or checked, and of one that is drawn.
constexpr int kMaxQueens = 10'000'000, kMaxDrawnSize = 1024;

// Constraints as the user stated them. A Board keeps only the squares that they leave.
struct Puzzle {
  int size = 0;
  std::vector<Square> queens = {};
  std::vector<Square> blocked = {};

  bool is_open() const { return queens.empty() && blocked.empty(); }

  // Refuses a size or a square out of range.
  Board board() const;

  // Why the placed queens rule out every solution, if they attack each other or are blocked.
  std::optional<std::string> conflict() const;
};

// Demands a black square in the rows whose bits are set, and a white square in the others.
Board with_black_rows(Board board, std::uint64_t rows);

int allowed_squares(const Board& board);

// Then the colour split has a single row set to count.
bool has_one_colour_per_row(const Board& board);

}  // namespace nqueens
