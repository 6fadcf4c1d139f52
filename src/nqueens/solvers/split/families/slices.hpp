// The sliced side of the dense join: a family in blocks whose lanes each hold placements of one
// list, and a tree that tells which blocks a streamed placement can skip.
#pragma once

#include "nqueens/solvers/split/families/lists.hpp"
#include "nqueens/solvers/split/families/planes.hpp"
#include "support/simd/isa.hpp"

namespace nqueens::split {

constexpr int kLaneBits = 16;
constexpr int kBlockLanes = kBlockBits / kLaneBits;

// Every placement under a node stands on the diagonals `shared`, so a streamed placement on one of
// them matches none.
struct Node {
  Diagonals shared = 0;  // beyond those of the parent
  int first_block = 0, last_block = 0;
  int right = 0;  // the second child, or 0 in a leaf; the first child is the next node

  bool is_leaf() const { return right == 0; }
};

struct Slices {
  ListRange range;
  std::uint32_t longest_list = 0;
  Buffer<Block> blocks;
  std::vector<Node> tree;             // empty if the family is
  std::vector<std::uint16_t> owners;  // the list of each lane

  std::size_t bytes() const { return bytes_of(blocks, tree, owners); }
};

// The lists must be padded to whole lanes. Spoils them.
Slices slice(const support::Isa& isa, Lists& lists);

}  // namespace nqueens::split
