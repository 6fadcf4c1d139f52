#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "nqueens/split/stream.hpp"

namespace nqueens::split {

// Every sum of cells is proved to fit, given that no cell reaches this. It is checked.
constexpr std::uint32_t kCellLimit = 1 << 22;

// A number for each pair of lists: a row for each sliced list, a column for each streamed one.
class Table {
 public:
  static constexpr int kColumnStep = 32;  // the widest vector of lanes
  static constexpr int kRowStep = 4;      // a transposition takes this many rows at once

  // Leaves the cells unset.
  void reshape(Lists rows, Lists columns) {
    rows_ = rows;
    columns_ = columns;
    stride_ = (columns.size() + kColumnStep - 1) / kColumnStep * kColumnStep;
    size_ = (rows.size() + kRowStep - 1) / kRowStep * kRowStep * stride_;
    make_room(cells_, size_);
  }

  void clear() { std::fill_n(cells_.data(), size_, 0); }

  Lists rows() const { return rows_; }
  Lists columns() const { return columns_; }
  std::size_t stride() const { return stride_; }

  std::uint32_t* row(int list) { return cells_.data() + (list - rows_.first) * stride_; }
  const std::uint32_t* row(int list) const {
    return cells_.data() + (list - rows_.first) * stride_;
  }

 private:
  Lists rows_, columns_;
  std::size_t stride_ = 0, size_ = 0;
  Buffer<std::uint32_t> cells_;
};

// A cell's weight is the lesser of its row's and its column's: 1, 2 or 4.
struct Weights {
  std::vector<std::uint32_t> rows;     // by list
  std::vector<std::uint32_t> columns;  // from the table's first, and padded with 0 to its stride
};

}  // namespace nqueens::split
