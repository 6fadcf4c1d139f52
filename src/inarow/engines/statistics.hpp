// Summaries of a run, for its report.
#pragma once

#include <cstdint>
#include <vector>

#include "inarow/selfplay.hpp"

namespace inarow {

// Counts so many games with that ending, as a Batch defines it, whose first `stones` were given.
void add(int ending, std::uint64_t games, std::size_t stones, SelfplayResult& total);
void add(const SelfplayResult& more, SelfplayResult& total);

struct Share {
  double value = 0, low = 0, high = 1;
};

// With Wilson's 95% interval, which stays honest for rare outcomes and few games.
Share share_of(std::uint64_t hits, std::uint64_t games);

// A win counts 1 for the player, and a draw a half. That is the mean of the shares of games won and
// not lost, and the interval is the mean of theirs, which errs on the wide side.
Share score_of(const SelfplayResult& result, std::size_t player);

// Widens the interval to that many decimals, so that printing it claims no more than is known.
Share round_outwards(const Share& share, int decimals);

struct Bin {
  int shortest = 0, longest = 0;
  std::uint64_t games = 0;
};

// At most `most` bins of equal width, from the shortest game to the longest.
std::vector<Bin> histogram(const std::vector<std::uint64_t>& lengths, int most);

}  // namespace inarow
