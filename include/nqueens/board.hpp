// A board, with its placed queens and blocked squares.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace nqueens {

/// A square board, and the squares on which queens may stand. Rows and columns count from 0 at the
/// top left. A size or square out of range throws std::invalid_argument.
class Board {
 public:
  static constexpr int kMaxSize = 64;

  /// An open board: every square is allowed.
  explicit Board(int size);

  /// Forbids a square.
  Board& block(int row, int column) &;
  Board block(int row, int column) && { return block(row, column); }

  /// Demands a queen on a square, by forbidding every square that it attacks.
  Board& place(int row, int column) &;
  Board place(int row, int column) && { return place(row, column); }

  int size() const { return size_; }

  /// The allowed squares of a row: bit c is column c. A row off the board has none.
  std::uint64_t allowed(int row) const { return 0 <= row && row < kMaxSize ? allowed_[row] : 0; }

  bool is_open() const { return *this == Board(size_); }

  bool operator==(const Board&) const = default;

 private:
  int size_;
  std::array<std::uint64_t, kMaxSize> allowed_{};
};

/// Reads a text grid or a CSPLib file, as `--board` does. Throws FileFailure or BadFile.
Board read_board(const std::string& path);

}  // namespace nqueens
