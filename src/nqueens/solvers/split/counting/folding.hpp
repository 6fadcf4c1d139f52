// On an open board a colour's queens can move sideways if they leave an edge free, so some cells of
// its table are copies of others. A folding says which need not be filled, and copies them.
//
// A colour that leaves the last two columns free can slide onto them. On an even board, one that
// leaves the first column free can also be mirrored in the other N - 1. That reverses its odd
// columns, and turns its even list into a twin:
//
//     column    0 1 2 3 4 5 6 7           0 1 2 3 4 5 6 7
//     even      .   .   Q   Q       ->    .   Q   Q   .
//     odd         Q   .   Q   .             .   Q   .   Q
//
// The last column does the same for the odd lists. Neither move changes the class of a list, so any
// range of whole classes can fold.
#pragma once

#include <span>

#include "nqueens/solvers/split/kernels/family.hpp"

namespace nqueens::split {

// A colour's sets of even columns, and of odd ones. Those of one class are in rising order.
using ListSets = std::array<std::vector<Half>, 2>;

class Folding {
 public:
  // Folds nothing.
  Folding() = default;

  // Unless it `halves`, a search takes each line whole or not at all. Halving needs inner queens.
  Folding(const ListSets& sets, int n, bool halves);

  // A join takes whole lists, and only one of two twins. This makes the other kNoColumns.
  void drop_unjoined(ListSets& sets) const;
  std::size_t unjoined(int parity) const { return copies_[parity].size(); }

  // Fills the cells that a join left empty.
  void complete_join(Table& table) const;

  // A search skips one of two twin lines. Of most others it needs only the cells with the last
  // column, since the rest can move.
  enum class Need { kWholeLine, kLastColumn, kNothing };
  Need need(int even_list) const { return needs_.empty() ? Need::kWholeLine : needs_[even_list]; }

  // Fills the cells that a search did not need. The table's rows are the lists of that parity.
  void complete_search(Table& table, int sliced_parity) const;

 private:
  struct Copy {
    int list, source;
  };

  void find_twins(const ListSets& sets, int parity, int size, bool halves);
  void find_slides(const ListSets& sets, int parity, int size);
  static void copy_cells(Table& table, int row, int source_row, std::span<const Copy> lists);

  // By column parity.
  std::array<std::vector<Copy>, 2> copies_;
  std::array<std::vector<int>, 2> reversed_;

  // The odd lists that are joined: without the last column, and with it.
  std::array<std::vector<int>, 2> joined_odd_;

  // For the search: the lists that slide, by parity; the even lists that need nothing, and their
  // twins; those that are halved by a mirror, and their reversals; and the odd lists' twins.
  std::vector<Need> needs_;
  std::array<std::vector<Copy>, 2> slides_;
  std::vector<Copy> unsearched_, halved_, odd_twins_;
};

}  // namespace nqueens::split
