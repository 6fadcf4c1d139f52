// Which moves are legal, and the board that all else is tested against: plain enough to check by
// eye.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inarow/game/geometry.hpp"

namespace inarow {

// Empty if the move is legal. Here and below, a Board has rules() and is_free(cell).
template <class Board>
std::string_view why_illegal(const Board& board, Cell cell) {
  if (!is_on_board(board.rules(), cell)) return "off the board";
  if (!board.is_free(cell)) return "already taken";
  const Cell below = step(cell, kColumn, 1);
  const bool falls =
      board.rules().gravity && is_on_board(board.rules(), below) && board.is_free(below);
  return falls ? "not the lowest free cell of its column" : "";
}

template <class Board>
bool is_legal(const Board& board, Cell cell) {
  return why_illegal(board, cell).empty();
}

// In reading order.
template <class Board>
std::vector<Cell> legal_moves(const Board& board) {
  std::vector<Cell> moves;
  moves.reserve(cell_count(board.rules()));
  for (int index = 0; index < cell_count(board.rules()); ++index)
    if (const Cell cell = cell_at(board.rules(), index); is_legal(board, cell))
      moves.push_back(cell);
  return moves;
}

// Where a stone comes to rest under gravity. Nothing if the column is full, or off the board.
template <class Board>
std::optional<Cell> landing_cell(const Board& board, int column) {
  for (Cell cell = {0, column}; cell.row < board.rules().height; ++cell.row)
    if (is_legal(board, cell)) return cell;
  return std::nullopt;
}

class ReferenceBoard {
 public:
  static constexpr char kFree = '.';
  static constexpr std::array<char, 2> kStones = {'*', '#'};

  explicit ReferenceBoard(const Rules& rules);

  const Rules& rules() const { return rules_; }
  char at(Cell cell) const { return cells_[index_of(rules_, cell)]; }
  bool is_free(Cell cell) const { return at(cell) == kFree; }

  // The run that a stone of `player` on `cell` is part of, or would be.
  Run run(Cell cell, int player, Direction direction) const;

  // `cell` must be free.
  Result place(Cell cell, int player);

  void clear();

 private:
  int count_beyond(Cell cell, Cell heading, char stone) const;

  Rules rules_;
  std::string cells_;
};

// The position that games start from. Refuses, by naming it, a move that is illegal or ends the
// game.
ReferenceBoard board_after(const Rules& rules, const std::vector<Cell>& moves);

// "7,7 7,8", with the same refusals. Under gravity a move may also be just its column.
std::vector<Cell> parse_position(const Rules& rules, std::string_view text);

}  // namespace inarow
