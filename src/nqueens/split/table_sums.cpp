// Sums over whole tables. The loops are plain; building them once per target vectorises them.
#include <algorithm>
#include <stdexcept>

#include "nqueens/split/kernels.hpp"
#include "support/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/split/table_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

void require_small(std::uint32_t bits_of_cells) {
  if (bits_of_cells >= kCellLimit)
    throw std::overflow_error("a table cell of the split solver is too large; use --solver vector");
}

// A row has under 2^14 cells, so its sum stays under 2^14 * 4 * kCellLimit^2 = 2^64.
Count weighted_dot_kernel(const Weights& weights, const Table& a, const Table& b) {
  const std::uint32_t* column_weights = weights.columns.data();
  const std::size_t width = a.stride();
  Count total = 0;
  std::uint32_t bits = 0;
  for (int row = 0; row < a.rows(); ++row) {
    const std::uint32_t row_weight = weights.rows[row], *x = a.row(row), *y = b.row(row);
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < width; ++i) {
      bits |= x[i] | y[i];
      sum += std::uint64_t{std::min(row_weight, column_weights[i]) * x[i]} * y[i];
    }
    total += sum;
  }
  require_small(bits);
  return total;
}

// A walk adds at most 64 tables, so a sum stays under 64 * 4 * kCellLimit = 2^32.
void add_weighted_kernel(const Weights& weights, const Table& table, Table& sum) {
  const std::uint32_t* column_weights = weights.columns.data();
  const std::size_t width = table.stride();
  std::uint32_t bits = 0;
  for (int row = 0; row < table.rows(); ++row) {
    const std::uint32_t row_weight = weights.rows[row], *from = table.row(row);
    std::uint32_t* HWY_RESTRICT to = sum.row(row);
    for (std::size_t i = 0; i < width; ++i) {
      bits |= from[i];
      to[i] += std::min(row_weight, column_weights[i]) * from[i];
    }
  }
  require_small(bits);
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

void add_weighted(const support::Isa& isa, const Weights& weights, const Table& table, Table& sum) {
  SUPPORT_DISPATCH(isa, add_weighted_kernel)(weights, table, sum);
}

}  // namespace nqueens::split
#endif
