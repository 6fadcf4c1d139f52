// The random numbers, in their plainest form. They are frozen: replays depend on every bit.
//
// The generator is ARS-7 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
// 1, 2, 3", 2011): seven rounds of AES on a counter, with the seed as the key.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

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
struct Dice {
  std::uint64_t seed, game;

  std::uint16_t word(int draw, std::uint32_t attempt) const {
    return word_of(ars(seed, counter_of(game, draw, attempt)), game);
  }

  // Uniform from 0 to choices - 1.
  int pick(int draw, int choices) const;

  // Uniform over the numbers of column_bits(width) bits.
  int column(int ply, std::uint32_t attempt, int width) const;
};

}  // namespace inarow
