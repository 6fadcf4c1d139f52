// A sample is some legs of one patch, since the speed of a join depends on its size.
#include "nqueens/solvers/split/walk/sampler.hpp"

#include <cmath>
#include <random>

#include "support/stopwatch.hpp"

namespace nqueens::split {
namespace {

// For how many joins a run builds a tile of the lasting families, or of the others. A key has about
// as many walks as lists.
double joins_per_tile(const Shared& shared, const Layout& layout, bool is_lasting, int neighbours) {
  const int n = shared.board.size(), lists = std::max(1, layout.lists[1]);
  if (shared.symmetry == Symmetry::kNone) return is_lasting ? lists : 1;
  const bool is_even = shared.symmetry == Symmetry::kEven;
  const double in_a_walk = is_even ? 2 : 1.5;
  if (is_lasting) return in_a_walk * (layout.stages == 1 ? std::min(neighbours, lists) : 1);
  if (layout.bytes[0] + layout.bytes[1] > static_cast<double>(shared.cache.budget()))
    return in_a_walk;
  // Neighbours turn the other half to each of its rotations, and on an even board flip it too. The
  // walks of the next key start again from the first half.
  const int keys = std::clamp(neighbours / lists, 1, std::max(1, lists / n));
  return in_a_walk * std::min(neighbours, is_even || keys > 1 ? n * keys : n / 2);
}

}  // namespace

Sample sample_walk(const Shared& shared, const Walk& walk, double share, int neighbours,
                   std::uint64_t seed, Workspace& workspace, const std::stop_token& stop) {
  const Layout layout(shared, walk.k, walk.key);
  const std::vector<Step> steps =
      steps_of(walk, shared.board.size(), shared.symmetry, layout.heavy);
  const std::vector<Leg> legs = legs_of(steps, layout.heavy);
  if (legs.empty()) return {};

  std::mt19937_64 random(seed);
  const Patch patch = random_patch(shared, layout, random);
  if (patch.is_empty()) return {};
  const std::array<int, 2>& pieces = patch.pieces;
  const Stripe stripe(shared, layout, patch.area, stop);

  const auto all_legs = static_cast<double>(legs.size());
  const double taken =
      std::clamp(std::floor(share * all_legs * pieces[0] * pieces[1]), 1.0, all_legs);
  const std::size_t first = random() % legs.size();
  // In a whole walk, the leg before has often left the light table behind.
  const Colour light = other(layout.heavy);
  const Shape& before = legs[(first + legs.size() - 1) % legs.size()].back()[light];
  workspace.contents = {};
  if (taken < all_legs && before == legs[first].front()[light])
    stripe.table_of(light, before, workspace);

  const Tiles::Bill& bill = workspace.tiles.bill = {};
  const support::Stopwatch clock;
  Count total = 0;
  for (std::size_t turn = 0; turn < static_cast<std::size_t>(taken); ++turn)
    total += stripe.count(legs[(first + turn) % legs.size()], workspace);
  const double joining = clock.seconds() - bill.spent;

  // A tile of even lists serves all the pieces of the odd ones, and the reverse.
  const auto building = [&](int walks) {
    double seconds = 0;
    for (const Colour colour : {kBlack, kWhite}) {
      for (const int parity : {0, 1}) {
        const bool is_lasting = parity == lasting_parity(shared.symmetry, colour);
        seconds += bill.worth[colour][parity] / pieces[1 - parity] /
                   joins_per_tile(shared, layout, is_lasting, walks);
      }
    }
    return seconds;
  };
  const double scale = all_legs / taken * pieces[0] * pieces[1];
  return {.count = walk.multiplicity * static_cast<double>(total) * scale,
          .seconds = (joining + building(neighbours)) * scale,
          .saved_seconds = (building(1) - building(neighbours)) * scale};
}

}  // namespace nqueens::split
