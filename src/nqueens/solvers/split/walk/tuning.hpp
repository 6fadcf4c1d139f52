// The choices that only the time depends on, and a model of that time. Tests and the fuzzer change
// them, to take small boards down the paths of large ones.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/simd/isa.hpp"

namespace nqueens::split {

enum class JoinKind { kDense, kSparse };

// For each placement of a tile: at the peak of its building, and as a sliced or a streamed cover.
constexpr std::size_t kBuildingBytes = 48, kSlicedBytes = 15, kStreamedBytes = 21;

// Up to this size most families are a few blocks, which leaves a cover little to skip.
constexpr int kSmallBoard = 16;

struct Tuning {
  // The cells of a stripe, by the JoinKind of the heavy colour. The sparse join reads them at
  // random, so they should fit a core's own cache.
  std::size_t stripe_cells[2] = {3 << 19, 5 << 16};

  // The placements of a tile: one that a thread builds in its own memory, and a large sliced one.
  // The more a cover has to choose from, the better it gets.
  std::size_t own_placements = 4 << 20, shared_placements = 12 << 20;

  // Of a stream of the dense join, which is read again for every bundle, from a core's own cache.
  std::size_t stream_placements = 1 << 17;

  // The share of a sliced cover's blocks that can be streamed. More gains nothing.
  double weak_share = 0.3;

  // The colour with more queens is joined sparsely if it has this many more than the other.
  int sparse_lead = 5;

  // A colour of this many queens folds its tables. With fewer, a cell is as quick to count as to
  // copy.
  int fold_from = 10;

  // The legs of a unit that is expected to take longer are tasks, which idle threads may take over.
  double task_seconds = 0.005;

  // Streams the families that would be sliced, and the reverse. No table may then fold.
  bool swaps_sides = false;

  // A spot check takes on more cells until its plain search has met so many nodes.
  std::uint64_t spot_nodes = 1 << 28;
};

Tuning tuning_for(int n, const support::Isa& isa);

// The expected placements in a list of an open board.
double list_length(int n, int queens);

// The expected seconds for one row set with k black queens on even rows, over a table of so many
// even and odd lists.
double step_seconds(int n, int k, double even_lists, double odd_lists);

}  // namespace nqueens::split
