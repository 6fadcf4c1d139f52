// The policies, written straight from their definitions.
#pragma once

#include <optional>

#include "inarow/detect/reference_board.hpp"
#include "inarow/policies/deck.hpp"
#include "inarow/selfplay.hpp"

namespace inarow {

// The move that a policy makes without chance, if there is one.
std::optional<Cell> forced_move(const ReferenceBoard& board, int player, Policy policy);

// Move number `ply`, from 0, on a board that has a free cell. Chance comes from the deck, or under
// gravity from the dice.
Cell choose_move(const ReferenceBoard& board, int ply, Policy policy, Deck& deck, const Dice& dice);

}  // namespace inarow
