// Either side of the sparse join: placements in blocks, each of which shares many diagonals.
#pragma once

#include "nqueens/solvers/split/families/lists.hpp"
#include "nqueens/solvers/split/families/planes.hpp"
#include "support/simd/isa.hpp"

namespace nqueens::split {

// A cover turns the plane of vacant bits round, to tell which bits of a block are in use.
constexpr int kPresent = kVacant;

struct Cover {
  struct Summary {
    Diagonals shared;  // by all placements of the block
    float weakness;    // the visits that it lets through, for each of its placements
  };

  ListRange range;
  Half rows = 0, columns = 0;
  Buffer<Block> blocks;
  std::vector<Summary> summaries;
  Buffer<std::uint16_t> owners;  // the list of each bit

  // The first so many blocks can be streamed. They are the weakest, in falling order, and the rest
  // have a weakness below zero.
  std::size_t streamable = 0;
  Buffer<Code> codes;   // of their bits
  Buffer<Block> index;  // a bit for each of them, in the planes of the diagonals that it shares

  std::size_t bytes() const { return bytes_of(blocks, summaries, owners, codes, index); }
};

// `streamable` is a share of the blocks. Throws Stopped.
Cover make_cover(const support::Isa& isa, const Lists& lists, double streamable,
                 const std::stop_token& stop);

}  // namespace nqueens::split
