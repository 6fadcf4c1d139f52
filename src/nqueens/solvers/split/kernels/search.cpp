// Fills lines of a table by the search.
//
// A node with `left` rows to fill is left + 1 fields. Field 0 is its counter so far, and field r
// has the free squares of the r-th row from the end. Each depth has a queue of nodes, and two
// hands: vectors with a node in each lane. In a step every lane of a hand gives its node's next row
// one more queen:
//
//                 lane 0   lane 1   lane 2
//     next row    0110     0001     0100      the queens are 0010, 0001 and 0100
//     last row    1011     0011     1001
//     children    1000     0000     0001      lane 1's has no square left, so only two are queued
//
// Lanes 1 and 2 have then no square left to try, and take new nodes from the queue.
#include "nqueens/solvers/split/kernels/search.hpp"

#include <algorithm>
#include <stdexcept>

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
using simd::Shorts;

constexpr simd::ShortTag kShorts;
constexpr int kLanes = hn::MaxLanes(kShorts), kHands = Field::kHands;

// Nearly all steps have at most this many rows left, and those depths get a loop each.
constexpr int kUnrolledRows = 8;
constexpr int kAnyRows = 0;

class Search {
 public:
  Search(std::span<const SearchRow> rows, Half told, SearchScratch& scratch,
         const std::stop_token& stop)
      : rows_(rows), counters_(scratch.counters.data()), stop_(stop) {
    scratch.fields.resize(std::max<std::size_t>(scratch.fields.size(), first_field(depth() + 1)));
    fields_ = scratch.fields.data();
    for (int left = 1; left <= depth(); ++left) {
      Field* own = fields(left);
      fill(own[0].up, row(left).parity == 1 ? told : 0);
      for (int r = 0; r <= left; ++r) own[r].hands = {};
      // A queen is one bit, so a product is the union of its shifts.
      for (int r = 1; r < left; ++r) {
        const auto [up, down] = row(r).reach_of(row(left));
        fill(own[r].up, bit(up) | (up == down || down == 0));
        fill(own[r].down, bit(16) >> down);
      }
    }
    for (Vector& leaves : fields(0)->hands) fill(leaves, kCounters);
  }

  std::uint64_t run(std::span<const Root> roots) {
    Field* top = fields(depth());
    for (std::size_t& size = sizes_[depth()]; const Root root : roots) {
      top[0].queue[size] = root.first_counter;
      for (int r = 1; r <= depth(); ++r)
        top[r].queue[size] = row(r).squares & (row(r).parity == 0 ? root.even_columns : ~Half{0});
      ++size;
    }
    for (int left = depth(); left > 0; --left) work_off(left, /*drains=*/true);
    for (const Vector& leaves : fields(0)->hands) tally(leaves, counters_);
    return leaves_;
  }

 private:
  static int first_field(int left) { return left * (left + 1) / 2; }
  int depth() const { return static_cast<int>(rows_.size()); }
  Field* fields(int left) const { return fields_ + first_field(left); }
  const SearchRow& row(int from_the_end) const { return rows_[depth() - from_the_end]; }

  using Vector = Field::Vector;
  static HWY_INLINE Shorts load(const Vector& lanes) { return hn::Load(kShorts, lanes.data()); }
  static HWY_INLINE void store(Shorts lanes, Vector& to) { hn::Store(lanes, kShorts, to.data()); }
  static HWY_INLINE void fill(Vector& lanes, std::uint64_t value) {
    store(hn::Set(kShorts, static_cast<std::uint16_t>(value)), lanes);
  }

  static HWY_INLINE void tally(const Vector& leaves, std::uint32_t* counters) {
#pragma GCC unroll 32
    for (int lane = 0; lane < kLanes; ++lane) ++counters[leaves[lane]];
  }

  template <int Left = kUnrolledRows>
  void work_off(int left, bool drains) {
    if constexpr (Left != kAnyRows)
      if (left != Left) return work_off<Left - 1>(left, drains);
    for (std::size_t taken = 0; !advance<Left>(left, drains, taken);) {
      poll(stop_);
      work_off(left - 1, /*drains=*/false);
    }
    sizes_[left] = 0;
  }

  // One hand's nodes. It is a value, so that they stay in registers.
  template <int Left>
  struct Hand {
    // An implicit one would lack the target's attributes, which NEON's vectors need.
    HWY_INLINE Hand() {}  // NOLINT(modernize-use-equals-default)

    Shorts fields[Left == kAnyRows ? kMaxSize : Left];
    Shorts untried;  // of the next row
  };

  // Refills the spent lanes from the queue, and gives each node one more queen. `taken` and `born`
  // are the positions in its own queue and in the next.
  template <int Left>
  static HWY_INLINE void step(int left, Field* own, Hand<Left>& nodes, std::size_t& taken,
                              std::size_t& born, Vector& leaves, std::uint32_t* counters) {
    const simd::Refill spent(nodes.untried);
    const Shorts squares = spent.load(nodes.untried, &own[left].queue[taken]);
#pragma GCC unroll 8
    for (int r = 0; r < left; ++r)
      nodes.fields[r] = spent.load(nodes.fields[r], &own[r].queue[taken]);
    taken += spent.count();
    nodes.untried = hn::And(squares, hn::Sub(squares, hn::Set(kShorts, 1)));
    const Shorts queen = hn::Xor(squares, nodes.untried);

    Hand<Left> children;
    Shorts least = queen;
    children.fields[0] = hn::Or(nodes.fields[0], hn::And(queen, load(own[0].up)));
#pragma GCC unroll 8
    for (int r = 1; r < left; ++r) {
      children.fields[r] = simd::without(nodes.fields[r], hn::Mul(queen, load(own[r].up)),
                                         hn::MulHigh(queen, load(own[r].down)));
      least = hn::Min(least, children.fields[r]);
    }

    if constexpr (Left == 1) {
      // Scalar units count the last step's leaves while vector units find the next.
      tally(leaves, counters);
      const auto is_idle = hn::Eq(queen, hn::Zero(kShorts));
      store(hn::IfThenElse(is_idle, hn::Set(kShorts, kCounters), children.fields[0]), leaves);
      born += kLanes;
    } else {
      const simd::Sieve alive(least);
      Field* const next = own - left;
#pragma GCC unroll 8
      for (int r = 0; r < left; ++r) alive.store(children.fields[r], &next[r].queue[born]);
      born += alive.count();
    }
  }

  // Takes steps until the next queue is full, or returns true if its own is used up. The nodes in
  // hand then wait for the next batch, unless it drains.
  template <int Left>
  HWY_NOINLINE bool advance(int any_left, bool drains, std::size_t& taken_so_far) {
    const int left = Left == kAnyRows ? any_left : Left;
    Field* const own = fields(left);
    std::array<Vector, kHands>& leaves = fields(0)->hands;
    std::uint32_t* const counters = counters_;
    const std::size_t size = sizes_[left];
    std::size_t taken = taken_so_far, born = sizes_[left - 1];
    std::fill_n(&own[left].queue[size], kHands * kLanes, 0);  // idle lanes get no square

    Hand<Left> nodes[kHands];
#pragma GCC unroll 2
    for (int hand = 0; hand < kHands; ++hand) {
      nodes[hand].untried = load(own[left].hands[hand]);
#pragma GCC unroll 8
      for (int r = 0; r < left; ++r) nodes[hand].fields[r] = load(own[r].hands[hand]);
    }
    while (Left == 1 || born < Field::kBatch) {
      if (HWY_UNLIKELY(taken >= size)) {
        const Shorts untried = hn::Or(nodes[0].untried, nodes[1].untried);
        if (!drains || hn::AllTrue(kShorts, hn::Eq(untried, hn::Zero(kShorts)))) break;
        taken = size;
      }
      step(left, own, nodes[0], taken, born, leaves[0], counters);
      step(left, own, nodes[1], taken, born, leaves[1], counters);
    }
#pragma GCC unroll 2
    for (int hand = 0; hand < kHands; ++hand) {
      store(nodes[hand].untried, own[left].hands[hand]);
#pragma GCC unroll 8
      for (int r = 0; r < left; ++r) store(nodes[hand].fields[r], own[r].hands[hand]);
    }
    taken_so_far = taken;
    if constexpr (Left == 1)
      leaves_ += born;
    else
      sizes_[left - 1] = born;
    return Left == 1 || born < Field::kBatch;
  }

  std::span<const SearchRow> rows_;
  Field* fields_;
  std::uint32_t* counters_;
  const std::stop_token& stop_;
  std::array<std::size_t, kMaxSize + 1> sizes_{};  // of the queues, by rows left
  std::uint64_t leaves_ = 0;
};

}  // namespace

std::uint64_t search_kernel(std::span<const SearchRow> rows, std::span<const Root> roots, Half told,
                            SearchScratch& scratch, const std::stop_token& stop) {
  return Search(rows, told, scratch, stop).run(roots);
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(search_kernel);

namespace {

// Each search ends by draining its queues, so short lines go together, as many as have this many
// counters. Those stay in the first cache level.
constexpr std::size_t kBatchCounters = 1 << 13;

// Places a queen in each of `rows`, in that order, below each of at most Field::kBatch roots. Only
// the odd columns in `told` go into a counter's number. Returns a bound on the leaves.
std::uint64_t search(const support::Isa& isa, std::span<const SearchRow> rows,
                     std::span<const Root> roots, Half told, SearchScratch& scratch,
                     const std::stop_token& stop) {
  assert(roots.size() <= Field::kBatch);
  poll(stop);
  if (!rows.empty() && !roots.empty())
    return SUPPORT_DISPATCH(isa, search_kernel)(rows, roots, told, scratch, stop);
  for (const Root root : roots) ++scratch.counters[root.first_counter];
  return roots.size();
}

// What is left to search once an inner row has its queen on this column.
std::vector<SearchRow> with_queen(std::span<const SearchRow> rows, const SearchRow& taken,
                                  int column) {
  std::vector<SearchRow> others;
  for (SearchRow other : rows) {
    if (other.row == taken.row) continue;
    const auto [up, down] = other.reach_of(taken);
    other.squares &= ~(bit(column + up) | bit(column) >> down | other.parity * bit(column));
    others.push_back(other);
  }
  return others;
}

}  // namespace

std::vector<SearchRow> search_order(const Board& board, bool black, std::uint64_t rows) {
  std::vector<SearchRow> order;
  int sum = 0;
  const bool is_open = board.is_open();
  while (rows) {
    const int row = pop_lowest(rows), parity = (row + !black) % 2;
    order.push_back({row, parity, half_of(board.allowed(is_open ? 0 : row), parity)});
    sum += row;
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
  // The sets of a line have one size, so all but their last column tell them apart.
  const int last_column = std::max(how.width - 1, 0);
  const auto told = static_cast<Half>(first_bits(last_column));
  const std::size_t batch =
      std::clamp<std::size_t>(kBatchCounters >> last_column, 1, Field::kBatch);

  for (std::size_t first = 0; first < lines.size(); first += batch) {
    const std::span some = lines.subspan(first, std::min(batch, lines.size() - first));
    std::array<std::vector<Root>, 2> roots;  // by needs_last_column
    for (std::size_t i = 0; i < some.size(); ++i)
      roots[some[i].needs_last_column].push_back(
          {some[i].even_columns, static_cast<std::uint16_t>(i << last_column)});
    std::fill_n(scratch.counters.begin(), some.size() << last_column, 0);

    std::uint64_t leaves = search(how.isa, how.rows, roots[false], told, scratch, stop);
    for (const SearchRow& row : how.rows)
      if (row.parity == 1 && (row.squares & bit(last_column)) && !roots[true].empty())
        leaves += search(how.isa, with_queen(how.rows, row, last_column), roots[true], told,
                         scratch, stop);
    if (leaves > UINT32_MAX)
      throw std::overflow_error("a line of the split solver has too many placements to count");

    for (std::size_t cell = 0; cell < how.odd_columns.size(); ++cell) {
      const std::uint32_t* counter = &scratch.counters[how.odd_columns[cell] & told];
      for (std::size_t i = 0; i < some.size(); ++i)
        some[i].first_cell[cell * how.cell_stride] = counter[i << last_column];
    }
  }
}

}  // namespace nqueens::split
#endif
