// The vector kernels of the split solver, for one instruction set.
#pragma once

#include <cstdint>
#include <span>
#include <stop_token>

#include "nqueens/count.hpp"
#include "nqueens/split/layout.hpp"
#include "support/isa.hpp"

namespace nqueens::split {

// Every sum of cells is proved to fit, given that no cell reaches this. It is checked.
constexpr std::uint32_t kCellLimit = 1 << 24;

// A number for each pair of lists: a row for each sliced list, a column for each streamed one.
class Table {
 public:
  static constexpr int kColumnStep = 32;  // the widest vector of lanes

  // Leaves the cells unset.
  void reshape(int rows, Lists columns) {
    rows_ = rows;
    columns_ = columns;
    stride_ = (columns.size() + kColumnStep - 1) / kColumnStep * kColumnStep;
    make_room(cells_, (rows + 1) * stride_);
  }
  void clear() { std::fill_n(cells_.data(), (rows_ + 1) * stride_, 0); }

  int rows() const { return rows_; }
  Lists columns() const { return columns_; }
  std::size_t stride() const { return stride_; }

  // One more row than rows() exists, to take what is not wanted.
  std::uint32_t* row(int list) { return cells_.data() + list * stride_; }
  const std::uint32_t* row(int list) const { return cells_.data() + list * stride_; }

 private:
  int rows_ = 0;
  Lists columns_;
  std::size_t stride_ = 0;
  Buffer<std::uint32_t> cells_;
};

// A cell's weight is the lesser of its row's and its column's: 1, 2 or 4.
struct Weights {
  std::vector<std::uint32_t> rows, columns;  // the columns padded with 0 to the table's stride
};

// The two families of one colour. A streamed queen on its own falling diagonal f stands on the
// sliced family's f + falling_shift, and likewise for the rising ones.
struct Join {
  const Stream& stream;
  const Slices& slices;
  int falling_shift, rising_shift;
};

// A thread's working memory for the joins.
struct Scratch {
  Buffer<Plane> safe;  // for each dictionary entry, the placements of a block that it spares
  Buffer<std::uint16_t> lane_counts;
  Buffer<std::uint64_t> survivors;
};

// Adds to each cell the pairs of placements, from its two lists, that share no diagonal.
void dense_join(const support::Isa& isa, const Join& join, Table& table, Scratch& scratch,
                const std::stop_token& stop);

// Sums, over each such pair, the cell of its two lists.
Count sparse_join(const support::Isa& isa, const Join& join, const Table& table, Scratch& scratch,
                  const std::stop_token& stop);

// The sum of weight * a * b over all cells. Throws std::overflow_error at kCellLimit.
Count weighted_dot(const support::Isa& isa, const Weights& weights, const Table& a, const Table& b);

// sum += weight * table, cell by cell. Throws std::overflow_error at kCellLimit.
void add_weighted(const support::Isa& isa, const Weights& weights, const Table& table, Table& sum);

}  // namespace nqueens::split
