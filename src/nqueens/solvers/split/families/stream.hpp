// The streamed side of the dense join.
#pragma once

#include "nqueens/solvers/split/families/lists.hpp"

namespace nqueens::split {

// The dense join takes this many streamed placements at a time.
constexpr int kStreamStep = 4;

// The rows are cut into groups of up to three: a visit costs a load for each.
constexpr int kMaxGroups = kMaxQueens / 3;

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

// Lists whose codes have a field of 16 bits for each group: the number of its entry, times eight so
// that one x86 address reaches it. The code 0 is padding.
struct Stream : Lists {
  static constexpr int kFieldBits = 16, kFieldScale = 8;

  // `lists` must be padded to kStreamStep.
  Stream(Lists lists, const RowMasks& allowed);

  Dictionary dictionary;

  std::size_t bytes() const {
    return bytes_of(starts, placements.diagonals, placements.codes, dictionary.squares,
                    dictionary.extensions, dictionary.parents);
  }
};

}  // namespace nqueens::split
