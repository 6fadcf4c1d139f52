#include "inarow/game/random.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace inarow {
namespace {

// Multiplication by x in the field of AES.
constexpr std::uint8_t twice(std::uint8_t byte) {
  return static_cast<std::uint8_t>(byte << 1 ^ (byte >> 7) * 0x1b);
}

// The S-box of FIPS 197: the inverse in that field, and then an affine map.
constexpr auto kSubstitutes = [] {
  std::array<std::uint8_t, 256> powers_of_3{1}, table{0x63};
  for (int i = 1; i <= 255; ++i) powers_of_3[i] = powers_of_3[i - 1] ^ twice(powers_of_3[i - 1]);
  for (int i = 0; i < 255; ++i) {
    std::uint8_t image = 0x63;
    for (int turn = 0; turn <= 4; ++turn) image ^= std::rotl(powers_of_3[255 - i], turn);
    table[powers_of_3[i]] = image;
  }
  return table;
}();

// What a byte in the top row adds to its column, by SubBytes and MixColumns.
constexpr auto kMixed = [] {
  std::array<std::uint32_t, 256> table{};
  for (int i = 0; i < 256; ++i)
    table[i] = twice(kSubstitutes[i]) * 0x01000001U ^ kSubstitutes[i] * 0x01010100U;
  return table;
}();

using AesState = std::array<std::uint32_t, 4>;

constexpr AesState state_of(const Block& block) {
  return {static_cast<std::uint32_t>(block[0]), static_cast<std::uint32_t>(block[0] >> 32),
          static_cast<std::uint32_t>(block[1]), static_cast<std::uint32_t>(block[1] >> 32)};
}

template <class Table>
AesState aes_round(const AesState& state, const Table& table, const Block& key) {
  AesState next = state_of(key);
  for (int column = 0; column < 4; ++column)
    for (int row = 0; row < 4; ++row)
      next[column] ^=
          std::rotl<std::uint32_t>(table[state[(column + row) % 4] >> 8 * row & 0xff], 8 * row);
  return next;
}

}  // namespace

Block ars(std::uint64_t seed, const Block& counter) {
  const Block key = round_key(seed, 0);
  AesState state = state_of({counter[0] ^ key[0], counter[1] ^ key[1]});
  for (int round = 1; round < kArsRounds; ++round)
    state = aes_round(state, kMixed, round_key(seed, round));
  state = aes_round(state, kSubstitutes, round_key(seed, kArsRounds));
  return {std::uint64_t{state[1]} << 32 | state[0], std::uint64_t{state[3]} << 32 | state[2]};
}

int Generator::column(int ply, std::uint32_t attempt, int width) const {
  const Generator shared = {seed, game / kGamesPerWord};
  int number = 0;
  for (int bit = 0; bit < column_bits(width); ++bit)
    number |= (shared.word(column_draw(ply) + bit, attempt) >> game % kGamesPerWord & 1) << bit;
  return number;
}

int Generator::pick(int draw, int choices) const {
  for (std::uint32_t attempt = 0;; ++attempt) {
    const int product = word(draw, attempt) * choices;
    if ((product & 0xffff) >= rejection_limit(choices)) return product >> 16;
  }
}

Deck shuffled_deck(int cells, const Generator& generator) {
  Deck deck(cells);
  std::iota(deck.begin(), deck.end(), 0);
  for (int top = cells - 1; top > 0; --top)
    std::swap(deck[top], deck[generator.pick(top, top + 1)]);
  return deck;
}

Deck stamped_deck(int cells, const Generator& generator, const std::vector<int>& taken) {
  const int stones = static_cast<int>(taken.size());
  std::vector<StampedCell> stamped;
  int owed_to_first = first_players_share(cells, stones), left = cells - stones;
  for (int cell = 0; cell < cells; ++cell) {
    if (std::ranges::find(taken, cell) != taken.end()) continue;
    const bool is_firsts = generator.pick(player_draw(cell), left--) < owed_to_first;
    owed_to_first -= is_firsts ? 1 : 0;
    const int time = generator.word(time_draw(cell), 0) % kSecondPlayersBit;
    stamped.push_back({static_cast<Stamp>(is_firsts ? time : time + kSecondPlayersBit), cell});
  }
  std::ranges::sort(stamped,
                    [&](const auto& a, const auto& b) { return comes_before(a, b, generator); });
  Deck deck;
  for (int ply = cells - 1; ply >= stones; --ply)
    deck.push_back(stamped[place_of_move(ply, cells, stones)].cell);
  return deck;
}

}  // namespace inarow
