#include "nqueens/solvers/split/counting/column_sets.hpp"

#include <algorithm>
#include <span>

namespace nqueens::split {
namespace {

// The part of a sorted sequence that lies in a range of lists.
template <class Items, class... Projection>
auto within(const Items& items, ListRange lists, Projection... list_of) {
  return std::span(std::ranges::lower_bound(items, lists.first, {}, list_of...),
                   std::ranges::lower_bound(items, lists.last, {}, list_of...));
}

}  // namespace

// Of two twins, the copy is the one on the line at the far end; if both are, the later one. That
// misses the twins of which neither is, but lets complete_join() finish in three passes.
Folding::Folding(std::array<std::vector<Half>, 2>& sets, int size, bool halves) {
  const auto last_line = static_cast<Half>(bit(size - 1));
  std::vector<int> position(bit(size));
  for (const int parity : {0, 1}) {
    const int lists = static_cast<int>(sets[parity].size());
    const Half edge = parity == 0 ? 1 : last_line, far_end = parity == 0 ? last_line : 1;
    for (int list = 0; list < lists; ++list) position[sets[parity][list]] = list;
    for (int list = 0; list < lists; ++list) {
      const Half set = sets[parity][list], mirror = static_cast<Half>(reversed(set, size));
      reversed_[parity].push_back(position[mirror]);
      const Half twin = parity == 0 ? mirror << 1 : mirror >> 1;
      if (parity == 1) {
        if (!(set & edge)) odd_twins_.push_back({list, position[twin]});
      } else if (!(set & edge) && position[twin] < list) {
        needs_.push_back(Need::kNothing);
        unsearched_.push_back({list, position[twin]});
      } else if (halves && (set & edge) && (!(mirror & edge) || position[mirror] < list)) {
        needs_.push_back(Need::kLastColumn);
        halved_.push_back({list, position[mirror]});
      } else {
        needs_.push_back(Need::kWholeLine);
      }
      if (!(set & edge) && (set & far_end) && (!(twin & far_end) || position[twin] < list)) {
        copies_[parity].push_back({list, position[twin]});
        sets[parity][list] = kNoColumns;
      } else if (parity == 1) {
        joined_odd_[(set & edge) != 0].push_back(list);
      }
    }
  }
}

void Folding::copy_cells(Table& table, int row, int source_row, std::span<const Copy> lists) {
  const std::ptrdiff_t origin = table.streamed().first;
  std::uint32_t *cells = table.cells(row), *sources = table.cells(source_row);
#pragma GCC unroll 4
  for (const auto [list, twin] : lists) cells[list - origin] = sources[twin - origin];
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
  for (const auto [row, twin] : within(copies_[1], table.sliced(), &Copy::list)) {
    std::uint32_t *cells = table.cells(row), *sources = table.cells(twin);
    const int* mirror = reversed_[0].data() + origin;
#pragma GCC unroll 4
    for (std::ptrdiff_t i = 0; i < width; ++i) cells[i] = sources[mirror[i] - origin];
  }
  copy_even_lists(true);
}

// A twin leaves the first column free, and such a line is never halved.
void Folding::complete_search(Table& table) const {
  if (needs_.empty()) return;
  const auto unsearched = within(unsearched_, table.streamed(), &Copy::list);
  for (int row = table.sliced().first; row < table.sliced().last; ++row)
    copy_cells(table, row, reversed_[1][row], unsearched);
  const auto halved = within(halved_, table.streamed(), &Copy::list);
  for (const auto [row, twin] : within(odd_twins_, table.sliced(), &Copy::list))
    copy_cells(table, row, twin, halved);
}

ColumnSets::ColumnSets(const Board& board, const Walks& walks, int k, const Tuning& tuning)
    : symmetry_(symmetry_of(board)), n_(board.size()) {
  const int n = board.size();
  for (const int parity : {0, 1}) {
    const int size = half_size(n, parity);
    // On an odd board only the even columns have classes, and a set stands for its mirror too.
    const bool has_class = symmetry_ == Symmetry::kEven || parity == 0;
    const auto rank = [&](Half set) { return has_class ? walks.rank(set) : 0; };
    std::vector<Half>& sets = sets_[kBlack][parity] = subsets(size, k - parity * (n % 2));
    if (symmetry_ == Symmetry::kOdd && parity == 0)
      std::erase_if(sets, [&](Half set) { return reversed(set, size) < set; });
    // A column that allows one colour only, as that of a placed queen does, rules out half the
    // sets.
    std::array<Half, 2> usable{};
    for (int row = 0; row < n; ++row)
      usable[(row + parity) % 2] |= half_of(board.allowed(row), parity);
    std::erase_if(sets, [&](Half set) {
      return (set & ~usable[kBlack]) || (~set & ~usable[kWhite] & first_bits(size));
    });
    sort_by(sets, rank);
    for (const Half set : sets) {
      sets_[kWhite][parity].push_back(static_cast<Half>(set ^ first_bits(size)));
      ranks_[parity].push_back(rank(set));
    }
  }
  joined_ = sets_;
  if (symmetry_ != Symmetry::kEven) return;
  for (const Colour colour : {kBlack, kWhite})
    if (const int queens = std::popcount(sets_[colour][1].front()); 2 * queens >= tuning.fold_from)
      foldings_[colour] =
          Folding(joined_[colour], n / 2, Prices(n, queens, queens).fan_out() >= tuning.halve_from);
}

int ColumnSets::next_cut(int parity, int list) const {
  if (list >= size(parity)) return size(parity);
  return symmetry_ == Symmetry::kEven && list > 0 ? wanted(parity, ranks_[parity][list - 1]) : list;
}

int ColumnSets::wanted(int parity, Half key) const {
  return static_cast<int>(std::ranges::upper_bound(ranks_[parity], key) - ranks_[parity].begin());
}

std::uint32_t ColumnSets::weight(Half key, int parity, int list) const {
  if (parity == 1 && symmetry_ != Symmetry::kEven) return 4;  // the most: the even list decides
  const Half set = sets_[kBlack][parity][list];
  const bool has_mirror = symmetry_ == Symmetry::kOdd && reversed(set, half_size(n_, 0)) != set;
  return (ranks_[parity][list] < key ? 2 : 1) * (has_mirror ? 2 : 1);
}

Weights ColumnSets::weights(Half key, int sliced_parity, ListRange streamed) const {
  Weights weights;
  weights.sliced.resize(wanted(sliced_parity, key));
  weights.streamed.resize(streamed.size() + Table::kWidthStep);
  for (int list = 0; list < std::ssize(weights.sliced); ++list)
    weights.sliced[list] = weight(key, sliced_parity, list);
  for (int list = streamed.first; list < streamed.last; ++list)
    weights.streamed[list - streamed.first] = weight(key, 1 - sliced_parity, list);
  return weights;
}

}  // namespace nqueens::split
