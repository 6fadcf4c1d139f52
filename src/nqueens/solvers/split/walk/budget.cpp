#include "nqueens/solvers/split/walk/budget.hpp"

#include <algorithm>

#include "nqueens/solvers/split/units/recount.hpp"

namespace nqueens::split {
namespace {

constexpr std::uint64_t kMiB = 1 << 20, kGiB = 1 << 30;

// All threads together get no more, unless that is less than their least need.
constexpr std::uint64_t kMostForThreads = 18 * kGiB;

// What a size of board needs and can use. The figures are measured, and rounded up.
struct Needs {
  int up_to;
  std::uint64_t least;  // of a thread: to generate lists, for one of them, and for a class of them
  std::uint64_t most;   // of a thread: more would not make its pieces larger or better
  std::uint64_t cache;  // up to N = 22 for every tile, and from then on for those of a batch
};

constexpr Needs kNeeds[] = {
    {16, 1 * kMiB, 4 * kMiB, 24 * kMiB},    {20, 3 * kMiB, 16 * kMiB, 240 * kMiB},
    {22, 8 * kMiB, 48 * kMiB, 768 * kMiB},  {24, 16 * kMiB, 160 * kMiB, 1152 * kMiB},
    {26, 24 * kMiB, 256 * kMiB, 3 * kGiB},  {28, 32 * kMiB, 256 * kMiB, 5376 * kMiB},
    {30, 48 * kMiB, 320 * kMiB, 13 * kGiB}, {32, 160 * kMiB, 384 * kMiB, 13 * kGiB}};

// Two tables of 32 bits, and one of 16.
constexpr std::uint64_t kCellBytes = 10;

std::uint64_t what_is_left(std::uint64_t whole, std::uint64_t taken) {
  return whole - std::min(whole, taken);
}

}  // namespace

Budget::Budget(int n, Unit units, const Tuning& wanted, std::uint64_t limit, int threads)
    : tuning(wanted) {
  const Needs& needs = *std::ranges::lower_bound(kNeeds, n, {}, &Needs::up_to);
  // The program itself, the walks, and what a run keeps for each unit.
  const std::uint64_t fixed = 16 * kMiB + 48 * std::uint64_t{units};
  const std::uint64_t spare = what_is_left(limit, fixed);

  // The threads get up to half. Their pieces never shrink to nothing.
  const std::uint64_t own = std::clamp(std::min(spare / 2, kMostForThreads) / threads,
                                       needs.least + needs.least / 2, needs.most);
  const std::uint64_t for_pieces = own - needs.least;
  for (std::size_t& cells : tuning.stripe_cells)
    cells = std::min(cells, for_pieces / 3 / kCellBytes);
  const std::uint64_t for_tables = kCellBytes * std::ranges::max(tuning.stripe_cells);
  tuning.own_placements =
      std::min(tuning.own_placements, (for_pieces - for_tables) / kBuildingBytes);

  // Evictions leave holes in the heap, which take up to a quarter of it.
  const std::uint64_t cache = std::min(needs.cache, what_is_left(spare, own * threads));
  keeps_every_tile = n <= 22 && cache == needs.cache;
  cache_bytes = cache / 4 * 3;
  tuning.shared_placements = std::max(
      tuning.own_placements, std::min(tuning.shared_placements, cache_bytes / 4 / kBuildingBytes));
  memory = {.shared = fixed + cache, .per_thread = own};
  recount_memory = {.shared = fixed, .per_thread = recount_bytes(n)};
}

}  // namespace nqueens::split
