#include "inarow/policies/policy.hpp"

namespace inarow {
namespace {

std::optional<Cell> first_winning_cell(const ReferenceBoard& board, int player) {
  const Rules& rules = board.rules();
  for (const Direction direction : kDirections) {
    for (int i = 0; i < cell_count(rules); ++i) {
      const Cell cell = in_policy_order(rules, direction, i);
      if (is_legal(board, cell) &&
          is_winning_run(rules, board.run(cell, player, direction).length()))
        return cell;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cell> forced_move(const ReferenceBoard& board, int player, Policy policy) {
  switch (policy) {
    case Policy::kRandom: break;
    case Policy::kGreedy:
      if (const auto win = first_winning_cell(board, player)) return win;
      [[fallthrough]];
    case Policy::kBlock: return first_winning_cell(board, 1 - player);
  }
  return std::nullopt;
}

Cell choose_move(const ReferenceBoard& board, int ply, Policy policy, Deck& deck,
                 const Dice& dice) {
  if (const auto forced = forced_move(board, ply % 2, policy)) return *forced;
  for (std::uint32_t attempt = 0; board.rules().gravity; ++attempt)
    if (const auto cell = landing_cell(board, dice.column(ply, attempt, board.rules().width)))
      return *cell;
  for (;; deck.pop_back()) {
    const Cell cell = cell_at(board.rules(), deck.back());
    if (is_legal(board, cell)) return cell;
  }
}

}  // namespace inarow
