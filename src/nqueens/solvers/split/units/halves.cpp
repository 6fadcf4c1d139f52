#include "nqueens/solvers/split/units/halves.hpp"

#include <algorithm>

namespace nqueens::split {

std::uint64_t necklace(std::uint64_t set, int size) {
  std::uint64_t least = set;
  for (int turn = 1; turn < size; ++turn) least = std::min(least, set = rotated(set, size));
  return least;
}

int period(std::uint64_t set, int size) {
  const std::uint64_t twice = set | set << size, all = first_bits(size);
  for (int turn = 1; turn <= size / 2; ++turn)
    if ((twice >> turn & all) == set) return turn;
  return std::max(size, 1);
}

std::uint64_t class_of(std::uint64_t set, int size, bool complement) {
  const std::uint64_t least = std::min(necklace(set, size), necklace(reversed(set, size), size));
  return complement ? std::min(least, class_of(set ^ first_bits(size), size, false)) : least;
}

std::vector<Half> subsets(int size, int members) {
  std::vector<Half> found;
  for (Half set = 0; set < bit(size); ++set)
    if (std::popcount(set) == members) found.push_back(set);
  return found;
}

}  // namespace nqueens::split
