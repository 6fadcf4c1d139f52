// The sparse join, for a colour with so many queens that its placements seldom match. The streamed
// placements trickle down the tree of the sliced ones, and each node stops those that stand on a
// diagonal which all its blocks share. The few that reach a leaf visit its block.
//
//                     all
//           on d15  /     \                  each match adds one cell of the
//          (half stop)     \                 other colour's table
//        on d47 /  \      /  \ on d16
//          block  block  ...  ...
#include <algorithm>
#include <cstring>

#include "nqueens/run/plan.hpp"
#include "nqueens/split/kernels.hpp"
#include "support/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/split/sparse_join.cpp"
#include <hwy/foreach_target.h>

#include "nqueens/split/visit-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {
namespace {

struct Survivors {
  const Diagonals* diagonals;
  const Code* codes;
  std::size_t count;
};

// Matches are rare and unpredictable, so a batch of visits is sifted in three passes without a
// branch: down to the placements that match, to their words with a match, and to single bits.
constexpr std::size_t kBatch = 256;

template <int Parts>
HWY_NOINLINE std::uint64_t visit_block(const typename Visitor<Parts>::View view, const Code* codes,
                                       std::size_t count, const std::uint16_t* owners,
                                       const Table& table) {
  std::array<Code, kBatch> hits;
  std::array<std::uint64_t, (kBatch + 1) * kBlockWords> words, places;
  const std::uint32_t* const cells = table.row(0);
  const std::size_t stride = table.stride(), origin = table.columns().first;
  std::uint64_t sum = 0;
  for (std::size_t first = 0; first < count; first += kBatch) {
    std::size_t hit_count = 0;
#pragma GCC unroll 4
    for (std::size_t i = first, last = std::min(count, first + kBatch); i < last; ++i) {
      Words any = view.matches(codes[i], 0);
      for (int v = 1; v < kVectorsPerPlane; ++v) any = hn::Or(any, view.matches(codes[i], v));
      hits[hit_count] = codes[i];
      hit_count += !hn::AllFalse(kWords, hn::Ne(any, hn::Zero(kWords)));
    }

    std::size_t word_count = 0;
    for (std::size_t i = 0; i < hit_count; ++i) {
      const Words column = hn::Set(kWords, ((hits[i] >> kListShift) - origin) << 16);
      for (int v = 0; v < kVectorsPerPlane; ++v) {
        const Words matches = view.matches(hits[i], v);
        const auto keep = hn::Ne(matches, hn::Zero(kWords));
        const Words first_bit = hn::ShiftLeft<6>(hn::Iota(kWords, v * kWordsPerVector));
        store_kept(matches, keep, &words[word_count]);
        store_kept(hn::Or(column, first_bit), keep, &places[word_count]);
        word_count += hn::CountTrue(kWords, keep);
      }
    }

    while (word_count > 0) {
      std::size_t left = 0;
      for (std::size_t i = 0; i < word_count; ++i) {
        std::uint64_t word = words[i];
        const std::uint64_t place = places[i];
        sum += cells[owners[(place & 0xffff) + pop_lowest(word)] * stride + (place >> 16)];
        words[left] = word;
        places[left] = place;
        left += word != 0;
      }
      word_count = left;
    }
  }
  return sum;
}

template <int Parts>
class SparseJoin {
 public:
  SparseJoin(const Join& join, const Table& table, Scratch& scratch, const std::stop_token& stop)
      : join_(join), table_(table), scratch_(scratch), stop_(stop), visitor_(join, scratch) {}

  Count run() {
    const std::size_t kChunk = 128 * 1024;
    const Stream& stream = join_.stream;
    const int lists = std::min(stream.lists.last, table_.columns().last) - stream.lists.first;
    const std::size_t size = stream.start[lists];
    if (size == 0) return 0;
    const std::size_t chunks = (size + kChunk - 1) / kChunk, chunk = (size + chunks - 1) / chunks;
    // Each filter on a path adds one of the sliced placements' diagonals.
    std::uint64_t* stack =
        make_room(scratch_.survivors, 2 * kMaxQueens * 2 * (chunk + kBlockWords));
    Count sum = 0;
    for (std::size_t first = 0; first < size; first += chunk)
      sum += descend(0,
                     {&stream.placements.diagonals[first], &stream.placements.codes[first],
                      std::min(chunk, size - first)},
                     stack);
    return sum;
  }

 private:
  Count descend(int index, Survivors in, std::uint64_t* stack) {
    const Node& node = join_.slices.tree[index];
    if (const Diagonals shared = to_streamed(node.shared, join_)) {
      Code* codes = stack;
      Diagonals* diagonals = codes + in.count + kBlockWords;
      const std::size_t kept =
          node.right != 0
              ? keep_avoiding<true>(shared, in.diagonals, in.codes, in.count, diagonals, codes)
              : keep_avoiding<false>(shared, in.diagonals, in.codes, in.count, nullptr, codes);
      in = {diagonals, codes, kept};
      stack = diagonals + kept;
    }
    if (in.count == 0) return 0;
    if (node.right != 0) return descend(index + 1, in, stack) + descend(node.right, in, stack);
    poll(stop_);
    return visit_block<Parts>(visitor_.tabulate(join_.slices.blocks[node.first_block]), in.codes,
                              in.count, &join_.slices.owners[node.first_block * kBlockBits],
                              table_);
  }

  const Join& join_;
  const Table& table_;
  Scratch& scratch_;
  const std::stop_token& stop_;
  Visitor<Parts> visitor_;
};

}  // namespace

Count sparse_join_kernel(const Join& join, const Table& table, Scratch& scratch,
                         const std::stop_token& stop) {
  if (join.slices.tree.empty()) return 0;
  switch (join.stream.dictionary.parts) {
    case 2: return SparseJoin<2>(join, table, scratch, stop).run();
    case 3: return SparseJoin<3>(join, table, scratch, stop).run();
    default: return SparseJoin<4>(join, table, scratch, stop).run();
  }
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(sparse_join_kernel);

Count sparse_join(const support::Isa& isa, const Join& join, const Table& table, Scratch& scratch,
                  const std::stop_token& stop) {
  return SUPPORT_DISPATCH(isa, sparse_join_kernel)(join, table, scratch, stop);
}

}  // namespace nqueens::split
#endif
