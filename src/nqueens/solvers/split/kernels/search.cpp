// Fills lines of a table by the search.
//
// A node with `left` rows to fill is left + 1 fields of 16 bits, two to a lane. Field 0 has the odd
// columns that are free, and field r the free squares of the r-th row from the end. Each depth has
// a queue of nodes, and a pass gives the newest of them one more queen each:
//
//                 lane 0   lane 1   lane 2
//     next row    0110     0001     0100      the queens are 0010, 0001 and 0100
//     last row    1011     0011     1001
//     children    1000     0000     0001      lane 1's has no square left, so only two are queued
//
// Only lane 0 has then a square left to try, and stays in its queue. A node with one row left needs
// no more queens: each of its free squares is a leaf, and one addition tallies them all.
//
// A search for siblings has two last rows, and places a queen in neither. Fields 0 and 2 change
// places, so that those rows share a lane, and one addition tallies the leaves of both.
#include "nqueens/solvers/split/kernels/search.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/solvers/split/kernels/search.cpp"
#include <hwy/foreach_target.h>

#include "support/simd/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = support::HWY_NAMESPACE;
using Pairs = simd::HalfWords;
using Selection = simd::Selection<simd::HalfWordTag>;

constexpr simd::HalfWordTag kPairs;
constexpr std::size_t kLanes = hn::MaxLanes(kPairs), kPass = FieldPair::kPass;

// Each depth gets a loop of its own, up to so many rows left. Few colours have more queens.
constexpr int kUnrolledRows = 20;
constexpr int kAnyRows = 0;

// Of the tallies, in nodes. Each adds at most 1 to a byte, so if all are checked none reaches 255.
constexpr std::size_t kBetweenChecks = 64;
constexpr std::uint8_t kMostInByte = 0xfe - kBetweenChecks;

HWY_INLINE Pairs all(std::uint32_t pair) { return hn::Set(kPairs, pair); }

HWY_INLINE Pairs lesser(Pairs a, Pairs b) {
  return simd::by_shorts([](auto x, auto y) HWY_ATTR { return hn::Min(x, y); }, a, b);
}

// The squares that a queen leaves free. She is one bit, so a product is the union of her shifts.
HWY_INLINE Pairs spared(Pairs squares, Pairs queen, Pairs ups, Pairs downs) {
  const auto up = [](auto x, auto y) HWY_ATTR { return hn::Mul(x, y); };
  const auto down = [](auto x, auto y) HWY_ATTR { return hn::MulHigh(x, y); };
  return simd::without(squares, simd::by_shorts(up, queen, ups),
                       simd::by_shorts(down, queen, downs));
}

HWY_INLINE Pairs shifted_down(Pairs bits, int by) {
  return by < 0 ? hn::ShiftLeftSame(bits, -by) : hn::ShiftRightSame(bits, by);
}

// Lanes compare as signed numbers, which is all that AVX2 can do in one instruction.
HWY_INLINE auto is_less(Pairs a, Pairs b) {
  const hn::RebindToSigned<simd::HalfWordTag> tag;
  return hn::RebindMask(kPairs, hn::Lt(hn::BitCast(tag, a), hn::BitCast(tag, b)));
}

HWY_INLINE Selection with_field(Pairs pairs, int half) {
  const Pairs field = half == 0 ? hn::And(pairs, all(0xffff)) : hn::ShiftRight<16>(pairs);
  return {kPairs, is_less(all(0), field)};
}

HWY_INLINE Selection with_both_fields(Pairs pairs) {
  const auto mark_zeros = [](auto x) HWY_ATTR {
    const hn::DFromV<decltype(x)> tag;
    return hn::VecFromMask(tag, hn::Eq(x, hn::Zero(tag)));
  };
  return {kPairs, hn::Eq(simd::by_shorts(mark_zeros, pairs), all(0))};
}

// Of a node's last two rows, the one with fewer squares goes first, which leaves less to tally.
// Rows of one parity attack each other alike, so the multipliers need not know.
HWY_INLINE void sort_last_rows(Pairs* node) {
  const auto count = [](auto x) HWY_ATTR { return hn::PopulationCount(x); };
  const Pairs low = all(0xffff), rows = hn::IfVecThenElse(low, node[1], node[0]);
  const Pairs squares = simd::by_shorts(count, rows);
  node[1] = hn::IfThenElse(is_less(squares, simd::pick_shorts(squares, 1, 0)),
                           simd::pick_shorts(rows, 1, 0), rows);
  node[0] = hn::IfVecThenElse(low, node[0], node[1]);
}

class Search {
 public:
  Search(std::span<const SearchRow> rows, SearchScratch& scratch, const std::stop_token& stop)
      : rows_(rows),
        tallies_(scratch.tallies),
        has_siblings_(tallies_.has_siblings()),
        stop_(stop) {
    scratch.pairs.resize(std::max<std::size_t>(scratch.pairs.size(), first_pair(depth() + 1)));
    pairs_ = scratch.pairs.data();
    for (int left = 2; left <= depth(); ++left) {
      Fields up{}, down{};
      up[0] = row(left).parity;
      for (int r = 1; r < left; ++r) {
        const SearchRow::Reach reach = row(r).reach_of(row(left));
        up[r] = bit(reach.up) | (reach.up == reach.down || reach.down == 0);
        down[r] = bit(16) >> reach.down;
      }
      for (int i = 0; i < pairs_of(left); ++i) {
        pairs(left)[i].up = pair(up, i);
        pairs(left)[i].down = pair(down, i);
      }
    }
  }

  // Returns the nodes that it has tallied.
  std::uint64_t run(std::span<const Root> roots) {
    for (const Root& root : roots)
      for (std::size_t at = 0; at < root.starts.size; at += kLanes) {
        start(root, at);
        if (sizes_[depth()] >= kPass) work_off(depth(), kPass);
      }
    for (int left = depth(); left > 0; --left) work_off(left, 1);
    return tallied_;
  }

 private:
  using Fields = std::array<std::uint16_t, kMaxSize + 2>;
  int low_field(int pair) const { return 2 * (has_siblings_ && pair < 2 ? 1 - pair : pair); }
  std::uint32_t pair(const Fields& fields, int i) const {
    return fields[low_field(i)] | std::uint32_t{fields[2 * i + 1]} << 16;
  }

  static constexpr int pairs_of(int left) { return left / 2 + 1; }
  static constexpr int first_pair(int left) { return (left + 1) * (left + 1) / 4; }
  FieldPair* pairs(int left) const { return pairs_ + first_pair(left); }
  int depth() const { return static_cast<int>(rows_.size()); }
  const SearchRow& row(int from_the_end) const { return rows_[depth() - from_the_end]; }

  // Queues the nodes of a vector of starts. A pass needs each to have a square to try.
  HWY_INLINE void start(const Root& root, std::size_t at) {
    const Pairs falling = hn::LoadU(kPairs, root.starts.falling + at);
    const Pairs rising = hn::LoadU(kPairs, root.starts.rising + at);
    Pairs fields[kMaxSize + 2];
    fields[0] = all(root.first_field);
    fields[depth() + 1] = all(0);
    Pairs least = hn::VecFromMask(kPairs, hn::FirstN(kPairs, root.starts.size - at));
    for (int r = 1; r <= depth(); ++r) {
      const int down = (row(r).row + 1) / 2;
      fields[r] =
          simd::without(all(row(r).squares & (row(r).parity == 0 ? root.even_columns : ~0U)),
                        shifted_down(rising, down), shifted_down(falling, kMaxHalf - down));
      if (r > 2 || !has_siblings_) least = lesser(least, fields[r]);
    }
    const Selection alive = with_field(least, 0);
    for (int i = 0; i < pairs_of(depth()); ++i)
      alive.store(hn::Or(fields[low_field(i)], hn::ShiftLeft<16>(fields[2 * i + 1])),
                  &pairs(depth())[i].queue[sizes_[depth()]]);
    sizes_[depth()] += alive.count();
  }

  // The deepest queue that is long enough goes next, so none grows past two passes.
  void work_off(int left, std::size_t least_size) {
    if (left == 1) return tally<1>();
    if (left == 2 && has_siblings_) return tally<2>();
    while (sizes_[left] >= least_size) {
      poll(stop_);
      left == 3 && has_siblings_ ? pass<3, true>(left) : choose_pass(left);
      work_off(left - 1, kPass);
    }
  }

  template <int Left = 2>
  HWY_INLINE void choose_pass(int left) {
    if constexpr (Left > kUnrolledRows)
      pass<kAnyRows>(left);
    else
      left == Left ? pass<Left>(left) : choose_pass<Left + 1>(left);
  }

  template <int Left, bool IsLast = Left == 2>
  HWY_NOINLINE void pass(int any_left) {
    const int left = Left == kAnyRows ? any_left : Left;
    const int last = left / 2, half = left % 2;  // where the next row is
    const int child_pairs = pairs_of(left - 1);
    FieldPair *const own = pairs(left), *const next = own - child_pairs;
    const bool sorts = Left == 3 && simd::kHasShortPopcount && row(1).parity == row(2).parity;
    const Pairs immortal = all(has_siblings_ ? ~0U : 0);  // either last row may be empty
    const std::size_t size = sizes_[left];
    std::size_t kept = (size - std::min(size, kPass)) / kLanes * kLanes, born = sizes_[left - 1];
    // The lanes past the end have no child that lives, and nothing to try.
    for (const int i : {last - 1, last}) hn::StoreU(all(0), kPairs, &own[i].queue[size]);

    // Whatever is read twice is kept in registers, as each store might change it in memory.
    using Node = Pairs[pairs_of(Left == kAnyRows ? kMaxSize : Left)];
    Node up, down;
    for (int i = 0; i < child_pairs; ++i) {
      up[i] = all(own[i].up);
      down[i] = all(own[i].down);
    }
    for (std::size_t at = kept; at < size; at += kLanes) {
      Node node, child;
      for (int i = 0; i <= last; ++i) node[i] = hn::Load(kPairs, &own[i].queue[at]);
      const Pairs untried = hn::And(node[last], hn::Sub(node[last], all(1 << 16 * half)));
      const Pairs queen = simd::pick_shorts(hn::Xor(node[last], untried), half, half);
      for (int i = 0; i < child_pairs; ++i) child[i] = spared(node[i], queen, up[i], down[i]);

      if constexpr (IsLast) {
        // So few die here that it is quicker to tally them too.
        for (int i = 0; i < child_pairs; ++i) hn::Store(child[i], kPairs, &next[i].queue[born]);
        born += kLanes;
      } else {
        Pairs least = Left == 3 ? child[0] : hn::Or(child[0], immortal);
        for (int i = 1; i < child_pairs; ++i) least = lesser(least, child[i]);
        if (sorts) sort_last_rows(child);
        const Selection alive = with_both_fields(least);
        for (int i = 0; i < child_pairs; ++i) alive.store(child[i], &next[i].queue[born]);
        born += alive.count();
      }

      const Selection unspent = with_field(untried, half);
      for (int i = 0; i < last; ++i) unspent.store(node[i], &own[i].queue[kept]);
      unspent.store(untried, &own[last].queue[kept]);
      kept += unspent.count();
    }
    sizes_[left] = kept;
    sizes_[left - 1] = born;
  }

  // The nodes have a last row for each table, and their last pair has the number of their tally.
  template <int Tables>
  HWY_NOINLINE void tally() {
    std::uint32_t* const nodes = pairs(Tables)[Tables - 1].queue.data();
    const std::uint32_t* const last_rows = pairs(Tables)->queue.data();
    const std::size_t size = std::exchange(sizes_[Tables], 0), stride = tallies_.stride();
    if (Tables == 1) hn::StoreU(all(0), kPairs, nodes + size);  // siblings come in whole vectors
    const simd::CounterRows<Tables * Tallies::kBytes> counters(tallies_.bytes());
    for (std::size_t first = 0; first < size; first += kBetweenChecks) {
      const std::size_t some = std::min(size - first, kBetweenChecks);
      for (std::size_t at = first; at < first + some; at += counters.kOrders)
        if constexpr (Tables == 1)
          counters.add(nodes + at);
        else
          counters.add(nodes + at, last_rows + at);
      if (HWY_UNLIKELY(counters.exceed(kMostInByte, nodes + first, some, stride))) tallies_.flush();
    }
    tallied_ += size;
  }

  std::span<const SearchRow> rows_;
  FieldPair* pairs_;
  Tallies& tallies_;
  bool has_siblings_;
  const std::stop_token& stop_;
  std::array<std::size_t, kMaxSize + 1> sizes_{};  // of the queues, by rows left
  std::uint64_t tallied_ = 0;
};

}  // namespace

std::uint64_t search_kernel(std::span<const SearchRow> rows, std::span<const Root> roots,
                            SearchScratch& scratch, const std::stop_token& stop) {
  return Search(rows, scratch, stop).run(roots);
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(search_kernel);

namespace simd = support::HWY_NAMESPACE;

namespace {

// The search in which this inner row takes the last column. It goes first, unless no other can be
// last. If only one of two siblings has it, the other gets a last row with no squares.
std::vector<SearchRow> with_last_column(const LineSearch& how, std::size_t row) {
  std::vector<SearchRow> order(how.rows.begin(), how.rows.end());
  order[row].squares &= bit(how.width - 1);
  const std::size_t shared = order.size() - how.tables;
  const bool is_one_sided = how.tables == 2 && row >= shared;
  const bool is_of_second = row > shared;
  if (is_one_sided) {
    order[shared] = order[row];
    order.pop_back();
    row = shared;
  }
  if (std::ranges::count(order, 1, &SearchRow::parity) > 1)
    std::rotate(order.begin(), order.begin() + row, order.begin() + row + 1);
  if (is_one_sided) order.insert(order.end() - is_of_second, {order.back().row, 1, 0});
  return order;
}

// Adds so many bytes to each cell. Each usual number of them gets a loop of its own.
template <std::size_t Terms = 9>
void add_terms(const std::uint8_t* bytes, const std::uint32_t* term, std::size_t terms,
               std::span<std::uint32_t> cells) {
  if constexpr (Terms > 0)
    if (terms != Terms) return add_terms<Terms - 1>(bytes, term, terms, cells);
  for (std::uint32_t& cell : cells) {
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < (Terms > 0 ? Terms : terms); ++i) sum += bytes[*term++];
    cell += sum;
  }
}

}  // namespace

OuterLists::OuterLists(const Lists& lists) : range(lists.range), bounds(lists.starts) {
  const std::size_t size = lists.placements.size();
  falling.resize(size + Starts::kNoQueens.size(), 0);
  rising.resize(size + Starts::kNoQueens.size(), 0);
  for (std::size_t i = 0; i < size; ++i) {
    const Diagonals diagonals = lists.placements.diagonals[i];
    falling[i] = reversed(diagonals & first_bits(kDiagonalsPerSlope), kDiagonalsPerSlope);
    rising[i] = diagonals >> kFirstRising;
  }
}

std::size_t Tallies::prepare(int width, std::span<const Half> odd_columns, std::size_t lines,
                             std::size_t tables) {
  // Each search ends by draining its queues, so short lines go together.
  constexpr std::size_t kBatchBytes = 1 << 16;
  width_ = std::max(width, 3);  // so that field 0 of a live node is never empty
  tables_ = tables;
  const std::size_t batch = std::clamp<std::size_t>(kBatchBytes / line_bytes(), 1, lines);
  std::memset(make_room(bytes_, batch * line_bytes()), 0, batch * line_bytes());
  lines_ = 0;
  stride_ = kUsualStride;
  has_overflowed_ = false;
  cells_per_line_ = odd_columns.size();

  terms_.clear();
  for (const Half set : odd_columns)
    // With no inner row the last queen is an outer one, and each of her columns counts.
    for (std::uint64_t lasts = set != 0 ? set : first_bits(kBytes); lasts;) {
      const int last = pop_lowest(lasts);
      const std::uint64_t free = ~(set & ~bit(last)) & first_bits(width_);
      const int byte = tables == 1 ? last : simd::wide_counter(last);
      terms_.push_back(free / 2 * tables * kBytes + byte);
    }
  return batch;
}

std::uint32_t Tallies::add_line() {
  if (lines_ == 0) cells_.clear();
  cells_.resize(cells_.size() + tables_ * cells_per_line_);
  return lines_++ << width_ | (first_bits(width_) - 1);
}

void Tallies::flush() {
  const std::size_t terms = terms_.size() / std::max<std::size_t>(cells_per_line_, 1);
  for (std::size_t line = 0; line < lines_; ++line) {
    std::uint8_t* const bytes = &bytes_[line * line_bytes()];
    for (std::size_t table = 0; table < tables_; ++table)
      add_terms(
          bytes + simd::wide_counter(kBytes * table), terms_.data(), terms,
          std::span(cells_).subspan((line * tables_ + table) * cells_per_line_, cells_per_line_));
    has_overflowed_ |= std::memchr(bytes, 0xff, line_bytes()) != nullptr;
    std::memset(bytes, 0, line_bytes());
  }
}

std::optional<std::span<const std::uint32_t>> Tallies::take_cells() {
  flush();
  lines_ = 0;
  if (!std::exchange(has_overflowed_, false)) return cells_;
  stride_ = 1;
  return std::nullopt;
}

SearchRow search_row(const Board& board, bool black, int row) {
  const int parity = (row + !black) & 1;
  return {row, parity, half_of(board.allowed(std::clamp(row, 0, board.size() - 1)), parity)};
}

std::vector<SearchRow> search_order(const Board& board, bool black, std::uint64_t rows) {
  std::vector<SearchRow> order;
  int sum = 0;
  while (rows) {
    order.push_back(search_row(board, black, pop_lowest(rows)));
    sum += order.back().row;
  }
  std::ranges::sort(order, {}, [sum, queens = std::ssize(order)](const SearchRow& own) {
    return std::tuple(own.parity, std::abs(own.row * queens - sum), own.row);
  });
  return order;
}

void swap_neighbours(std::vector<SearchRow>& rows) {
  for (auto last = std::ssize(rows) - 1; last > 0; last -= 2)
    if (rows[last].parity == rows[last - 1].parity) std::swap(rows[last], rows[last - 1]);
}

void fill_lines(const LineSearch& how, std::span<const Line> lines, SearchScratch& scratch,
                const std::stop_token& stop) {
  if (how.rows.empty() || lines.empty()) {
    for (const Line& line : lines) std::fill_n(line.first_cells[0], how.odd_columns.size(), 1);
    return;
  }
  const auto search = [&](std::span<const SearchRow> rows, std::span<const Root> roots) {
    return roots.empty() ? 0 : SUPPORT_DISPATCH(how.isa, search_kernel)(rows, roots, scratch, stop);
  };
  const std::size_t cells = how.odd_columns.size();
  const std::size_t batch =
      scratch.tallies.prepare(how.width, how.odd_columns, lines.size(), how.tables);
  for (std::size_t first = 0; first < lines.size();) {
    const std::span some = lines.subspan(first, std::min(batch, lines.size() - first));
    std::array<std::vector<Root>, 2> roots;  // by needs_last_column
    for (const Line& line : some)
      roots[line.needs_last_column].push_back(
          {line.even_columns, line.starts, scratch.tallies.add_line()});

    // A node adds at most 1 to a cell.
    std::uint64_t tallied = search(how.rows, roots[false]);
    for (std::size_t row = 0; row < how.rows.size() && !roots[true].empty(); ++row)
      if (how.rows[row].parity == 1) tallied += search(with_last_column(how, row), roots[true]);
    if (tallied > UINT32_MAX)
      throw std::overflow_error("a line of the split solver has too many placements to count");

    const auto counts = scratch.tallies.take_cells();
    if (!counts) continue;  // with the same lines
    for (std::size_t table = 0; table < how.tables; ++table)
      for (std::size_t cell = 0; cell < cells; ++cell)
        for (std::size_t i = 0; i < some.size(); ++i)
          some[i].first_cells[table][cell * how.cell_stride] =
              (*counts)[(i * how.tables + table) * cells + cell];
    first += batch;
  }
}

}  // namespace nqueens::split
#endif
