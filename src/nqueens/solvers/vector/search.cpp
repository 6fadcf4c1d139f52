// Backtracking with one partial board per SIMD lane.
//
// Lanes that each walked a tree of their own would drift apart in depth. So the boards wait in one
// stack per row, and a step takes a vector of them and gives each its next queen:
//
//    stack of row r     a  b  c  d  e  f  g  h      each takes its lowest open square
//                       |  |  |  |  |  |  |  |
//    squares left?      a  .  .  d  .  f  .  .  ->  a d f          back on the stack of row r
//    child can live?    A  B  .  .  E  F  .  H  ->  A B E F H      on the stack of row r + 1
//
// No branch depends on a board, and the steps of a batch do not wait for each other.
#include "nqueens/solvers/vector/vector.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include "nqueens/core/bits.hpp"
#include "nqueens/core/stop.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/solvers/vector/search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::vector::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<std::uint32_t>;
using Lanes = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr Tag kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);

constexpr std::size_t kBatch = 256;  // boards
constexpr unsigned kBatchesPerPoll = 1024;

// Partial boards as their next row sees them. Each field is a set of that row's squares.
struct Boards {
  Lanes columns, rising, falling;  // attacked along a column or a diagonal
  Lanes open;                      // not attacked, and not tried yet
};

// `boards` and one more queen each, as a row with these `squares` sees them from `distance` below.
HWY_INLINE Boards seen_from(const Boards& boards, Lanes queen, int distance, Lanes squares) {
  const Lanes columns = boards.columns | queen;
  const Lanes rising = hn::ShiftRightSame(boards.rising | queen, distance);
  const Lanes falling = hn::ShiftLeftSame(boards.falling | queen, distance);
  return {columns, rising, falling, hn::AndNot(columns | rising | falling, squares)};
}

// Without an instruction for it, Highway 1.0's Compress copies its whole table on every call.
template <std::size_t kCount>
alignas(32) constexpr auto kPackings = [] {
  std::array<std::array<std::int32_t, kCount>, 1 << kCount> packings{};
  for (unsigned mask = 0; mask < packings.size(); ++mask)
    for (unsigned rest = mask, lane = 0; rest;) packings[mask][lane++] = pop_lowest(rest);
  return packings;
}();

// Moves the lanes to keep to the front. `split` has its own way, so that each checks the other.
template <std::size_t kCount = kLanes>
HWY_INLINE Lanes pack(Lanes lanes, Mask keep) {
  if constexpr (kCount > 8) {
    return hn::Compress(lanes, keep);
  } else {
    std::uint8_t mask[8];
    hn::StoreMaskBits(kTag, keep, mask);
    return hn::TableLookupLanes(lanes,
                                hn::SetTableIndices(kTag, kPackings<kCount>[mask[0]].data()));
  }
}

// A stack is left alone until it holds a batch, and a batch adds at most as much again.
struct Stack {
  static constexpr std::size_t kCapacity = 2 * kBatch + kLanes;

  HWY_INLINE Boards load(std::size_t at) const {
    return {hn::Load(kTag, columns + at), hn::Load(kTag, rising + at), hn::Load(kTag, falling + at),
            hn::Load(kTag, open + at)};
  }

  // Writes the boards to keep from `at` on, then junk up to a whole vector. Returns their end.
  HWY_INLINE std::size_t store(std::size_t at, const Boards& boards, Mask keep) {
    hn::StoreU(pack(boards.columns, keep), kTag, columns + at);
    hn::StoreU(pack(boards.rising, keep), kTag, rising + at);
    hn::StoreU(pack(boards.falling, keep), kTag, falling + at);
    hn::StoreU(pack(boards.open, keep), kTag, open + at);
    return at + hn::CountTrue(kTag, keep);
  }

  // Fills the last vector with boards that have neither a square to try nor a free column.
  HWY_INLINE void pad() {
    hn::StoreU(hn::Set(kTag, ~0u), kTag, columns + size);
    hn::StoreU(hn::Zero(kTag), kTag, open + size);
  }

  alignas(64) std::uint32_t columns[kCapacity];
  alignas(64) std::uint32_t rising[kCapacity];
  alignas(64) std::uint32_t falling[kCapacity];
  alignas(64) std::uint32_t open[kCapacity];
  std::size_t size = 0;
};

static_assert(kMaxSize * sizeof(Stack) <= kSearchBytes);

// Gives the top batch of `stack` one more queen each, in rows[0]. A child goes on `next` if it
// leaves an open square in each of the kAhead rows below, and, if those are the last rows, in each
// free column too. Returns the number of queens that it tried.
template <int kAhead, bool kSeesLastRow>
std::size_t expand(Stack& stack, Stack& next, const FreeRow* rows, std::uint32_t all_columns) {
  Lanes squares[kAhead];
  int distance[kAhead];
  for (int below = 0; below < kAhead; ++below) {
    squares[below] = hn::Set(kTag, rows[below + 1].squares);
    distance[below] = rows[below + 1].index - rows[0].index;
  }
  const Lanes zero = hn::Zero(kTag), one = hn::Set(kTag, 1), all = hn::Set(kTag, all_columns);

  stack.pad();
  const std::size_t end = stack.size;
  const std::size_t begin = end > kBatch ? hwy::RoundUpTo(end - kBatch, kLanes) : 0;
  std::size_t kept = begin, pushed = next.size;
  for (std::size_t at = begin; at < end; at += kLanes) {
    Boards parents = stack.load(at);
    const Lanes untried = parents.open & (parents.open - one);
    const Lanes queen = parents.open ^ untried;
    parents.open = untried;
    kept = stack.store(kept, parents, untried != zero);

    const Boards children = seen_from(parents, queen, distance[0], squares[0]);
    Lanes least_open = children.open, reached = children.columns | children.open;
#pragma GCC unroll 8
    for (int below = 1; below < kAhead; ++below) {
      const Lanes open = seen_from(parents, queen, distance[below], squares[below]).open;
      least_open = hn::Min(least_open, open);
      reached = reached | open;
    }
    Mask alive = least_open != zero;
    if constexpr (kSeesLastRow) alive = hn::And(alive, reached == all);
    pushed = next.store(pushed, children, alive);
  }
  stack.size = kept;
  next.size = pushed;
  return end - begin;
}

// Calls the expand() that suits a row with `rows_below` it.
template <int kAhead = 1>
HWY_INLINE std::size_t expand_row(int rows_below, Stack& stack, Stack& next, const FreeRow* rows,
                                  std::uint32_t all_columns) {
  if constexpr (kAhead > kLookAhead)
    return expand<kLookAhead, false>(stack, next, rows, all_columns);
  else if (rows_below == kAhead)
    return expand<kAhead, true>(stack, next, rows, all_columns);
  else
    return expand_row<kAhead + 1>(rows_below, stack, next, rows, all_columns);
}

// Always works on the deepest stack that holds a whole batch, or else on the first that holds any.
Searched search(const FreeRows& rows, const std::stop_token& stop) {
  const int last = static_cast<int>(rows.size()) - 1;
  const auto stacks = std::make_unique_for_overwrite<Stack[]>(rows.size());
  std::uint32_t all_columns = 0;
  for (const FreeRow& row : rows) all_columns |= row.squares;
  const Lanes none = hn::Zero(kTag);
  const Boards root{none, none, none, hn::Set(kTag, rows[0].squares)};
  stacks[0].size = stacks[0].store(0, root, hn::FirstN(kTag, 1));

  Count solutions = 0, nodes = 0;
  unsigned batches = 0;
  for (int first = 0, row = 0; first < last;) {
    if (batches++ % kBatchesPerPoll == 0) poll(stop);
    nodes += expand_row(last - row, stacks[row], stacks[row + 1], &rows[row], all_columns);
    // One column is left for the last row, so a board that gets there alive is one solution.
    solutions += std::exchange(stacks[last].size, 0);
    if (stacks[row + 1].size >= kBatch) {
      ++row;
      continue;
    }
    while (row > first && stacks[row].size < kBatch) --row;
    while (row == first && row < last && stacks[row].size == 0) first = ++row;
  }
  return {solutions, nodes + solutions};
}

}  // namespace
}  // namespace nqueens::vector::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::vector {

HWY_EXPORT(search);

Searched complete(const FreeRows& rows, const support::Isa& isa, const std::stop_token& stop) {
  if (std::ranges::find(rows, 0u, &FreeRow::squares) != rows.end()) return {};
  if (rows.size() < 2) return {1, rows.size()};
  return SUPPORT_DISPATCH(isa, search)(rows, stop);
}

}  // namespace nqueens::vector
#endif
