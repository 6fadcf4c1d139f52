#include "nqueens/solvers/split/walk/tuning.hpp"

#include <algorithm>
#include <cmath>

#include "nqueens/solvers/split/families/slices.hpp"

namespace nqueens::split {
namespace {

// Fitted to samples of N = 20 to 30 on AVX-512, to within about a third. Only their proportions
// matter much. The sparse join's time grows by the same factor with N and with the queens.
constexpr double kStepSeconds = 2e-6, kCellSeconds = 1.5e-9, kDenseVisitSeconds = 2e-9;
constexpr double kLeastSparseSeconds = 35e-9, kSparseSecondsAt42 = 170e-9, kSparseGrowth = 1.8;
constexpr double kUnfoldedShare = 0.64;
constexpr double kCellsPerList = 24;  // what a list costs to make and to pad, however few it meets

// Covers skip more on a large board. A popcount instruction speeds up only the dense join.
int sparse_lead(int n, bool has_lane_popcount) {
  if (n <= kSmallBoard) return 6;
  return (n >= 25 ? 3 : 4) + (has_lane_popcount ? 1 : 0);
}

}  // namespace

Tuning tuning_for(int n, const support::Isa& isa) {
  return {.sparse_lead = sparse_lead(n, isa.has_lane_popcount())};
}

// All orders of the queens, times the chance that no two share a diagonal.
double list_length(int n, int queens) {
  double orders = 1;
  for (int queen = 2; queen <= queens; ++queen) orders *= queen;
  return orders * std::exp(-1.5 * queens * (queens - 1) / std::max(n, 1));
}

double step_seconds(int n, int k, double even_lists, double odd_lists) {
  const int black = 2 * k - n % 2, heavy = std::max(black, n - black);
  const bool is_sparse = 2 * heavy - n >= sparse_lead(n, true);  // costs may not depend on the ISA
  const auto cell_seconds = [n](int queens, bool sparse) {
    const double joined = n % 2 == 0 && queens >= Tuning().fold_from ? kUnfoldedShare : 1;
    if (sparse)
      return joined *
             (kLeastSparseSeconds + kSparseSecondsAt42 * std::pow(kSparseGrowth, n + queens - 42));
    const double lanes = list_length(n, (queens + 1) / 2) / kLaneBits + 0.5;
    const double survival = std::min(1.0, std::pow(lanes, -0.83 * queens / std::max(n, 1)));
    const double streamed = list_length(n, queens / 2) + 2;
    return joined * kDenseVisitSeconds * streamed * survival * lanes / kBlockLanes;
  };
  // Each step of an even board keeps one of its two tables, and every other step of an odd board.
  const double renewed = n % 2 == 0 ? 0.5 : 0.75;
  const double joins = cell_seconds(heavy, is_sparse) + cell_seconds(n - heavy, false);
  const double cells = even_lists * odd_lists + kCellsPerList * (even_lists + odd_lists);
  return kStepSeconds + cells * (kCellSeconds + renewed * joins);
}

}  // namespace nqueens::split
