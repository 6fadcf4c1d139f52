// The join fills a table by testing pairs of placements, one from each family of a colour. One
// family is sliced, so that a vector operation tests hundreds of them, and the other is streamed
// past it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "nqueens/count.hpp"
#include "nqueens/solvers/split/kernels/family.hpp"
#include "nqueens/solvers/split/kernels/table.hpp"
#include "support/simd/isa.hpp"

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

// A block has lanes, each with placements of one list.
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
Slices slice(const support::Isa& isa, Lists& lists, std::size_t least_bundle,
             const std::stop_token& stop);

// The rows of a stream are cut into groups of up to three: a visit costs a load for each.
constexpr int kMaxGroups = 4;

// The ways to fill each group of rows. The entries are, in order: one that attacks everything (for
// padding), one without queens, the squares, and those of two and three queens.
struct Dictionary {
  static constexpr int kPadding = 0, kNoQueens = 1, kFirstSquare = 2;

  // The next `count` entries each add this square's entry to their parent.
  struct Extension {
    std::uint16_t square, count;
  };

  int groups = 1;
  std::array<int, kMaxGroups> base{};  // a group's fields count from this entry
  std::vector<LatticeSquare> squares;
  std::vector<Extension> extensions;
  std::vector<std::uint16_t> parents;  // of each entry after the squares

  std::size_t size() const { return kFirstSquare + squares.size() + parents.size(); }
};

// A placement is two words. One has its 16 most central diagonals of each slope, which are enough
// to filter by. The other has a field for each group with the number of its entry, and is 0 for
// padding:
//
//     up to 6 queens    |   3   |   3   |
//     7 queens          |   3   | 2 | 2 |      (the most queens of each group)
//     8 queens          | 2 | 2 | 2 | 2 |
//
// A wide field has 16 bits and is times eight, so that one x86 address reaches its entry. A narrow
// one is a byte.
struct Stream {
  static constexpr int kWideScale = 8;
  static constexpr bool is_wide(int group, int groups) { return group < kMaxGroups - groups; }
  static constexpr int first_byte(int group, int groups) {
    return group + std::min(group, kMaxGroups - groups);
  }

  static constexpr std::size_t kSlack = 16;  // the arrays may be read this far past their end

  Stream(const Lists& lists, const RowMasks& allowed);

  std::uint32_t central(Diagonals all) const {
    return (all >> first_falling & 0xffff) | (all >> (kFirstRising + first_rising) & 0xffff) << 16;
  }

  ListRange range;
  std::vector<std::uint32_t> starts;  // of each list, and the end of the last
  std::uint32_t longest_list = 0;
  int first_falling = 0, first_rising = 0;
  Buffer<std::uint32_t> diagonals, codes;
  Dictionary dictionary;

  std::size_t bytes() const {
    return bytes_of(starts, diagonals, codes, dictionary.squares, dictionary.extensions,
                    dictionary.parents);
  }
};

// How the diagonals of a colour's two families lie to each other on the board.
//
// The streamed family's falling diagonal f is the sliced family's f + falling, and likewise for the
// rising ones. If one family is stored upside down, f is instead the rising diagonal falling - f.
struct Alignment {
  int falling = 0, rising = 0;
  bool is_flipped = false;

  bool operator==(const Alignment&) const = default;

  // From a streamed diagonal to a sliced one, as bits of Diagonals. It may be kNoDiagonal.
  constexpr int operator()(int diagonal) const {
    const bool is_rising = diagonal >= kFirstRising;
    const int own = diagonal % kFirstRising;
    const int other = (is_rising ? rising : falling) + (is_flipped ? -own : own);
    if (other < 0 || other >= kDiagonalsPerSlope) return kNoDiagonal;
    return other + (is_rising != is_flipped ? kFirstRising : 0);
  }

  // The sliced diagonals that the streamed family can reach, as it numbers them.
  constexpr Diagonals to_streamed(Diagonals sliced) const {
    const Alignment back = swapped();
    Diagonals streamed = 0;
    for (sliced &= ~bit(kVacant); sliced;) streamed |= bit(back(pop_lowest(sliced)));
    return streamed & ~bit(kNoDiagonal);
  }

  // With the roles of the two families exchanged.
  constexpr Alignment swapped() const {
    return is_flipped ? Alignment{rising, falling, true} : Alignment{-falling, -rising, false};
  }

  // With the streamed family's rows 0 to `last_row` in reverse.
  constexpr Alignment flipped(int last_row) const {
    const int axis = (is_flipped ? -1 : 1) * (last_row + kMaxHalf - 1);
    return {rising + axis, falling + axis, !is_flipped};
  }
};

// A thread's working memory for the joins.
struct JoinScratch {
  Buffer<Plane> safe;  // the placements of a block that each group of streamed queens spares
  Buffer<std::uint16_t> lane_counts;
  Buffer<std::uint32_t> survivors;
};

struct Join {
  const support::Isa& isa;
  Alignment alignment;
  JoinScratch& scratch;
  const std::stop_token& stop;
};

// Adds to each cell the pairs of placements, from its two lists, that share no diagonal. Throws
// std::overflow_error if a cell might not hold its pairs.
void run_join(const Stream& stream, const Slices& slices, const Join& join, Table& table);

}  // namespace nqueens::split
