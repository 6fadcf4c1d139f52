// The sets of black columns that index the tables, and what each pair of them weighs.
#pragma once

#include <span>

#include "nqueens/solvers/split/counting/folding.hpp"
#include "nqueens/solvers/split/counting/tuning.hpp"
#include "nqueens/solvers/split/units/walks.hpp"

namespace nqueens::split {

enum Colour { kBlack, kWhite };

constexpr Colour other(Colour colour) { return colour == kBlack ? kWhite : kBlack; }

// For one k. The sets are sorted by rank, so that a walk wants a prefix of them.
class ColumnSets {
 public:
  ColumnSets(const Board& board, const Walks& walks, int k, const Tuning& tuning);

  // The columns of each list. White's list takes those that black's of that number leaves.
  std::span<const Half> sets(Colour colour, int parity) const { return sets_[colour][parity]; }

  // The same as a join takes them: none for a list that is folded away.
  std::span<const Half> joined(Colour colour, int parity) const { return joined_[colour][parity]; }

  int size(int parity) const { return static_cast<int>(ranks_[parity].size()); }

  // The first list from `list` on that starts a class. Tables are cut there, so that they can fold.
  int next_cut(int parity, int list) const;

  // One of so many nearly equal pieces of the first `lists`, cut there. It may be empty.
  ListRange piece(int parity, int lists, int pieces, int index) const {
    return {next_cut(parity, index * lists / pieces),
            next_cut(parity, (index + 1) * lists / pieces)};
  }

  const Folding& folding(Colour colour) const { return foldings_[colour]; }

  // The share of the lists that are not folded away.
  double joined_share(Colour colour, int parity) const {
    return 1 - static_cast<double>(foldings_[colour].unjoined(parity)) / std::max(1, size(parity));
  }

  // How many lists a walk with this key wants.
  int wanted(int parity, Half key) const;

  // Of a list that it wants. A cell weighs the lesser of its two lists'.
  std::uint32_t weight(Half key, int parity, int list) const;

  // For a table that slices the wanted lists of one parity, and streams these of the other.
  Weights weights(Half key, int sliced_parity, ListRange streamed) const;

 private:
  Symmetry symmetry_;
  int n_;
  std::array<ListSets, 2> sets_, joined_;
  std::array<std::vector<Half>, 2> ranks_;
  std::array<Folding, 2> foldings_;
};

}  // namespace nqueens::split
