// Puts constraints on a board, and finds the queens that attack each other.
#include "nqueens/core/board.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "nqueens/solutions.hpp"
#include "support/error.hpp"

namespace nqueens {
namespace {

void require_square(int size, int row, int column) {
  if (row < 0 || row >= size || column < 0 || column >= size)
    support::refuse("the square {},{} is off a board of size {}; rows and columns count from 0",
                    row, column, size);
}

}  // namespace

Board::Board(int size) : size_(size) {
  if (size < 0 || size > kMaxSize)
    support::refuse("a board's size must be from 0 to {}, not {}", kMaxSize, size);
  std::fill_n(allowed_.begin(), size, first_bits(size));
}

Board& Board::block(int row, int column) & {
  require_square(size_, row, column);
  allowed_[row] &= ~bit(column);
  return *this;
}

Board& Board::place(int row, int column) & {
  require_square(size_, row, column);
  const std::uint64_t queen = bit(column);
  for (int other = 0; other < size_; ++other) {
    const int distance = std::abs(other - row);
    allowed_[other] &= distance == 0 ? queen : ~(queen | queen << distance | queen >> distance);
  }
  return *this;
}

std::optional<Clash> first_clash(std::span<const int> columns) {
  // A flag for each column, then each rising diagonal, then each falling one.
  const std::size_t size = columns.size();
  std::vector<bool> taken(5 * size);
  const auto take = [&taken](std::size_t line) {
    const bool was_free = !taken[line];
    taken[line] = true;
    return was_free;
  };

  for (int row = 0; std::cmp_less(row, size); ++row) {
    const int column = columns[row];
    if (take(column) && take(size + row + column) && take(4 * size + row - column)) continue;
    for (int upper = 0;; ++upper)
      if (const int across = std::abs(columns[upper] - column); !across || across == row - upper)
        return Clash{upper, row};
  }
  return std::nullopt;
}

bool is_solution(std::span<const int> columns) {
  if (columns.size() <= Board::kMaxSize) {  // these come by the million, and need no table
    NextRow next{first_bits(static_cast<int>(columns.size()))};
    for (const int column : columns) {
      if (column < 0 || column >= Board::kMaxSize || !(next.safe() & bit(column))) return false;
      next = next.after(bit(column));
    }
    return true;
  }
  const auto on_board = [&](int column) {
    return column >= 0 && std::cmp_less(column, columns.size());
  };
  return std::ranges::all_of(columns, on_board) && !first_clash(columns);
}

Board Puzzle::board() const {
  Board result(size);
  for (const auto [row, column] : queens) result.place(row, column);
  for (const auto [row, column] : blocked) result.block(row, column);
  return result;
}

std::optional<std::string> Puzzle::conflict() const {
  const std::set<Square> distinct(queens.begin(), queens.end());
  for (auto later = distinct.begin(); later != distinct.end(); ++later) {
    for (auto earlier = distinct.begin(); earlier != later; ++earlier)
      if (attacks(*earlier, *later))
        return fmt::format("the queens placed on {},{} and {},{} attack each other", earlier->row,
                           earlier->column, later->row, later->column);
    if (std::ranges::find(blocked, *later) != blocked.end())
      return fmt::format("the queen placed on {},{} stands on a blocked square", later->row,
                         later->column);
  }
  return std::nullopt;
}

Board with_black_rows(Board board, std::uint64_t rows) {
  const int size = board.size();
  if (rows & ~first_bits(size))
    support::refuse("the black rows {:x} name a row that is off a board of size {}", rows, size);
  for (int row = 0; row < size; ++row) {
    const std::uint64_t wanted = rows & bit(row) ? black_squares(row) : ~black_squares(row);
    for (std::uint64_t others = board.allowed(row) & ~wanted; others;)
      board.block(row, pop_lowest(others));
  }
  return board;
}

int allowed_squares(const Board& board) {
  int squares = 0;
  for (int row = 0; row < board.size(); ++row) squares += std::popcount(board.allowed(row));
  return squares;
}

bool has_one_colour_per_row(const Board& board) {
  for (int row = 0; row < board.size(); ++row)
    if ((board.allowed(row) & kEvenLines) && (board.allowed(row) & ~kEvenLines)) return false;
  return true;
}

}  // namespace nqueens
