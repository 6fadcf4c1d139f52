// The search: backtracking over the rows of one colour, a vector of nodes at a time.
//
// The outer queens stand on even columns, and a root says on which. The inner ones may take any odd
// columns, and each leaf adds 1 to the cell of those that they took. Two tables whose rows differ
// in just one inner row are siblings, and one search fills both.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "nqueens/board.hpp"
#include "nqueens/core/stop.hpp"
#include "nqueens/solvers/split/kernels/family.hpp"
#include "nqueens/solvers/split/units/halves.hpp"
#include "support/simd/isa.hpp"

namespace nqueens::split {

struct SearchRow {
  int row;
  int parity;    // of its columns
  Half squares;  // that its queen may take

  // The squares of this row that a queen of another row attacks, if her own is bit 0. Others shift
  // them: the first along with her, and the second this far down from her.
  struct Reach {
    int up, down;
  };
  Reach reach_of(const SearchRow& other) const {
    const int distance = std::abs(row - other.row), offset = other.parity - parity;
    return {(distance + offset) / 2, (distance - offset) / 2};
  }
};

// The diagonals of some placements of the outer queens. A search starts from each, and is given
// only the inner rows, with the first outer row as row 0. By default it starts from an empty board.
struct Starts {
  static constexpr std::array<std::uint32_t, 16> kNoQueens{};  // whole vectors are read

  const std::uint32_t *falling = kNoQueens.data(), *rising = kNoQueens.data();
  std::size_t size = 1;
};

// Lists of the outer family, as the search reads them: the diagonals of both slopes go from left to
// right.
struct OuterLists {
  explicit OuterLists(const Lists& lists);

  Starts of(int list) const {
    const std::size_t first = bounds[list - range.first];
    return {&falling[first], &rising[first], bounds[list - range.first + 1] - first};
  }

  std::size_t bytes() const { return bytes_of(bounds, falling, rising); }

  ListRange range;
  std::vector<std::uint32_t> bounds;  // where each list begins, and the last ends
  Buffer<std::uint32_t> falling, rising;
};

struct Root {
  Half even_columns;
  Starts starts;
  std::uint32_t first_field;  // from Tallies::add_line()
};

// Two fields of each node of one depth. It is one page, since a store across two is very slow.
struct alignas(4096) FieldPair {
  static constexpr std::size_t kMostLanes = 16;
  static constexpr std::size_t kPass = 480;  // a queue gets a pass once it has so many nodes

  std::array<std::uint32_t, 2 * (kPass + kMostLanes)> queue;
  std::uint32_t up, down;  // multipliers that shift a queen onto its rows
};

// The leaves of some lines. A tally has a byte for each column that the last queen may take, and
// there is one for each set of odd columns that the others leave free. Those sets have one size, so
// all but their first column tell them apart. The tallies of siblings are interleaved.
class Tallies {
 public:
  static constexpr std::size_t kBytes = 16;

  // Returns how many of the lines it takes at a time.
  std::size_t prepare(int width, std::span<const Half> odd_columns, std::size_t lines,
                      std::size_t tables);

  // Returns the first field of a root: all odd columns but the first, and the number of its line
  // above them.
  std::uint32_t add_line();

  std::uint8_t* bytes() { return bytes_.data(); }
  bool has_siblings() const { return tables_ == 2; }

  // A search checks the tally of every so many nodes, and flushes if a byte of it is nearly full.
  std::size_t stride() const { return stride_; }

  // Moves all from the bytes to the cells.
  void flush();

  // By line, table and cell, for the lines since the last call. They last until add_line().
  // Nothing if a byte ran full unchecked. The stride is then 1, so a second try cannot fail.
  std::optional<std::span<const std::uint32_t>> take_cells();

 private:
  // A byte takes 64 nodes to go from nearly full to full, and its tally is seldom missed so long.
  static constexpr std::size_t kUsualStride = 16;

  std::size_t line_bytes() const { return tables_ * kBytes / 2 << width_; }

  int width_ = 0;
  std::size_t stride_ = kUsualStride;
  bool has_overflowed_ = false;
  std::size_t lines_ = 0, tables_ = 1, cells_per_line_ = 0;
  Buffer<std::uint8_t> bytes_;
  std::vector<std::uint32_t> terms_;  // the bytes that add up to each cell
  std::vector<std::uint32_t> cells_;
};

struct SearchScratch {
  std::vector<FieldPair> pairs;
  Tallies tallies;
};

// On an open board a row may stand anywhere, even outside it.
SearchRow search_row(const Board& board, bool black, int row);

// The rows of a colour in the order of the search: the outer ones, and then the inner ones. Central
// rows have the fewest free squares, so they go first.
std::vector<SearchRow> search_order(const Board& board, bool black, std::uint64_t rows);

// Another order that is nearly as good, and has other nodes at every second depth.
void swap_neighbours(std::vector<SearchRow>& rows);

struct Line {
  Half even_columns;
  bool needs_last_column;                     // if so, its other cells are left 0
  std::array<std::uint32_t*, 2> first_cells;  // of each table
  Starts starts{};
};

// What the lines of a table have in common.
struct LineSearch {
  const support::Isa& isa;
  std::span<const SearchRow> rows;
  int width;                          // the odd columns of the board
  std::span<const Half> odd_columns;  // of each cell
  std::size_t cell_stride;
  std::size_t tables = 1;  // `rows` ends with the last row of each
};

// Throws Stopped, and std::overflow_error if a cell might not hold its count.
void fill_lines(const LineSearch& how, std::span<const Line> lines, SearchScratch& scratch,
                const std::stop_token& stop);

}  // namespace nqueens::split
