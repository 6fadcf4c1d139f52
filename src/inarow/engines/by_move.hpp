// Judges each next move of a position by the games that follow it.
#pragma once

#include "inarow/game/geometry.hpp"
#include "inarow/selfplay.hpp"

namespace inarow {

struct MoveOutcomes {
  Cell cell;
  SelfplayResult result;  // as selfplay() gives it from the position and this move
};

struct ByMove {
  SelfplayResult total;
  std::vector<MoveOutcomes> moves;  // in reading order; after a stop only those that have games
};

// Plays `games` games after each legal move. If the move ends the game, they all end with it.
ByMove selfplay_by_move(const Match& match, std::uint64_t games, const SelfplayOptions& options);

}  // namespace inarow
