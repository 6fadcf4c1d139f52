// The sets of black columns that index the tables, and what each pair of them weighs.
#pragma once

#include <array>
#include <vector>

#include "nqueens/split/kernels.hpp"
#include "nqueens/split/walks.hpp"

namespace nqueens::split {

enum Colour { kBlack, kWhite };

// For one k. The sets are sorted by class, so that a walk wants a prefix of them.
class Columns {
 public:
  Columns(const Board& board, const Walks& walks, int k);

  // The columns of each list. White's list i takes the columns that black's list i leaves.
  std::span<const Half> sets(Colour colour, int parity) const { return sets_[colour][parity]; }

  // How many lists a walk with this key wants.
  int wanted(int parity, Half key) const;

  // For a table of the wanted odd lists by the even lists `stripe`.
  Weights weights(Half key, Lists stripe) const;

 private:
  Scheme scheme_;
  int even_size_;
  std::array<std::array<std::vector<Half>, 2>, 2> sets_;
  std::array<std::vector<Half>, 2> classes_;
};

}  // namespace nqueens::split
