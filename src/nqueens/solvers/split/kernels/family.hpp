// A family is every placement of queens on one sub-lattice, in a given set of its rows. A list is
// the part of a family that has one set of columns.
//
// A sub-lattice is the squares of one parity of row and one of column. It is itself a small board,
// with rows i and columns j from 0 to 15. A placement is known by its diagonals, one bit each:
//
//     bit 63     62 ........ 32     31     30 ............ 0
//     vacant     rising, i + j      zero   falling, i - j + 15
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "nqueens/core/stop.hpp"
#include "nqueens/solvers/split/kernels/table.hpp"
#include "nqueens/solvers/split/units/halves.hpp"

namespace nqueens::split {

using Diagonals = std::uint64_t;

constexpr int kDiagonalsPerSlope = 2 * kMaxHalf - 1;
constexpr int kFirstRising = 32;
constexpr int kNoDiagonal = 31;  // no placement has this bit
constexpr int kVacant = 63;      // marks padding

struct LatticeSquare {
  std::uint8_t row, column;

  constexpr int falling() const { return row - column + kMaxHalf - 1; }
  constexpr int rising() const { return row + column; }
  constexpr Diagonals diagonals() const { return bit(falling()) | bit(kFirstRising + rising()); }
};

// A placement's queens: four bits for the column of each, from its first row on.
using Code = std::uint32_t;

constexpr int kColumnBits = 4;
constexpr int kMaxFamilyQueens = 8;  // a colour with more in a family is always searched

// Placements as two parallel arrays.
struct Placements {
  Buffer<Diagonals> diagonals;
  Buffer<Code> codes;

  std::size_t size() const { return diagonals.size(); }

  void reserve(std::size_t size) {
    diagonals.reserve(size);
    codes.reserve(size);
  }
};

// A column set whose list is empty.
constexpr Half kNoColumns = ~Half{0};

// The squares that each row of a sub-lattice allows.
using RowMasks = std::array<Half, kMaxHalf + 1>;

// Generates a family list by list. It meets in the middle: the placements in the upper and the
// lower rows are found once and filed by their columns, and a list pairs up those that fit.
class Family {
 public:
  Family(Half rows, const RowMasks& allowed);

  Half rows() const { return rows_; }
  Half columns() const { return all_columns_; }

  // Appends the placements in exactly these columns.
  void append_list(Half columns, Placements& out) const;

 private:
  // A placement in some of the rows.
  struct Piece {
    Diagonals diagonals = 0;
    Code code = 0;
    Half columns = 0;

    bool clashes_with(const Piece& other) const {
      return (diagonals & other.diagonals) | (columns & other.columns);
    }
  };

  // Pieces filed by their columns: those of set s lie from start[s] to start[s + 1].
  struct Index {
    std::vector<std::uint32_t> start;
    Placements pieces;
  };

  static std::vector<Piece> place(Half rows, int first_queen, const RowMasks& allowed);
  static Index file_by_columns(const std::vector<Piece>& pieces, Half all_columns);

  Half rows_, all_columns_ = 0;
  std::vector<Half> upper_choices_;  // which of a list's columns the upper rows may take
  Index upper_, lower_;
};

struct Lists {
  ListRange range;
  Half rows = 0, columns = 0;         // that the family may use
  std::vector<std::uint32_t> starts;  // of each list, and the end of the last
  std::uint32_t longest = 0;
  Placements placements;

  std::size_t start(int list) const { return starts[list - range.first]; }
  std::size_t length(int list) const { return start(list + 1) - start(list); }
};

// Fills `out` with the first of the wanted lists, and more until it holds `limit` placements.
void generate(const Family& family, std::span<const Half> column_sets, ListRange wanted,
              std::size_t limit, Lists& out, const std::stop_token& stop);

}  // namespace nqueens::split
