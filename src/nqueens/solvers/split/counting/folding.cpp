#include "nqueens/solvers/split/counting/folding.hpp"

#include <algorithm>

namespace nqueens::split {
namespace {

// The part of a sorted sequence that lies in a range of lists.
template <class Items, class... Projection>
auto within(const Items& items, ListRange lists, Projection... list_of) {
  return std::span(std::ranges::lower_bound(items, lists.first, {}, list_of...),
                   std::ranges::lower_bound(items, lists.last, {}, list_of...));
}

// The list of each set, or 0 if it has none. A set may reach one column past the last.
std::vector<int> lists_by_set(std::span<const Half> sets, int size) {
  std::vector<int> lists(bit(size + 1));
  for (int list = 0; const Half set : sets) lists[set] = list++;
  return lists;
}

// Which of a set and a mirror image of it is searched. It is the same way round wherever the set
// slides, and if it has no way round it is the one further right.
bool yields_to(Half set, Half image) {
  const auto at_the_edge = [](Half own) { return own == 0 ? 0 : own >> std::countr_zero(own); };
  return std::pair(at_the_edge(image), set) < std::pair(at_the_edge(set), image);
}

}  // namespace

Folding::Folding(const ListSets& sets, int n, bool halves)
    : needs_(sets[0].size(), Need::kWholeLine) {
  for (const int parity : {0, 1}) {
    if (n % 2 == 0) find_twins(sets, parity, n / 2, halves);
    if (halves) find_slides(sets, parity, half_size(n, parity));
  }
}

// Of two twins, the join's copy is the one on the line at the far end; if both are, the later one.
// That misses the twins of which neither is, but lets complete_join() finish in three passes.
void Folding::find_twins(const ListSets& sets, int parity, int size, bool halves) {
  const auto last_line = static_cast<Half>(bit(size - 1));
  const Half edge = parity == 0 ? 1 : last_line, far_end = parity == 0 ? last_line : 1;
  const std::vector<int> list_of = lists_by_set(sets[parity], size);
  for (int list = 0; list < std::ssize(sets[parity]); ++list) {
    const Half set = sets[parity][list], mirror = static_cast<Half>(reversed(set, size));
    const Half twin = parity == 0 ? mirror << 1 : mirror >> 1;
    reversed_[parity].push_back(list_of[mirror]);
    if (parity == 1) {
      if (!(set & edge)) odd_twins_.push_back({list, list_of[twin]});
    } else if (!(set & edge) && yields_to(set, twin)) {
      needs_[list] = Need::kNothing;
      unsearched_.push_back({list, list_of[twin]});
    } else if (halves && yields_to(set, mirror)) {
      needs_[list] = Need::kLastColumn;
      halved_.push_back({list, list_of[mirror]});
    }
    if (!(set & edge) && (set & far_end) && (!(twin & far_end) || list_of[twin] < list))
      copies_[parity].push_back({list, list_of[twin]});
    else if (parity == 1)
      joined_odd_[(set & edge) != 0].push_back(list);
  }
}

// A list that has the last column of its parity cannot slide, nor one onto a set that has no list.
void Folding::find_slides(const ListSets& sets, int parity, int size) {
  const std::vector<int> list_of = lists_by_set(sets[parity], size);
  for (int list = 0; list < std::ssize(sets[parity]); ++list) {
    const int slid = list_of[sets[parity][list] << 1];
    if (slid <= list || (parity == 0 && needs_[list] != Need::kWholeLine)) continue;
    slides_[parity].push_back({list, slid});
    if (parity == 0) needs_[list] = Need::kLastColumn;
  }
}

void Folding::drop_unjoined(ListSets& sets) const {
  for (const int parity : {0, 1})
    for (const Copy& copy : copies_[parity]) sets[parity][copy.list] = kNoColumns;
}

void Folding::copy_cells(Table& table, int row, int source_row, std::span<const Copy> lists) {
  const std::ptrdiff_t origin = table.streamed().first;
  std::uint32_t *cells = table.cells(row), *sources = table.cells(source_row);
#pragma GCC unroll 4
  for (const auto [list, source] : lists) cells[list - origin] = sources[source - origin];
}

// A row without the last column has a reversal without column 1, which is joined. So the first pass
// completes those rows, the second copies from them, and the third then finds every source filled.
void Folding::complete_join(Table& table) const {
  const auto copies = within(copies_[0], table.streamed(), &Copy::list);
  const auto copy_even_lists = [&](bool with_last_column) {
    for (const int row : within(joined_odd_[with_last_column], table.sliced()))
      copy_cells(table, row, reversed_[1][row], copies);
  };
  copy_even_lists(false);
  const std::ptrdiff_t origin = table.streamed().first, width = table.streamed().size();
  for (const auto [row, source] : within(copies_[1], table.sliced(), &Copy::list)) {
    std::uint32_t *cells = table.cells(row), *sources = table.cells(source);
    const int* mirror = reversed_[0].data() + origin;
#pragma GCC unroll 4
    for (std::ptrdiff_t i = 0; i < width; ++i) cells[i] = sources[mirror[i] - origin];
  }
  copy_even_lists(true);
}

// A slide leads to a later list, so that pass runs backwards. It completes all that mirrors need.
void Folding::complete_search(Table& table, int sliced_parity) const {
  const auto copy_rows = [&](std::span<const Copy> rows, std::span<const Copy> lists) {
    rows = within(rows, table.sliced(), &Copy::list);
    lists = within(lists, table.streamed(), &Copy::list);
    for (std::size_t i = rows.size(); i-- > 0;)
      copy_cells(table, rows[i].list, rows[i].source, lists);
  };
  copy_rows(slides_[sliced_parity], slides_[1 - sliced_parity]);
  copy_rows(odd_twins_, halved_);
  const auto unsearched = within(unsearched_, table.streamed(), &Copy::list);
  if (unsearched.empty()) return;  // as on an odd board, which has no reversals either
  for (int row = table.sliced().first; row < table.sliced().last; ++row)
    copy_cells(table, row, reversed_[1][row], unsearched);
}

}  // namespace nqueens::split
