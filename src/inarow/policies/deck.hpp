// The order in which chance offers the cells, in its plainest form. It is frozen.
//
// A random move is the next free cell of a deck that holds each cell once. Every order of the deck
// is equally likely, so that cell is uniform over the free ones, whatever was played in between.
#pragma once

#include <vector>

#include "inarow/detect/windows.hpp"
#include "inarow/policies/random.hpp"
#include "inarow/selfplay.hpp"

namespace inarow {

// Cells, by their index in reading order, the first to be dealt at the back.
using Deck = std::vector<int>;

constexpr bool is_all_random(const Match& match) {
  return match.first == Policy::kRandom && match.second == Policy::kRandom;
}

// For a match with `block` or `greedy`: a Fisher-Yates shuffle, which an engine can carry out as it
// deals. The deal that leaves n cells is draw n.
Deck shuffled_deck(int cells, const Dice& dice);

// For a match of `random` against `random`, where nothing disturbs the order: each cell gets a
// stamp, and each player takes its cells in order of time. An engine can find the winning move
// from the stamps without sorting them.
Deck stamped_deck(int cells, const Dice& dice);

constexpr int player_draw(int cell) { return 2 * cell; }
constexpr int time_draw(int cell) { return 2 * cell + 1; }

// The cells that the first player takes if the board fills up.
constexpr int first_players_share(int cells) { return (cells + 1) / 2; }

struct StampedCell {
  Stamp stamp;
  int cell;
};

// Orders one player's cells. Further words settle a tie, so no cell is favoured.
bool comes_before(const StampedCell& a, const StampedCell& b, const Dice& dice);

// The deck that the stamps of all the cells stand for.
Deck sort_into_deck(std::vector<StampedCell> cells, const Dice& dice);

}  // namespace inarow
