// The random scheme is frozen: if one of the fixed values here fails, mend the code.
#include <gtest/gtest.h>

#include <map>

#include "inarow/game/random.hpp"

namespace inarow {
namespace {

// From Random123's ARS4x32_R<7>.
TEST(Random, MatchesTheAuthorsOwnGenerator) {
  EXPECT_EQ(ars(0, {0, 0}), (Block{0xc45798f3dacf61ff, 0x101e27f3113c7eeb}));
  EXPECT_EQ(ars(UINT64_MAX, {UINT64_MAX, UINT64_MAX}),
            (Block{0xd1121a9c5e39c131, 0x9372482dba0a9803}));
  EXPECT_EQ(ars(0x0123456789abcdef, {0x243f6a8885a308d3, 0x13198a2e03707344}),
            (Block{0x5405804317e820a0, 0xcf711e010bae9e7c}));
}

std::uint64_t digest(const Deck& deck) {
  std::uint64_t sum = 0;
  for (const int cell : deck) sum = sum * 1000003 + cell;
  return sum;
}

// From a separate implementation of docs/inarow.md, built on Random123.
TEST(Random, DecksAreFrozen) {
  const Generator generator = {0x0123456789abcdef, (std::uint64_t{1} << 40) + 5};
  EXPECT_EQ(shuffled_deck(9, generator), (Deck{8, 5, 0, 6, 1, 4, 7, 2, 3}));
  EXPECT_EQ(stamped_deck(9, generator), (Deck{6, 7, 4, 8, 0, 3, 2, 5, 1}));
  EXPECT_EQ(digest(shuffled_deck(1024, generator)), 15014830490208181284U);
  EXPECT_EQ(digest(stamped_deck(1024, generator)), 7639865108626994560U);
}

TEST(Random, EveryPickHasAsManyWords) {
  for (const int choices : {1, 3, 9, 225, 361, 1023, 1024}) {
    std::vector<int> words(choices);
    for (int word = 0; word < 0x10000; ++word)
      if ((word * choices & 0xffff) >= rejection_limit(choices)) ++words[word * choices >> 16];
    EXPECT_EQ(words, std::vector<int>(choices, 0x10000 / choices));
  }
}

TEST(Random, EveryOrderOfADeckIsEquallyLikely) {
  constexpr int kOrders = 120, kEach = 500;
  using MakeDeck = Deck (*)(int, const Generator&);
  const MakeDeck plain = [](int cells, const Generator& generator) {
    return stamped_deck(cells, generator);
  };
  const MakeDeck from_a_position = [](int cells, const Generator& generator) {
    return stamped_deck(cells + 3, generator, {6, 0, 2});
  };
  for (const MakeDeck make_deck : {shuffled_deck, plain, from_a_position}) {
    std::map<Deck, int> counts;
    for (int game = 0; game < kOrders * kEach; ++game) ++counts[make_deck(5, {1, 0U + game})];
    ASSERT_EQ(counts.size(), kOrders);
    double chi_square = 0;
    for (const auto& [deck, count] : counts)
      chi_square += 1.0 * (count - kEach) * (count - kEach) / kEach;
    EXPECT_NEAR(chi_square, kOrders - 1, 62);  // four standard deviations
  }
}

}  // namespace
}  // namespace inarow
