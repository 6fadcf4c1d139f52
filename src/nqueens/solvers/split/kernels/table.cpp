// The weighted product of two tables.
#include <algorithm>
#include <stdexcept>

#include "nqueens/solvers/split/kernels/table.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/solvers/split/kernels/table.cpp"
#include <hwy/foreach_target.h>

#include "support/simd/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = support::HWY_NAMESPACE;
constexpr simd::HalfWordTag kCells;

// A row has under 2^14 cells, so its sum stays under 2^14 * 4 * kCellLimit^2 = 2^60.
Count weighted_dot_kernel(const Weights& weights, const Table& a, const Table& b) {
  constexpr hn::ScalableTag<std::uint64_t> kSums;
  Count total = 0;
  auto largest = hn::Zero(kCells);
  for (int row = a.sliced().first; row < a.sliced().last; ++row) {
    auto sums = hn::Zero(kSums);
    for (std::size_t i = 0; i < a.stride(); i += hn::Lanes(kCells)) {
      const auto x = hn::Load(kCells, a.cells(row) + i), y = hn::Load(kCells, b.cells(row) + i);
      largest = hn::Max(largest, hn::Max(x, y));
      const auto weight =
          hn::Min(hn::Set(kCells, weights.sliced[row]), hn::LoadU(kCells, &weights.streamed[i]));
      sums = simd::add_products(sums, hn::Mul(weight, x), y);
    }
    total += hn::GetLane(hn::SumOfLanes(kSums, sums));
  }
  if (hn::GetLane(hn::MaxOfLanes(kCells, largest)) >= kCellLimit)
    throw std::overflow_error(
        "a table cell of the split solver is too large; use the solver vector");
  return total;
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(weighted_dot_kernel);

Count weighted_dot(const support::Isa& isa, const Weights& weights, const Table& a,
                   const Table& b) {
  return SUPPORT_DISPATCH(isa, weighted_dot_kernel)(weights, a, b);
}

}  // namespace nqueens::split
#endif
