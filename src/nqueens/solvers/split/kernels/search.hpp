// The search: backtracking over the rows of one colour, a vector of nodes at a time.
//
// The outer queens stand on even columns, and a root says on which. The inner ones may take any odd
// columns, and each leaf adds 1 to the counter of those that they took.
#pragma once

#include <array>
#include <span>

#include "nqueens/board.hpp"
#include "nqueens/core/stop.hpp"
#include "nqueens/solvers/split/kernels/table.hpp"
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

struct Root {
  Half even_columns;
  std::uint16_t first_counter;  // a leaf adds its odd columns to this
};

// 16 bits of the nodes of one depth: the free squares of one row, or the counter so far.
struct alignas(64) Field {
  static constexpr int kMostLanes = 32;
  static constexpr int kHands = 2;  // each step waits for the last of its hand, so they take turns
  static constexpr std::size_t kBatch = 1024;  // a queue is worked off once it is this long

  using Vector = std::array<std::uint16_t, kMostLanes>;

  std::array<std::uint16_t, kBatch + 2 * kHands * kMostLanes> queue;
  std::array<Vector, kHands> hands;  // the nodes that are being worked on
  Vector up, down;                   // multipliers that shift a queen onto this row
};

// Roots and their leaves must stay below this counter.
constexpr std::size_t kCounters = 1 << 15;

struct SearchScratch {
  std::vector<Field> fields;
  std::vector<std::uint32_t> counters = std::vector<std::uint32_t>(kCounters + 1);
};

// The rows of a colour in the order of the search: the outer ones, and then the inner ones. Central
// rows have the fewest free squares, so they go first. On an open board they may stand anywhere.
std::vector<SearchRow> search_order(const Board& board, bool black, std::uint64_t rows);

// Another order that is nearly as good, and has other nodes at every second depth.
void swap_neighbours(std::vector<SearchRow>& rows);

struct Line {
  Half even_columns;
  bool needs_last_column;  // if so, its other cells are left 0
  std::uint32_t* first_cell;
};

// What the lines of a table have in common.
struct LineSearch {
  const support::Isa& isa;
  std::span<const SearchRow> rows;
  int width;                          // the odd columns of the board
  std::span<const Half> odd_columns;  // of each cell
  std::size_t cell_stride;
};

// Throws Stopped, and std::overflow_error if a cell might not hold its count.
void fill_lines(const LineSearch& how, std::span<const Line> lines, SearchScratch& scratch,
                const std::stop_token& stop);

}  // namespace nqueens::split
