// Encodes the streamed family of a join: each placement as its central diagonals, and its entries
// in a dictionary of the ways to fill a few rows.
#include "nqueens/solvers/split/kernels/join.hpp"

#include <algorithm>

namespace nqueens::split {
namespace {

struct Entry {
  Diagonals diagonals = 0;
  Half columns = 0;
  std::uint16_t code = 0;  // as the generator writes it, within the group
  std::uint16_t number = Dictionary::kNoQueens;
};

// Enters the placements in a group's rows, a row at a time, and returns them.
std::vector<Entry> add_group(Dictionary& dictionary, Half rows, const RowMasks& allowed,
                             int& next_square) {
  std::vector<Entry> entries(1);
  for (int queen = 0; rows; ++queen) {
    std::vector<Entry> longer;
    for (int left = std::popcount(allowed[pop_lowest(rows)]); left > 0; --left, ++next_square) {
      const LatticeSquare square = dictionary.squares[next_square];
      const Entry own{square.diagonals(), static_cast<Half>(bit(square.column)),
                      static_cast<std::uint16_t>(square.column << (queen * kColumnBits)),
                      static_cast<std::uint16_t>(Dictionary::kFirstSquare + next_square)};
      if (queen == 0) {
        longer.push_back(own);
        continue;
      }
      dictionary.extensions.push_back({own.number, 0});
      for (const Entry& entry : entries) {
        if ((entry.diagonals & own.diagonals) | (entry.columns & own.columns)) continue;
        longer.push_back({entry.diagonals | own.diagonals, entry.columns | own.columns,
                          static_cast<std::uint16_t>(entry.code | own.code),
                          static_cast<std::uint16_t>(dictionary.size())});
        dictionary.parents.push_back(entry.number);
        ++dictionary.extensions.back().count;
      }
    }
    entries = std::move(longer);
  }
  return entries;
}

int mean_in_halves(Half lines) {
  int sum = 0;
  for (Half left = lines; left;) sum += pop_lowest(left);
  return 2 * sum / std::max(1, std::popcount(lines));
}

}  // namespace

Stream::Stream(const Lists& lists, const RowMasks& allowed)
    : range(lists.range), starts(lists.starts), longest_list(lists.longest) {
  const Half rows = lists.rows;
  const int queens = std::popcount(rows), groups = std::max(2, queens - 4);
  // Round the middle square, whose row and column are counted in halves.
  const int i = mean_in_halves(rows), j = mean_in_halves(lists.columns);
  first_falling = std::clamp((i - j + 2 * (kMaxHalf - 1)) / 2 - 7, 0, kDiagonalsPerSlope - 16);
  first_rising = std::clamp((i + j) / 2 - 7, 0, kDiagonalsPerSlope - 16);

  dictionary.groups = groups;
  for (Half left = rows; left;) {
    const auto row = static_cast<std::uint8_t>(pop_lowest(left));
    for (Half open = allowed[row]; open;)
      dictionary.squares.push_back({row, static_cast<std::uint8_t>(pop_lowest(open))});
  }

  std::array<std::array<std::uint16_t, 1 << 3 * kColumnBits>, kMaxGroups> fields;  // by code
  std::array<int, kMaxGroups> code_bits{};
  // The first group counts from padding. A narrow field needs a copy of that within its reach.
  if (!is_wide(0, groups)) {
    dictionary.base[0] = static_cast<int>(dictionary.size());
    dictionary.extensions.push_back({Dictionary::kPadding, 1});
    dictionary.parents.push_back(Dictionary::kPadding);
  }
  Half rows_left = rows;
  for (int group = 0, next_square = 0; group < groups; ++group) {
    Half own_rows = 0;
    for (int size = (queens + groups - 1 - group) / groups; size > 0; --size)
      own_rows |= bit(pop_lowest(rows_left));
    code_bits[group] = std::popcount(own_rows) * kColumnBits;
    const std::vector<Entry> entries = add_group(dictionary, own_rows, allowed, next_square);
    if (group > 0 && !entries.empty()) dictionary.base[group] = entries.front().number;
    for (const Entry& entry : entries)
      fields[group][entry.code] =
          (entry.number - dictionary.base[group]) * (is_wide(group, groups) ? kWideScale : 1);
  }

  const Placements& placements = lists.placements;
  diagonals.assign(placements.size() + kSlack, 0);
  codes.assign(placements.size() + kSlack, 0);
  for (std::size_t p = 0; p < placements.size(); ++p)
    diagonals[p] = central(placements.diagonals[p]);
  for (int group = 0, shift = 0; group < groups; shift += code_bits[group++]) {
    const auto mask = static_cast<Code>(first_bits(code_bits[group]));
    for (std::size_t p = 0; p < placements.size(); ++p)
      codes[p] |= std::uint32_t{fields[group][placements.codes[p] >> shift & mask]}
                  << (8 * first_byte(group, groups));
  }
}

}  // namespace nqueens::split
