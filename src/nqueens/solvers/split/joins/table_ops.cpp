// Operations on whole tables.
#include <algorithm>
#include <stdexcept>

#include "nqueens/solvers/split/joins/joins.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/solvers/split/joins/table_ops.cpp"
#include <hwy/foreach_target.h>

#include "support/simd/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = support::HWY_NAMESPACE;
constexpr simd::HalfWordTag kCells;

void require_small(simd::HalfWords cells) {
  if (hn::GetLane(hn::MaxOfLanes(kCells, cells)) >= kCellLimit)
    throw std::overflow_error(
        "a table cell of the split solver is too large; use the solver vector");
}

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
  require_small(largest);
  return total;
}

// A walk has at most 64 steps, or 32 if its sum is folded, which joins at most 8 cells. So a sum
// stays under 32 * 8 * 4 * kCellLimit = 2^32.
void add_weighted_kernel(const Weights& weights, std::uint32_t times, const Table& table,
                         Table& sum) {
  auto largest = hn::Zero(kCells);
  const std::size_t width = table.stride();
  const std::uint32_t* column_weights = weights.streamed.data();
  for (int row = table.sliced().first; row < table.sliced().last; ++row) {
    const auto row_weight = hn::Set(kCells, weights.sliced[row]);
    const std::uint32_t* from = table.cells(row);
    std::uint32_t* to = sum.cells(row);
    for (std::size_t i = 0; i < width; i += hn::Lanes(kCells)) {
      const auto cells = hn::Load(kCells, from + i);
      const auto weight = hn::Mul(hn::Set(kCells, times),
                                  hn::Min(row_weight, hn::LoadU(kCells, column_weights + i)));
      largest = hn::Max(largest, cells);
      hn::Store(hn::Add(hn::Load(kCells, to + i), hn::Mul(weight, cells)), kCells, to + i);
    }
  }
  require_small(largest);
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(weighted_dot_kernel);
HWY_EXPORT(add_weighted_kernel);

Count weighted_dot(const support::Isa& isa, const Weights& weights, const Table& a,
                   const Table& b) {
  return SUPPORT_DISPATCH(isa, weighted_dot_kernel)(weights, a, b);
}

void add_weighted(const support::Isa& isa, const Weights& weights, std::uint32_t times,
                  const Table& table, Table& sum) {
  SUPPORT_DISPATCH(isa, add_weighted_kernel)(weights, times, table, sum);
}

}  // namespace nqueens::split
#endif
