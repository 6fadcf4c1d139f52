// The sliced side of the dense join: a cover whose blocks have lanes, each with placements of one
// list.
#pragma once

#include "nqueens/solvers/split/families/lists.hpp"
#include "nqueens/solvers/split/families/planes.hpp"
#include "support/simd/isa.hpp"

namespace nqueens::split {

constexpr int kLaneBits = 8;
constexpr int kBlockLanes = kBlockBits / kLaneBits;

// Blocks whose placements all stand on the diagonals `shared`. A streamed placement on one of those
// matches none.
struct Bundle {
  Diagonals shared;
  int first_block, lanes;  // only its last block has spare lanes
};

struct Slices {
  ListRange range;
  std::uint32_t longest_list = 0;
  Buffer<Block> blocks;
  std::vector<Bundle> bundles;
  std::vector<std::uint16_t> owners;  // the list of each lane

  std::size_t bytes() const { return bytes_of(blocks, bundles, owners); }
};

// Spoils the lists. Throws Stopped.
Slices slice(const support::Isa& isa, Lists& lists, const std::stop_token& stop);

}  // namespace nqueens::split
