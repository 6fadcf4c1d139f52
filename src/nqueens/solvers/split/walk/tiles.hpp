// Hands out the families of one board, ready for a join. A large family comes in tiles of whole
// lists, so that memory stays bounded.
#pragma once

#include "nqueens/solvers/split/families/cover.hpp"
#include "nqueens/solvers/split/families/slices.hpp"
#include "nqueens/solvers/split/families/stream.hpp"
#include "nqueens/solvers/split/walk/cache.hpp"
#include "nqueens/solvers/split/walk/column_sets.hpp"
#include "nqueens/solvers/split/walk/tuning.hpp"

namespace nqueens::split {

// Names the first tile of some lists of a family.
struct TileKey {
  JoinKind join;
  bool is_sliced;
  int k;
  Colour colour;
  int column_parity;
  Half rows;
  ListRange lists;

  auto operator<=>(const TileKey&) const = default;
};

// What all threads that count one board share.
struct Shared {
  Shared(const Board& the_board, Ranking ranking, const support::Isa& the_isa,
         const Tuning& the_tuning);

  // As `tuning` folds them.
  void list_columns();

  const Board board;
  const Symmetry symmetry;
  const support::Isa isa;
  Tuning tuning;
  const Walks walks;
  std::vector<ColumnSets> columns;  // by k
  Cache<TileKey> cache;
};

// The placements that so many lists of a family are expected to have.
double expected_placements(const Shared& shared, int k, Colour colour, int column_parity,
                           int lists);

// One thread's way to the tiles.
class Tiles {
 public:
  // What the tiles have cost this thread, and what they would have if none had been in the cache.
  struct Bill {
    double spent = 0;
    std::array<std::array<double, 2>, 2> worth{};  // by colour and column parity
  };

  explicit Tiles(Shared& shared) : shared_(shared) {}

  // A Stream, Slices or Cover, as the key says. Get the sliced tile first, and hold only one.
  template <class Tile>
  std::shared_ptr<const Tile> get(const TileKey& key, const std::stop_token& stop);

  Bill bill;

 private:
  template <class Tile>
  Tile build(const TileKey& key, Lists& lists, std::size_t limit, const std::stop_token& stop);

  Shared& shared_;
  Lists lists_;  // keeps its room for the next tile
};

}  // namespace nqueens::split
