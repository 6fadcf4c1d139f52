// Placements stored sideways, so that one vector operation tests hundreds of them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace nqueens::split {

static_assert(std::endian::native == std::endian::little, "words are also read in halves");

constexpr int kBlockBits = 512;
constexpr int kPlaneWords = kBlockBits / 64;

// One bit for each placement of a block.
struct alignas(64) Plane {
  std::array<std::uint64_t, kPlaneWords> words;
};

// 512 placements, transposed: plane d tells which of them stand on diagonal d.
using Block = std::array<Plane, 64>;

}  // namespace nqueens::split
