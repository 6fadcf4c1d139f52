// The two forms in which a family enters a join. One side is streamed, a placement at a time. The
// other is sliced into blocks, so that one vector operation tests hundreds of its placements.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "nqueens/split/family.hpp"

namespace nqueens::split {

// A range of lists, by their positions in a sub-lattice's order of column sets.
struct Lists {
  int first = 0, last = 0;

  int size() const { return last - first; }
  bool operator==(const Lists&) const = default;
};

// Generates lists from `wanted.first` on, until `out` holds about `limit` placements. Each list is
// padded to a multiple of `step`. Returns where each starts, and where the last one ends.
std::vector<std::uint32_t> generate(const Family& family, std::span<const Half> column_sets,
                                    Lists wanted, std::size_t limit, int step, Placements& out,
                                    const std::stop_token& stop);

constexpr int kStreamStep = 4;  // the dense join takes this many placements at a time

struct Stream {
  Lists lists;
  std::vector<std::uint32_t> start;  // of each list in `placements`
  Placements placements;
  Dictionary dictionary;

  std::size_t bytes() const;
};

constexpr int kBlockBits = 512;
constexpr int kBlockWords = kBlockBits / 64;
constexpr int kLaneBits = 16;
constexpr int kBlockLanes = kBlockBits / kLaneBits;

// One bit for each placement of a block.
struct alignas(64) Plane {
  std::array<std::uint64_t, kBlockWords> words;
};

// 512 placements, transposed: plane d tells which of them stand on diagonal d.
using Block = std::array<Plane, 64>;

// Every placement under a node stands on the diagonals `shared`, so a streamed placement on one of
// them can skip all its blocks.
struct Node {
  Diagonals shared = 0;  // beyond those of the parent
  int first_block = 0, last_block = 0;
  int right = 0;  // the second child, or 0 in a leaf; the first child is the next node
};

struct Slices {
  Lists lists;
  Buffer<Block> blocks;
  std::vector<Node> tree;
  std::vector<std::uint16_t> owners;  // the list of each lane, or of each bit

  std::size_t bytes() const;
};

// For the dense join: each 16-bit lane holds placements of one list. Takes lists padded to whole
// lanes, and reorders them.
Slices slice_by_lanes(Lists lists, Placements& placements);

// For the sparse join: each leaf is one block, of placements that share as many diagonals as can
// be found. Reorders the placements.
Slices slice_by_bits(Lists lists, Placements& placements);

}  // namespace nqueens::split
