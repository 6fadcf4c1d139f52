#include "nqueens/split/model.hpp"

#include <algorithm>
#include <cmath>

#include "nqueens/split/kernels.hpp"

namespace nqueens::split {
namespace {

// Fitted to runs from N = 18 to 28 on AVX-512.
constexpr double kStepSeconds = 2e-6, kCellSeconds = 0.15e-9;
constexpr double kDenseVisitSeconds = 0.5e-9, kSparseVisitSeconds = 1.5e-9;

}  // namespace

Method method_for(int n, int heavy_queens) {
  // A table cell holds up to 8! * 8! pairs in its 32 bits.
  constexpr int kMostDenseQueens = 16;
  const int kSparse = 58;
  const bool rare_matches = 100 * heavy_queens >= kSparse * n;
  return rare_matches || heavy_queens > kMostDenseQueens ? Method::kSparse : Method::kDense;
}

// All orders of the queens, times the chance that no two share a diagonal.
double list_length(int n, int queens) {
  return std::tgamma(queens + 1) * std::exp(-1.5 * queens * (queens - 1) / std::max(n, 1));
}

double step_seconds(int n, int k, double even_lists, double odd_lists) {
  const int black = 2 * k - n % 2, heavy = std::max(black, n - black);
  const auto join_seconds = [&](int queens, Method method) {
    const double streamed = even_lists * list_length(n, (queens + 1) / 2);
    const double length = list_length(n, queens / 2);
    if (method == Method::kDense) {
      const double lanes = length / kLaneBits + 0.5;
      const double survival = std::min(1.0, std::pow(lanes, -0.25));
      return kDenseVisitSeconds * streamed * survival * odd_lists * lanes / kBlockLanes;
    }
    const double blocks = std::max(1.0, odd_lists * length / kBlockBits);
    const double survival = std::pow(blocks, 0.55 - 1.6 * queens / n);
    return kSparseVisitSeconds * streamed * survival * blocks;
  };
  // A step keeps the table of one colour, on an even board, and else of every other one.
  const double renewed = n % 2 == 0 ? 0.5 : 0.75;
  return kStepSeconds + kCellSeconds * even_lists * odd_lists +
         renewed *
             (join_seconds(heavy, method_for(n, heavy)) + join_seconds(n - heavy, Method::kDense));
}

}  // namespace nqueens::split
