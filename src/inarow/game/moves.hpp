// Which moves are legal. A Board has rules() and is_free(cell).
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "inarow/game/geometry.hpp"

namespace inarow {

// Empty if the move is legal.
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

}  // namespace inarow
