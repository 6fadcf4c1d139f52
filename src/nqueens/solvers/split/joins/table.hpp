#pragma once

#include <algorithm>

#include "nqueens/solvers/split/families/lists.hpp"

namespace nqueens::split {

// Every sum of cells is proved to fit, given that no cell reaches this. It is checked.
constexpr std::uint32_t kCellLimit = 1 << 22;

// A number for each pair of a sliced list and a streamed one. The cells of one sliced list lie side
// by side. The joins call them a row, which is no row of the board.
class Table {
 public:
  static constexpr int kWidthStep = 32;  // the widest vector of lanes

  // Leaves the cells unset.
  void reshape(ListRange sliced, ListRange streamed) {
    sliced_ = sliced;
    streamed_ = streamed;
    stride_ = (streamed.size() + kWidthStep - 1) / kWidthStep * kWidthStep;
    size_ = sliced.size() * stride_;
    make_room(cells_, size_);
  }

  void clear() { std::fill_n(cells_.data(), size_, 0); }

  ListRange sliced() const { return sliced_; }
  ListRange streamed() const { return streamed_; }
  std::size_t stride() const { return stride_; }

  std::uint32_t* cells(int list) { return cells_.data() + (list - sliced_.first) * stride_; }
  const std::uint32_t* cells(int list) const {
    return cells_.data() + (list - sliced_.first) * stride_;
  }

 private:
  ListRange sliced_, streamed_;
  std::size_t stride_ = 0, size_ = 0;
  Buffer<std::uint32_t> cells_;
};

// A cell's weight is the lesser of its two lists': 1, 2 or 4.
struct Weights {
  std::vector<std::uint32_t> sliced;    // by list
  std::vector<std::uint32_t> streamed;  // from the table's first, and padded with 0 to its stride
};

}  // namespace nqueens::split
