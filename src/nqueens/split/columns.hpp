// The sets of black columns that index the tables, and what each pair of them weighs.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "nqueens/split/folding.hpp"
#include "nqueens/split/walks.hpp"

namespace nqueens::split {

enum Colour { kBlack, kWhite };

constexpr Colour other(Colour colour) { return colour == kBlack ? kWhite : kBlack; }

// For one k. The sets are sorted by class, so that a walk wants a prefix of them.
class Columns {
 public:
  Columns(const Board& board, const Walks& walks, int k);

  // The columns of each list. White's list i takes the columns that black's list i leaves.
  std::span<const Half> sets(Colour colour, int parity) const { return sets_[colour][parity]; }

  int size(int parity) const { return static_cast<int>(classes_[parity].size()); }

  // The first list from `list` on that starts a class. Tables are cut there, so that they can fold.
  int next_cut(int parity, int list) const;

  const Folding& folding(Colour colour) const { return foldings_[colour]; }

  // How many lists a walk with this key wants.
  int wanted(int parity, Half key) const;

  // The most that a colour's columns can spread, given their even list.
  std::int64_t widest_spread(Colour colour, int even_list) const {
    return widest_[colour][even_list];
  }

  // For a table of the wanted odd lists by the even lists `stripe`.
  Weights weights(Half key, Lists stripe) const;

 private:
  Scheme scheme_;
  int n_;
  std::array<std::array<std::vector<Half>, 2>, 2> sets_;
  std::array<std::vector<Half>, 2> classes_;
  std::array<std::vector<std::int64_t>, 2> widest_;
  std::array<Folding, 2> foldings_;
};

}  // namespace nqueens::split
