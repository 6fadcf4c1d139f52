// The size of a search tree from a sample of each level: Rubinstein's stochastic enumeration.
// Knuth's single walks nearly all die early on a tight board, and so miss most of its tree.
#pragma once

#include <cstddef>
#include <random>
#include <utility>
#include <vector>

#include "nqueens/count.hpp"

namespace nqueens {

constexpr std::size_t kSampledNodes = 128;  // of each level

// Estimates the nodes below `width` nodes, of which `level` is a fair sample. `expand(node, live)`
// appends the children that go on to `live`, and returns how many it tried. Seeded, and in whole
// numbers, so that every machine gets the same.
template <class Node, class Expand>
Count estimate_nodes(std::vector<Node> level, Count width, Expand expand) {
  std::mt19937_64 random(1);
  Count nodes = 0;
  for (std::vector<Node> live; !level.empty(); level.swap(live), live.clear()) {
    std::size_t tried = 0;
    for (const Node& node : level) tried += expand(node, live);
    nodes += width * tried / level.size();
    width = width * live.size() / level.size();
    if (live.size() <= kSampledNodes) continue;
    for (std::size_t i = 0; i < kSampledNodes; ++i)
      std::swap(live[i], live[i + random() % (live.size() - i)]);
    live.resize(kSampledNodes);
  }
  return nodes;
}

}  // namespace nqueens
