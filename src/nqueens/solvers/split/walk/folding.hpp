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
#pragma once

#include "nqueens/solvers/split/joins/table.hpp"

namespace nqueens::split {

class Folding {
 public:
  // Folds nothing.
  Folding() = default;

  // `sets` are a colour's even and odd column sets, of `size` lines each. Those that need no join
  // become kNoColumns.
  Folding(std::array<std::vector<Half>, 2>& sets, int size);

  std::size_t copies(int parity) const { return copies_[parity].size(); }

  // Fills the cells that a join left empty.
  void unfold(Table& table) const;

  // The converse, for weights: adds each such cell to the one that it would be copied from.
  void fold(Table& table) const;

 private:
  struct Copy {
    int list, twin;
  };

  template <class Move>
  void move_even_lists(Table& table, bool with_last_column, Move move) const;
  template <class Move>
  void move_odd_lists(Table& table, Move move) const;

  // By column parity.
  std::array<std::vector<Copy>, 2> copies_;
  std::array<std::vector<int>, 2> reversed_;

  // The odd lists that are joined: without the last column, and with it.
  std::array<std::vector<int>, 2> joined_odd_;
};

}  // namespace nqueens::split
