// The random scheme in its plainest form: words, picks, decks and columns. It is frozen, since the
// games of a seed depend on every bit. docs/inarow.md defines it.
//
// The generator is ARS-7 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
// 1, 2, 3", 2011): seven rounds of AES on a counter, with the seed as the key.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "inarow/game/geometry.hpp"
#include "inarow/selfplay.hpp"

namespace inarow {

constexpr int kArsRounds = 7;

// 128 bits, the low half first.
using Block = std::array<std::uint64_t, 2>;

constexpr Block round_key(std::uint64_t seed, std::uint64_t round) {
  return {seed + round * 0x9E3779B97F4A7C15, round * 0xBB67AE8584CAA73B};
}

// Portable: it needs no AES instructions.
Block ars(std::uint64_t seed, const Block& counter);

// A block holds one 16-bit word for each of eight games: the layout in which vectors need them.
constexpr int kGamesPerBlock = 8;

constexpr Block counter_of(std::uint64_t game, std::uint64_t draw, std::uint64_t attempt) {
  return {game / kGamesPerBlock, attempt << 32 | draw};
}

constexpr std::uint16_t word_of(const Block& block, std::uint64_t game) {
  return static_cast<std::uint16_t>(block[game / 4 % 2] >> game % 4 * 16);
}

// Lemire's method is exact if it rejects each word whose product has a low half below this.
constexpr std::uint16_t rejection_limit(int choices) { return 0x10000 % choices; }

// Under gravity a game draws single bits, so that a word serves 16 games.
constexpr int kGamesPerWord = 16;

// The draw for the lowest bit of a column's number; the other bits follow.
constexpr int column_draw(int ply) { return 5 * ply; }
constexpr int column_bits(int width) { return std::max<int>(std::bit_width(width - 1U), 1); }

// One game's random numbers. Its draws are numbered, and may be made in any order.
struct Generator {
  std::uint64_t seed, game;

  std::uint16_t word(int draw, std::uint32_t attempt) const {
    return word_of(ars(seed, counter_of(game, draw, attempt)), game);
  }

  // Uniform from 0 to choices - 1.
  int pick(int draw, int choices) const;

  // Uniform over the numbers of column_bits(width) bits.
  int column(int ply, std::uint32_t attempt, int width) const;
};

// Cells, by their index in reading order, the first to be dealt at the back. A random move is the
// next free cell of a deck that holds each cell once. Every order of the deck is equally likely, so
// that cell is uniform over the free ones, whatever was played in between.
using Deck = std::vector<int>;

constexpr bool is_all_random(const Match& match) {
  return match.first == Policy::kRandom && match.second == Policy::kRandom;
}

// For a match with `block` or `greedy`: a Fisher-Yates shuffle, which an engine can carry out as it
// deals. The deal that leaves n cells is draw n.
Deck shuffled_deck(int cells, const Generator& generator);

// For a match of `random` against `random`, where nothing disturbs the order: each cell gets a
// stamp, and each player takes its cells in order of time. An engine can find the winning move
// from the stamps without sorting them. The cells that are `taken` get no stamp.
Deck stamped_deck(int cells, const Generator& generator, const std::vector<int>& taken = {});

constexpr int player_draw(int cell) { return 2 * cell; }
constexpr int time_draw(int cell) { return 2 * cell + 1; }

// The further cells that the first player takes if the board fills up after so many stones.
constexpr int first_players_share(int cells, int stones) {
  return (cells + 1) / 2 - (stones + 1) / 2;
}

// The player who takes a cell in the top bit, and a time in the rest.
using Stamp = std::uint16_t;
constexpr Stamp kSecondPlayersBit = 0x8000;
constexpr Stamp kNoStone = kSecondPlayersBit - 1;  // earlier than no stone of either player

struct StampedCell {
  Stamp stamp;
  int cell;
};

// Orders one player's cells. Further words settle a tie, so no cell is favoured.
template <class AnyGenerator>
bool comes_before(const StampedCell& a, const StampedCell& b, const AnyGenerator& generator) {
  if (a.stamp != b.stamp || a.cell == b.cell) return a.stamp < b.stamp;
  for (std::uint32_t attempt = 1;; ++attempt) {
    const std::uint16_t word_a = generator.word(time_draw(a.cell), attempt);
    const std::uint16_t word_b = generator.word(time_draw(b.cell), attempt);
    if (word_a != word_b) return word_a < word_b;
  }
}

// The place of the move `ply` among the sorted stamps of the cells that so many stones leave free.
constexpr int place_of_move(int ply, int cells, int stones) {
  return ply % 2 * first_players_share(cells, stones) + (ply - stones) / 2;
}

}  // namespace inarow
