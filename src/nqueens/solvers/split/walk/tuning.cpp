#include "nqueens/solvers/split/walk/tuning.hpp"

#include <algorithm>
#include <cmath>

#include "nqueens/solvers/split/families/slices.hpp"

namespace nqueens::split {
namespace {

// Round figures from runs on AVX-512. Only their proportions matter much.
constexpr double kStepSeconds = 2e-6, kCellSeconds = 0.3e-9;
constexpr double kDenseVisitSeconds = 1e-9, kSparseVisitSeconds = 2.5e-9;

// Without a popcount instruction a dense visit takes twice as long, and a sparse one about the
// same.
int sparse_lead(int n, bool has_lane_popcount) { return has_lane_popcount ? 5 : n >= 25 ? 3 : 4; }

}  // namespace

Tuning tuning_for(int n, const support::Isa& isa) {
  return {.sparse_lead = sparse_lead(n, isa.has_lane_popcount())};
}

// All orders of the queens, times the chance that no two share a diagonal.
double list_length(int n, int queens) {
  return std::tgamma(queens + 1) * std::exp(-1.5 * queens * (queens - 1) / std::max(n, 1));
}

double step_seconds(int n, int k, double even_lists, double odd_lists) {
  const int black = 2 * k - n % 2, heavy = std::max(black, n - black);
  const bool is_sparse = 2 * heavy - n >= sparse_lead(n, true);  // costs may not depend on the ISA
  const auto join_seconds = [&](int queens, JoinKind kind) {
    const double streamed = even_lists * list_length(n, (queens + 1) / 2);
    const double length = list_length(n, queens / 2);
    if (kind == JoinKind::kDense) {
      const double lanes = length / kLaneBits + 0.5;
      const double survival = std::min(1.0, std::pow(lanes, -0.25));
      return kDenseVisitSeconds * streamed * survival * odd_lists * lanes / kBlockLanes;
    }
    const double blocks = std::max(1.0, odd_lists * length / kBlockBits);
    const double survival = std::pow(blocks, 0.55 - 1.6 * queens / n);
    return kSparseVisitSeconds * streamed * survival * blocks;
  };
  // Each step of an even board keeps one of its two tables, and every other step of an odd board.
  const double renewed = n % 2 == 0 ? 0.5 : 0.75;
  return kStepSeconds + kCellSeconds * even_lists * odd_lists +
         renewed * (join_seconds(heavy, is_sparse ? JoinKind::kSparse : JoinKind::kDense) +
                    join_seconds(n - heavy, JoinKind::kDense));
}

}  // namespace nqueens::split
