// The streamed side of the dense join.
#pragma once

#include <algorithm>

#include "nqueens/solvers/split/families/lists.hpp"

namespace nqueens::split {

// The rows are cut into groups of up to three: a visit costs a load for each.
constexpr int kMaxGroups = 4;

// A colour with more in a family is always joined sparsely.
constexpr int kMaxStreamedQueens = 8;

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

}  // namespace nqueens::split
