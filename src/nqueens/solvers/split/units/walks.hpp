// The units of the split solver. Each is a walk through a few row sets, chosen so that
// neighbours share work. docs/ledger.md defines them; ledgers depend on every detail.
#pragma once

#include "nqueens/core/plan.hpp"
#include "nqueens/solvers/split/units/halves.hpp"

namespace nqueens::split {

// The symmetry that the units rely on.
enum class Symmetry {
  kNone,  // none: a board with constraints, or a tiny one
  kEven,  // an open board of even size
  kOdd,   // an open board of odd size
};

Symmetry symmetry_of(const Board& board);

struct Walk {
  int k = 0;                         // black queens on even rows; it is the same on every step
  std::vector<std::uint64_t> steps;  // each a row set: the rows of the black queens
  int multiplicity = 1;              // how many row sets each step stands for
  // Solutions whose columns have a lower key count twice, and those with a higher key not at all.
  Half key = 0;
  Ranking ranking = Ranking::kRising;
};

class Walks {
 public:
  explicit Walks(const Board& board, Ranking ranking = Ranking::kRising);

  Unit size() const { return static_cast<Unit>(starts_.size()); }
  Walk at(Unit unit) const;

  // Facts about a unit that are quicker to get than all of it.
  std::uint64_t start(Unit unit) const { return starts_[unit]; }  // the first step
  int k(Unit unit) const { return std::popcount(starts_[unit] & kEvenLines); }
  int steps(Unit unit) const;
  Half key(Unit unit) const;

  // The rank of a set of even lines, or on an even board of odd lines too. Zero without symmetry.
  Half rank(Half half) const { return ranks_.empty() ? 0 : ranks_[half]; }

 private:
  void add_plain_walks(int k);
  void add_even_walks(int k);
  void add_odd_walks(int k);

  std::uint64_t next_step(std::uint64_t rows) const;
  bool leads_its_orbit(std::uint64_t rows) const;
  int odd_multiplicity(Half even, Half odd) const;
  std::vector<Half> possible_rows(int parity, int black_queens) const;

  Board board_;
  int n_;
  Symmetry symmetry_;
  Ranking ranking_;
  std::vector<Half> ranks_;
  std::vector<std::vector<Half>> odd_halves_;  // without symmetry, by k
  std::vector<std::uint32_t> starts_;
};

}  // namespace nqueens::split
