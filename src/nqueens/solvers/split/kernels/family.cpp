#include "nqueens/solvers/split/kernels/family.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace nqueens::split {

Family::Family(Half rows, const RowMasks& allowed) : rows_(rows) {
  const int queens = std::popcount(rows), upper_queens = queens / 2;
  if (queens > kMaxFamilyQueens) throw std::logic_error("too many queens for the join");
  for (Half left = rows; left;) all_columns_ |= allowed[pop_lowest(left)];
  Half lower_rows = rows;
  for (int queen = 0; queen < upper_queens; ++queen) pop_lowest(lower_rows);
  upper_choices_ = subsets(queens, upper_queens);
  upper_ = file_by_columns(place(rows ^ lower_rows, 0, allowed), all_columns_);
  lower_ = file_by_columns(place(lower_rows, upper_queens, allowed), all_columns_);
}

std::vector<Family::Piece> Family::place(Half rows, int first_queen, const RowMasks& allowed) {
  std::vector<Piece> pieces(1);
  for (int queen = first_queen; rows; ++queen) {
    const auto row = static_cast<std::uint8_t>(pop_lowest(rows));
    std::vector<Piece> longer(pieces.size() * std::popcount(allowed[row]));
    std::size_t size = 0;
    for (Half columns = allowed[row]; columns;) {
      const auto column = static_cast<std::uint8_t>(pop_lowest(columns));
      const Piece own{LatticeSquare{row, column}.diagonals(), Code{column} << (queen * kColumnBits),
                      static_cast<Half>(bit(column))};
      for (const Piece& piece : pieces) {
        longer[size] = {piece.diagonals | own.diagonals, piece.code | own.code,
                        piece.columns | own.columns};
        size += !piece.clashes_with(own);
      }
    }
    longer.resize(size);
    pieces = std::move(longer);
  }
  return pieces;
}

Family::Index Family::file_by_columns(const std::vector<Piece>& pieces, Half all_columns) {
  Index index;
  index.start.assign(all_columns + 3, 0);
  for (const Piece& piece : pieces) ++index.start[piece.columns + 2];
  std::partial_sum(index.start.begin(), index.start.end(), index.start.begin());
  index.pieces.diagonals.resize(pieces.size());
  index.pieces.codes.resize(pieces.size());
  for (const Piece& piece : pieces) {
    const std::uint32_t slot = index.start[piece.columns + 1]++;
    index.pieces.diagonals[slot] = piece.diagonals;
    index.pieces.codes[slot] = piece.code;
  }
  return index;
}

void Family::append_list(Half columns, Placements& out) const {
  if (columns & ~all_columns_) return;

  // chosen[s]: the members of `columns` whose ranks are the bits of s.
  std::array<std::uint16_t, 1 << kMaxFamilyQueens> chosen;
  chosen[0] = 0;
  for (Half left = columns, known = 1; left; known *= 2) {
    const auto column = static_cast<std::uint16_t>(bit(pop_lowest(left)));
    for (Half s = 0; s < known; ++s) chosen[known + s] = chosen[s] | column;
  }

  std::size_t size = out.size();
  for (const Half choice : upper_choices_) {
    const Half above = chosen[choice], below = columns ^ above;
    const std::size_t first = upper_.start[above], last = upper_.start[above + 1];
    const std::size_t count = lower_.start[below + 1] - lower_.start[below];
    const Diagonals* lower_diagonals = lower_.pieces.diagonals.data() + lower_.start[below];
    const Code* lower_codes = lower_.pieces.codes.data() + lower_.start[below];
    if (const std::size_t most = size + (last - first) * count; most > out.size()) {
      out.diagonals.resize(most + 1024);
      out.codes.resize(most + 1024);
    }
    Diagonals* diagonals = out.diagonals.data();
    Code* codes = out.codes.data();
    for (std::size_t i = first; i < last; ++i) {
      const Diagonals upper_diagonals = upper_.pieces.diagonals[i];
      const Code upper_code = upper_.pieces.codes[i];
      // No branch: a pair that clashes is written too, and then overwritten.
      for (std::size_t j = 0; j < count; ++j) {
        diagonals[size] = upper_diagonals | lower_diagonals[j];
        codes[size] = upper_code | lower_codes[j];
        size += !(upper_diagonals & lower_diagonals[j]);
      }
    }
  }
  out.diagonals.resize(size);
  out.codes.resize(size);
}

void generate(const Family& family, std::span<const Half> column_sets, ListRange wanted,
              std::size_t limit, Lists& out, const std::stop_token& stop) {
  Placements& placements = out.placements;
  placements.diagonals.clear();
  placements.codes.clear();
  out.rows = family.rows();
  out.columns = family.columns();
  out.starts = {0};
  out.longest = 0;
  int list = wanted.first;
  for (; list < wanted.last && placements.size() < limit; ++list) {
    poll(stop);
    family.append_list(column_sets[list], placements);
    const auto end = static_cast<std::uint32_t>(placements.size());
    out.longest = std::max(out.longest, end - out.starts.back());
    out.starts.push_back(end);
  }
  out.range = {wanted.first, list};
}

}  // namespace nqueens::split
