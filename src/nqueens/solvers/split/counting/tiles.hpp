// What all threads share of one board, and its families, ready for a kernel. A large family comes
// in tiles of whole lists, so that memory stays bounded.
#pragma once

#include "nqueens/solvers/split/counting/cache.hpp"
#include "nqueens/solvers/split/counting/column_sets.hpp"
#include "nqueens/solvers/split/counting/tuning.hpp"
#include "nqueens/solvers/split/kernels/join.hpp"
#include "nqueens/solvers/split/kernels/search.hpp"

namespace nqueens::split {

// Names the first tile of some lists of a family.
struct TileName {
  enum Use { kStreamed, kSliced, kOuter } use;
  int k;
  Colour colour;
  int column_parity;
  Half rows;
  ListRange lists;

  auto operator<=>(const TileName&) const = default;
};

// What all threads that count one board share.
struct BoardState {
  BoardState(const Board& the_board, Ranking ranking, const support::Isa& the_isa,
             const Tuning& the_tuning);

  const Board board;
  const Symmetry symmetry;
  const support::Isa isa;
  Tuning tuning;
  const Walks walks;
  std::vector<ColumnSets> columns;            // by k
  std::vector<std::array<Prices, 2>> prices;  // by k and colour
  mutable Cache<TileName> cache;
};

// One thread's way to the tiles.
class Tiles {
 public:
  // What the tiles have cost this thread, and what they would have if none had been in the cache.
  struct Bill {
    double spent = 0;
    std::array<std::array<double, 2>, 2> uncached{};  // by colour and column parity
  };

  explicit Tiles(const BoardState& shared) : shared_(shared) {}

  // A Stream, Slices or OuterLists, as the name says.
  template <class Tile>
  std::shared_ptr<const Tile> get(const TileName& name, const std::stop_token& stop);

  Bill bill;

 private:
  template <class Tile>
  Tile build(const TileName& name, const std::stop_token& stop);

  const BoardState& shared_;
  Lists lists_;  // keeps its room for the next tile
};

}  // namespace nqueens::split
