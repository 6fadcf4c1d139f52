// The lane engine's way out of the rare game that its stamps leave open.
#pragma once

#include <span>
#include <vector>

#include "inarow/policies/deck.hpp"

namespace inarow {

// Plays one player's cells one by one, from a stamp of its own before which it has no line.
// Returns how many moves it makes before the one that wins: all of them, if none does. Those of the
// position count too, but are not among the `cells`.
int moves_before_win(const Rules& rules, std::span<const std::int16_t> position,
                     std::vector<StampedCell> cells, Stamp from, const Dice& dice);

}  // namespace inarow
