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
// from the stamps without sorting them. The cells that are `taken` get no stamp.
Deck stamped_deck(int cells, const Dice& dice, const std::vector<int>& taken = {});

constexpr int player_draw(int cell) { return 2 * cell; }
constexpr int time_draw(int cell) { return 2 * cell + 1; }

// The further cells that the first player takes if the board fills up after so many stones.
constexpr int first_players_share(int cells, int stones) {
  return (cells + 1) / 2 - (stones + 1) / 2;
}

struct StampedCell {
  Stamp stamp;
  int cell;
};

// Orders one player's cells. Further words settle a tie, so no cell is favoured.
template <class AnyDice>
bool comes_before(const StampedCell& a, const StampedCell& b, const AnyDice& dice) {
  if (a.stamp != b.stamp || a.cell == b.cell) return a.stamp < b.stamp;
  for (std::uint32_t attempt = 1;; ++attempt) {
    const std::uint16_t word_a = dice.word(time_draw(a.cell), attempt);
    const std::uint16_t word_b = dice.word(time_draw(b.cell), attempt);
    if (word_a != word_b) return word_a < word_b;
  }
}

// The place of the move `ply` among the sorted stamps of the cells that so many stones leave free.
constexpr int place_of_move(int ply, int cells, int stones) {
  return ply % 2 * first_players_share(cells, stones) + (ply - stones) / 2;
}

}  // namespace inarow
