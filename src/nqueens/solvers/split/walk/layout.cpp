#include "nqueens/solvers/split/walk/layout.hpp"

#include <cmath>

namespace nqueens::split {
namespace {

// Families differ from the expected size, and a stripe that overflows its tile leaves a poor one.
constexpr double kTileFill = 0.7;

// The rest of the cache is for the tiles that come and go.
constexpr double kLastingShare = 0.75;

int pieces(double size, double piece, int most) {
  return static_cast<int>(std::clamp<double>(std::ceil(size / piece), 1, std::max(most, 1)));
}

}  // namespace

int lasting_parity(Symmetry symmetry, Colour colour) {
  return symmetry == Symmetry::kEven ? other(colour) : colour;
}

// The sparse join slices the lasting family, whose costly cover serves many walks. It streams the
// other, a tile for each stripe, so that a thread seldom waits for one that another is building.
Layout::Layout(const Shared& shared, int the_k, Half the_key)
    : k(the_k),
      key(the_key),
      columns(shared.columns[k]),
      lists{columns.wanted(0, key), columns.wanted(1, key)} {
  const Tuning& tuning = shared.tuning;
  const int n = shared.board.size(), black = 2 * k - n % 2, lead = 2 * black - n;
  const int queens = std::max(black, n - black);
  heavy = lead >= 0 ? kBlack : kWhite;
  const bool is_sparse = std::abs(lead) >= tuning.sparse_lead || queens > 2 * kMaxStreamedQueens;
  heavy_join = is_sparse ? JoinKind::kSparse : JoinKind::kDense;
  // On an odd board black has a queen more on even columns. Longer lists fill and prune lanes
  // better, but a small board gains more from fewer lanes.
  const int dense_sliced = n % 2 == 1 && n > kSmallBoard ? 0 : 1;
  sliced = is_sparse ? lasting_parity(shared.symmetry, heavy) : dense_sliced;
  if (tuning.swaps_sides) sliced = 1 - sliced;
  streamed = 1 - sliced;
  assert(sliced == 1 || columns.joined_share(heavy, 0) == 1);  // as Folding needs
  const auto cells = static_cast<double>(tuning.stripe_cells[static_cast<int>(heavy_join)]);
  stripes = pieces(1.0 * lists[0] * lists[1], cells, lists[streamed]);
  stages = 1;
  if (!is_sparse) return;

  // A rotation gives a half as many shapes as it has queens.
  const int shapes = queens / 2;
  const auto placements = [&](int parity) {
    return expected_placements(shared, k, heavy, parity, lists[parity]);
  };
  bytes[streamed] = kStreamedBytes * shapes * placements(streamed);
  bytes[sliced] = kSlicedBytes * shapes * placements(sliced);
  const double tile = kTileFill * static_cast<double>(tuning.own_placements);
  stripes = std::max(stripes, pieces(placements(streamed), tile, lists[streamed]));
  if (stripes > 1 && shared.symmetry != Symmetry::kNone)
    stages = pieces(bytes[sliced], kLastingShare * static_cast<double>(shared.cache.budget() + 1),
                    queens);
}

Area Layout::stripe(int index) const {
  Area area = {ListRange{0, lists[0]}, ListRange{0, lists[1]}};
  area[streamed] = columns.piece(streamed, lists[streamed], stripes, index);
  return area;
}

Patch random_patch(const Shared& shared, const Layout& layout, std::mt19937_64& random) {
  const double placements = expected_placements(shared, layout.k, layout.heavy, layout.sliced,
                                                layout.lists[layout.sliced]);
  Patch patch{};
  patch.pieces[layout.streamed] = layout.stripes;
  patch.pieces[layout.sliced] =
      1 + static_cast<int>(placements / static_cast<double>(shared.tuning.shared_placements));
  for (const int parity : {0, 1})
    patch.area[parity] = layout.columns.piece(parity, layout.lists[parity], patch.pieces[parity],
                                              static_cast<int>(random() % patch.pieces[parity]));
  return patch;
}

}  // namespace nqueens::split
