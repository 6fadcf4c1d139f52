// Plays games to their end from each of many positions, and tallies the results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "inarow/selfplay.hpp"

namespace inarow {

/// What became of the games from one position.
struct Tally {
  std::uint64_t first_wins = 0;
  std::uint64_t second_wins = 0;
  std::uint64_t draws = 0;

  friend bool operator==(const Tally&, const Tally&) = default;
};

/// Plays `games` games from each of many positions. `positions` holds a row for each of the
/// `tallies`, all of one length. A move is row * width + column, and -1 fills the rest of a row.
///
/// Row i, counted from 0, gets the games from the number i * `games` on of the match that has this
/// position as its `from`, and every bit of its seed flipped. So they are independent of the games
/// of this seed. If the position is finished, they all have its result.
///
/// Returns how many tallies are whole: all, or after a stop the first so many. Before any game it
/// throws std::invalid_argument for bad settings, among which are a `from` and an `on_game`, and
/// for an illegal position, where it names the first such row.
std::size_t rollouts(const Match& match, std::span<const std::int16_t> positions,
                     std::uint64_t games, std::span<Tally> tallies,
                     const SelfplayOptions& options = {});

}  // namespace inarow
