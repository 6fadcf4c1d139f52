// The sets of black columns that index the tables, and what each pair of them weighs.
#pragma once

#include <span>

#include "nqueens/solvers/split/counting/tuning.hpp"
#include "nqueens/solvers/split/kernels/family.hpp"
#include "nqueens/solvers/split/units/walks.hpp"

namespace nqueens::split {

// On an open board of even size, about a third of a table's cells are copies of others.
//
// A colour that leaves the first column free lies in the other N - 1, and can be mirrored there
// without changing colour. That reverses its odd columns, and turns its even list into a twin:
//
//     column    0 1 2 3 4 5 6 7           0 1 2 3 4 5 6 7
//     even      .   .   Q   Q       ->    .   Q   Q   .
//     odd         Q   .   Q   .             .   Q   .   Q
//
// So only one of two twins is joined, and the other is left empty. The last column does the same
// for the odd lists. Twins and reversals are of one class, so any range of whole classes can fold.
class Folding {
 public:
  // Folds nothing.
  Folding() = default;

  // `sets` are a colour's even and odd column sets, of `size` columns each. Those that need no join
  // become kNoColumns.
  Folding(std::array<std::vector<Half>, 2>& sets, int size, bool halves);

  std::size_t copies(int parity) const { return copies_[parity].size(); }

  // Fills the cells that a join left empty.
  void complete_join(Table& table) const;

  // A search takes whole lines, so it folds in another way. Of two twins it leaves out the later
  // one. If it `halves`, one of a list and its reversal needs only the cells with the last column.
  enum class Need { kWholeLine, kLastColumn, kNothing };
  Need need(int even_list) const { return needs_.empty() ? Need::kWholeLine : needs_[even_list]; }

  // Fills the cells that a search did not need.
  void complete_search(Table& table) const;

 private:
  struct Copy {
    int list, twin;
  };

  static void copy_cells(Table& table, int row, int source_row, std::span<const Copy> lists);

  // By column parity.
  std::array<std::vector<Copy>, 2> copies_;
  std::array<std::vector<int>, 2> reversed_;

  // The odd lists that are joined: without the last column, and with it.
  std::array<std::vector<int>, 2> joined_odd_;

  // For the search: the even lists that need nothing and their twins, those that need the last
  // column and their reversals, and the odd lists without that column and their twins.
  std::vector<Need> needs_;
  std::vector<Copy> unsearched_, halved_, odd_twins_;
};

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
    return 1 - static_cast<double>(foldings_[colour].copies(parity)) / std::max(1, size(parity));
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
  std::array<std::array<std::vector<Half>, 2>, 2> sets_, joined_;
  std::array<std::vector<Half>, 2> ranks_;
  std::array<Folding, 2> foldings_;
};

}  // namespace nqueens::split
