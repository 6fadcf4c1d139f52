#include "nqueens/solvers/split/counting/tuning.hpp"

#include <algorithm>
#include <cmath>

#include "nqueens/solvers/split/kernels/join.hpp"
#include "nqueens/solvers/split/units/recount.hpp"

namespace nqueens::split {
namespace {

// Only their ratios decide a choice, and those are nearly the same for AVX2 and AVX-512.
constexpr double kNodeSeconds = 1.9e-9, kCellSeconds = 0.7e-9, kVisitSeconds = 2.15e-9;
constexpr double kBundleSeconds = 43e-6, kTileSeconds = 70e-6;
constexpr double kSearchSeconds = 20e-6;  // to set one up, and to drain its queues

// The chance that no two of so many queens share a diagonal, if each pair does with this one.
double chance_of_no_clash(int queens, double clash) {
  return std::exp(-clash * queens * (queens - 1) / 2);
}

double orders(int queens) { return std::tgamma(queens + 1); }

// The queens of a family stand on half of the rows, and so crowd less than those of a colour.
double list_length(int n, int queens) {
  return orders(queens) * chance_of_no_clash(queens, 3.0 / std::max(n, 1));
}

// Those that a search meets in one line, down to this depth.
double nodes(int n, int outer, int inner, int depth) {
  if (depth <= 0) return 1;
  const double clash = (3.82 + 2.2 * std::pow(1.0 * (outer + inner) / n, 3)) / n;
  double ways = 1, all = 1;
  for (int placed = 0; placed < depth; ++placed) {
    ways *= placed < outer ? outer - placed : half_size(n, 1) + outer - placed;
    all += ways * chance_of_no_clash(placed + 1, clash);
  }
  return all;
}

constexpr std::uint64_t kMiB = 1 << 20, kGiB = 1 << 30;

// All threads together get no more, unless that is less than their least need.
constexpr std::uint64_t kMostForThreads = 6 * kGiB;

// What a size of board needs and can use. The figures are measured, and rounded up.
struct Needs {
  int up_to;
  std::uint64_t least;  // of a thread: to generate lists, for one of them, and for a class of them
  std::uint64_t most;   // of a thread: more would not make its pieces larger or better
  std::uint64_t cache;  // up to N = 22 for every tile, and from then on for those of a batch
};

constexpr Needs kNeeds[] = {
    {16, 1 * kMiB, 4 * kMiB, 24 * kMiB},      {20, 3 * kMiB, 16 * kMiB, 240 * kMiB},
    {22, 4 * kMiB, 24 * kMiB, 512 * kMiB},    {24, 6 * kMiB, 48 * kMiB, 768 * kMiB},
    {28, 10 * kMiB, 128 * kMiB, 1536 * kMiB}, {32, 16 * kMiB, 128 * kMiB, 1536 * kMiB}};

// A table of 32 bits for each colour, and for its sibling.
constexpr std::uint64_t kCellBytes = 16;

std::uint64_t what_is_left(std::uint64_t whole, std::uint64_t taken) {
  return whole - std::min(whole, taken);
}

}  // namespace

Prices::Prices(int n, int even_queens, int odd_queens)
    : even_length_(list_length(n, even_queens)), odd_length_(list_length(n, odd_queens)) {
  const int width = half_size(n, 1);
  const double cells = orders(width) / orders(odd_queens) / orders(width - odd_queens);
  line_nodes_ = nodes(n, even_queens, odd_queens, even_queens + odd_queens);
  const double placed = nodes(n, even_queens, odd_queens, even_queens + odd_queens - 1);
  line_ = kNodeSeconds * placed + kCellSeconds * cells / 2;  // the last queen is only tallied
  fan_out_ = line_nodes_ / nodes(n, even_queens, odd_queens, even_queens);

  if (std::max(even_queens, odd_queens) > kMaxFamilyQueens) return;
  has_outer_lists_ = std::min(even_queens, odd_queens) >= 2;
  const auto [shorter, longer] = std::minmax(even_length_, odd_length_);
  const double lanes = longer / kLaneBits + 0.5;
  // Longer lists make bundles that share more diagonals, and so let fewer visits through.
  const double let_through =
      std::min(1.0, std::pow(lanes, -0.83 * (even_queens + odd_queens) / std::max(n, 1)));
  // A visit takes two loads for up to six streamed queens, and then more.
  const double visit = kVisitSeconds * (std::min(even_queens, odd_queens) > 6 ? 1.35 : 1);
  cell_ = kCellSeconds + visit * (shorter + 2) * let_through * lanes / kBlockLanes;
}

double Prices::search(double lines) const { return kSearchSeconds + line_ * lines; }

double Prices::join(double even_lists, double odd_lists) const {
  return cell_ * (even_lists * odd_lists + 1);
}

// Most of the time goes to choosing the bundles.
double Prices::tiles(double even_lists, double odd_lists, std::size_t least_bundle) const {
  const double placements = even_lists * even_length_ + odd_lists * odd_length_;
  return 2 * kTileSeconds + kBundleSeconds * placements / static_cast<double>(least_bundle);
}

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
  tuning.stripe_cells = std::min(tuning.stripe_cells, for_pieces / 3 / kCellBytes);
  tuning.sliced_placements = std::min(
      tuning.sliced_placements, (for_pieces - kCellBytes * tuning.stripe_cells) / kBuildingBytes);
  tuning.stream_placements = std::min(tuning.stream_placements, tuning.sliced_placements);

  // Evictions leave holes in the heap, which take up to a quarter of it.
  const std::uint64_t cache = std::min(needs.cache, what_is_left(spare, own * threads));
  keeps_every_tile = n <= 22 && cache == needs.cache;
  cache_bytes = cache / 4 * 3;
  memory = {.shared = fixed + cache, .per_thread = own};
  recount_memory = {.shared = fixed, .per_thread = recount_bytes(n)};
}

}  // namespace nqueens::split
