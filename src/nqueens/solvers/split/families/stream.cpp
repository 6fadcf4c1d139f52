#include "nqueens/solvers/split/families/stream.hpp"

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

}  // namespace

Stream::Stream(Lists lists, const RowMasks& allowed) : Lists(std::move(lists)) {
  const int queens = std::popcount(rows), groups = std::max(2, (queens + 2) / 3);
  dictionary.groups = groups;
  for (Half left = rows; left;) {
    const auto row = static_cast<std::uint8_t>(pop_lowest(left));
    for (Half open = allowed[row]; open;)
      dictionary.squares.push_back({row, static_cast<std::uint8_t>(pop_lowest(open))});
  }

  std::array<std::array<std::uint16_t, 1 << 3 * kColumnBits>, kMaxGroups> fields;  // by code
  std::array<int, kMaxGroups> code_bits{};
  Half rows_left = rows;
  for (int group = 0, next_square = 0; group < groups; ++group) {
    Half own_rows = 0;
    for (int i = 0; i < (queens + groups - 1 - group) / groups; ++i)
      own_rows |= bit(pop_lowest(rows_left));
    code_bits[group] = std::popcount(own_rows) * kColumnBits;
    const std::vector<Entry> entries = add_group(dictionary, own_rows, allowed, next_square);
    // The first group counts from zero, so that the code 0 is padding. Each has under 16^3 entries.
    if (group > 0 && !entries.empty()) dictionary.base[group] = entries.front().number;
    for (const Entry& entry : entries)
      fields[group][entry.code] = (entry.number - dictionary.base[group]) * kFieldScale;
  }

  for (std::size_t i = 0; i < placements.size(); ++i) {
    Code code = std::exchange(placements.codes[i], 0);
    if (placements.diagonals[i] == kPadding) continue;
    for (int group = 0; group < groups; code >>= code_bits[group++])
      placements.codes[i] |= Code{fields[group][code & first_bits(code_bits[group])]}
                             << (group * kFieldBits);
  }
}

}  // namespace nqueens::split
