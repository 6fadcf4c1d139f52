// How the work of a walk is cut up. It is the same for all walks of one k and key.
#pragma once

#include <random>

#include "nqueens/solvers/split/walk/tiles.hpp"

namespace nqueens::split {

// Some even lists and some odd ones, which make a piece of a table.
using Area = std::array<ListRange, 2>;

// Neighbouring walks have one half of their rows in common. This is the column parity of the
// colour's families in that half.
int lasting_parity(Symmetry symmetry, Colour colour);

struct Layout {
  Layout(const Shared& shared, int the_k, Half the_key);

  // A part is one stripe, over one stage of the legs. The parts of a stage come together.
  int parts() const { return stages * stripes; }
  Area stripe(int index) const;

  int k;
  Half key;
  const ColumnSets& columns;
  std::array<int, 2> lists;  // by column parity: the walk wants the first so many
  Colour heavy;              // has more queens. The light colour is always joined densely
  JoinKind heavy_join;
  int sliced, streamed;  // the column parities. Stripes share out the streamed lists
  int stripes;
  int stages;  // more than one only if the cache cannot hold all sliced families of the walk

  // Expected of all the heavy colour's families in a walk, by column parity.
  std::array<double, 2> bytes{};
};

// One stripe, and of a large sliced family about one tile: the least on which the joins have the
// size that they have in a real run.
struct Patch {
  Area area;
  std::array<int, 2> pieces;  // of the whole table, by column parity

  bool is_empty() const { return area[0].size() == 0 || area[1].size() == 0; }
};

Patch random_patch(const Shared& shared, const Layout& layout, std::mt19937_64& random);

}  // namespace nqueens::split
