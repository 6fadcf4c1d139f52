#include "inarow/engines/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace inarow {

void add(int ending, std::uint64_t games, std::size_t stones, SelfplayResult& total) {
  const int cells = static_cast<int>(total.lengths.size()) - 1;
  const std::size_t length = std::min(ending + 1, cells);
  (ending == cells ? total.draws : ending % 2 == 0 ? total.first_wins : total.second_wins) += games;
  total.lengths[length] += games;
  total.moves += games * (length - stones);
  total.games += games;
}

void add(const SelfplayResult& more, SelfplayResult& total) {
  total.games += more.games;
  total.first_wins += more.first_wins;
  total.second_wins += more.second_wins;
  total.draws += more.draws;
  total.moves += more.moves;
  total.seconds += more.seconds;
  std::ranges::transform(total.lengths, more.lengths, total.lengths.begin(), std::plus());
}

Share share_of(std::uint64_t hits, std::uint64_t games) {
  if (games == 0) return {};
  constexpr double kZ = 1.959963984540054;
  const auto n = static_cast<double>(games);
  const double p = static_cast<double>(hits) / n;
  const double pull = kZ * kZ / n;
  const double centre = (p + pull / 2) / (1 + pull);
  const double margin = std::sqrt(pull * (p * (1 - p) + pull / 4)) / (1 + pull);
  return {p, hits == 0 ? 0 : centre - margin, hits == games ? 1 : centre + margin};
}

Share score_of(const SelfplayResult& result, std::size_t player) {
  const std::uint64_t wins = player == 0 ? result.first_wins : result.second_wins;
  const Share won = share_of(wins, result.games);
  const Share not_lost = share_of(wins + result.draws, result.games);
  return {std::midpoint(won.value, not_lost.value), std::midpoint(won.low, not_lost.low),
          std::midpoint(won.high, not_lost.high)};
}

Share round_outwards(const Share& share, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return {share.value, std::floor(share.low * scale) / scale,
          std::ceil(share.high * scale) / scale};
}

std::vector<Bin> histogram(const std::vector<std::uint64_t>& lengths, int most) {
  int first = 0, end = static_cast<int>(lengths.size());
  while (first < end && lengths[first] == 0) ++first;
  while (first < end && lengths[end - 1] == 0) --end;
  const int width = (end - first + most - 1) / most;
  std::vector<Bin> bins;
  for (int from = first; from < end; from += width) {
    const int to = std::min(from + width, end);
    bins.push_back({from, to - 1, std::reduce(lengths.begin() + from, lengths.begin() + to)});
  }
  return bins;
}

}  // namespace inarow
