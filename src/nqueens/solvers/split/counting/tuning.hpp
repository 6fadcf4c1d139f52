// The choices that only the time depends on, a model of that time, and how they shrink to fit the
// memory. Tests and the fuzzer change them, to take small boards down the paths of large ones.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "nqueens/core/plan.hpp"

namespace nqueens::split {

// For each placement of a tile, at the peak of its building.
constexpr std::size_t kBuildingBytes = 48;

// How a table is filled. A colour of too many queens for the join is searched all the same.
enum class Filling { kCheapest, kJoin, kSearch };

struct Tuning {
  std::size_t stripe_cells = 3 << 19;

  // Of a tile. The more lists a sliced one has, the better its bundles get. A stream is read again
  // for every bundle, from a core's own cache.
  std::size_t sliced_placements = 2 << 20, stream_placements = 1 << 17;

  // In placements. The join filters the whole stream for each bundle, which pays only over several
  // blocks.
  std::size_t least_bundle = 1000;

  Filling heavy = Filling::kCheapest, light = Filling::kCheapest;

  // A colour of this many queens folds its tables. With fewer, a cell is as quick to count as to
  // copy.
  int fold_from = 10;

  // Below this fan-out a search on an open board starts from tiles of its outer queens. Above it,
  // they are too small a part of its time.
  double tiles_below = 100;

  // To halve a line, a search places its outer queens once for each inner row. That pays from this
  // fan-out on.
  double halve_from = 60;

  // Runs of a walk are mirrored if a search of its heavy colour takes so many seconds. That needs
  // the tiles of both sides, which a shorter walk does not repay.
  double mirror_from = 0.005;

  // The legs of a unit that is expected to take longer are tasks, which idle threads may take over.
  double task_seconds = 0.005;

  // The two families of a join change places, and a search takes its rows in another order.
  bool takes_other_route = false;

  // A spot check takes on more cells until its plain search has met so many nodes.
  std::uint64_t spot_nodes = 1 << 28;
};

// The expected seconds to fill a table of one colour, on an open board.
class Prices {
 public:
  Prices(int n, int even_queens, int odd_queens);

  // The search finds every cell of a line, whether it is wanted or not.
  double search(double lines) const;
  double line_seconds() const { return line_; }
  double line_nodes() const { return line_nodes_; }

  // The nodes of a search, for each one that places an outer queen.
  double fan_out() const { return fan_out_; }

  // Whether a tile can hold the outer queens, and would leave a search two rows or more.
  bool has_outer_lists() const { return has_outer_lists_; }

  // Infinite if there are too many queens.
  double join(double even_lists, double odd_lists) const;

  // Of both families, if no other table shares them.
  double tiles(double even_lists, double odd_lists, std::size_t least_bundle) const;

 private:
  double line_, line_nodes_, fan_out_, cell_ = HUGE_VAL;
  double even_length_, odd_length_;  // of a list
  bool has_outer_lists_ = false;
};

struct Budget {
  // Makes the pieces of `wanted` as much smaller as the limit needs, which costs only time. If that
  // does not suffice, `memory` is the least that will.
  Budget(int n, Unit units, const Tuning& wanted, std::uint64_t limit, int threads);

  Tuning tuning;
  std::size_t cache_bytes;
  bool keeps_every_tile;  // else just those of a batch
  Memory memory, recount_memory;
};

}  // namespace nqueens::split
