// The position that the games of a match start from.
#pragma once

#include <string_view>

#include "inarow/detect/reference_board.hpp"

namespace inarow {

// Refuses, by naming it, a move that is illegal or ends the game.
ReferenceBoard board_after(const Rules& rules, const std::vector<Cell>& moves);

// "7,7 7,8", with the same refusals. Under gravity a move may also be just its column.
std::vector<Cell> parse_position(const Rules& rules, std::string_view text);

}  // namespace inarow
