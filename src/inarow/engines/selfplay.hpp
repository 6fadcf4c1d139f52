// Self-play beyond the public header: with the moves a chunk at a time, and after each next move.
#pragma once

#include "inarow/game/geometry.hpp"
#include "inarow/selfplay.hpp"

namespace inarow {

// Owns what GameBuffers point to.
struct GameStore {
  GameStore(const Rules& rules, std::size_t games)
      : moves(games * cell_count(rules)), lengths(games), results(games) {}

  GameBuffers buffers() { return {moves, lengths, results}; }

  friend bool operator==(const GameStore&, const GameStore&) = default;

  std::vector<std::int16_t> moves, lengths;
  std::vector<std::int8_t> results;
};

std::span<const std::int16_t> moves_of(const Rules& rules, const GameBuffers& games,
                                       std::size_t index);
Result result_of(const GameBuffers& games, std::size_t index);
Game game_of(const Rules& rules, const GameBuffers& games, std::size_t index);

// As selfplay(), but it fills a small buffer again and again. `use` gets each filling and its first
// game's number, in an arena of the run's threads.
SelfplayResult play_in_chunks(
    const Match& match, std::uint64_t games, const SelfplayOptions& options,
    const std::function<void(std::uint64_t first, const GameBuffers&)>& use);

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
