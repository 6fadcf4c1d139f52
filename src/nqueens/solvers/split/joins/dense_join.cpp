// The dense join, for colours whose placements often match. No match is ever looked at: each 16-bit
// lane of a block holds placements of one list, so a lane-wise popcount counts for 32 lists at
// once.
//
//     block:      | list 7 | list 7 | list 8 | list 9 | list 9 | ...     (32 lanes)
//     a streamed list's visits, summed:
//                 |    2   |    0   |    1   |    4   |    1   | ...
//
// After each block these sums are transposed, so that each lane adds to its own row of the table.
#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "nqueens/solvers/split/joins/joins.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/solvers/split/joins/dense_join.cpp"
#include <hwy/foreach_target.h>

#include "nqueens/solvers/split/families/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {
namespace {

// Copies the codes of the placements that avoid `shared`, and returns their number. It may write a
// vector of junk after them.
HWY_INLINE std::size_t keep_avoiding(Diagonals shared, const Diagonals* diagonals,
                                     const Code* codes, std::size_t count, Code* codes_out) {
  std::size_t kept = 0, i = 0;
  for (; i + kWordsPerVector <= count; i += kWordsPerVector) {
    const Words some = hn::LoadU(kWords, diagonals + i);
    const Selection keep(kWords, hn::Eq(hn::And(some, hn::Set(kWords, shared)), hn::Zero(kWords)));
    keep.store(hn::LoadU(kWords, codes + i), codes_out + kept);
    kept += keep.count();
  }
  for (; i < count; ++i) {
    codes_out[kept] = codes[i];
    kept += !(diagonals[i] & shared);
  }
  return kept;
}

// Tabulates which placements of a block each entry of a dictionary spares.
template <int Groups>
class Visitor {
 public:
  Visitor(const Dictionary& dictionary, const Join& join)
      : dictionary_(dictionary), safe_(make_room(join.scratch.safe, dictionary_.size())) {
    for (std::size_t i = 0; i < dictionary_.squares.size(); ++i) {
      const LatticeSquare square = dictionary_.squares[i];
      planes_[i] = {static_cast<std::uint8_t>(join.alignment(square.falling())),
                    static_cast<std::uint8_t>(join.alignment(kFirstRising + square.rising()))};
    }
    safe_[Dictionary::kPadding] = {};
  }

  // The table for one block. It is a value, so that its pointers stay in registers.
  struct View {
    std::array<const std::uint64_t*, Groups> groups;

    HWY_INLINE const std::uint64_t* plane(const Code& code, int group) const {
      std::uint16_t field;  // a load of its own is cheaper than a shift and a mask
      std::memcpy(&field, reinterpret_cast<const char*>(&code) + 2 * group, sizeof field);
      return groups[group] + field;
    }

    HWY_INLINE Words matches(const Code& code, int vector) const {
      Words spared = hn::Load(kWords, plane(code, 0) + vector * kWordsPerVector);
      for (int group = 1; group < Groups; ++group)
        spared = hn::And(spared, hn::Load(kWords, plane(code, group) + vector * kWordsPerVector));
      return spared;
    }
  };

  View tabulate(const Block& block) {
    Plane* const safe = safe_;
    Plane* entry = safe + Dictionary::kFirstSquare;
    Words present[kVectorsPerPlane];
    for (int v = 0; v < kVectorsPerPlane; ++v) {
      present[v] = hn::Not(load(block[kVacant], v));
      store(present[v], safe[Dictionary::kNoQueens], v);
    }
    for (const auto [falling, rising] : std::span(planes_).first(dictionary_.squares.size())) {
      for (int v = 0; v < kVectorsPerPlane; ++v) {
        const Words attacked = hn::Or(load(block[falling], v), load(block[rising], v));
        store(hn::AndNot(attacked, present[v]), *entry, v);
      }
      ++entry;
    }
    // Loads are what a join is short of, so the square stays in registers.
    const std::uint16_t* parent = dictionary_.parents.data();
    for (const auto [square, count] : dictionary_.extensions) {
      Words spared[kVectorsPerPlane];
      for (int v = 0; v < kVectorsPerPlane; ++v) spared[v] = load(safe[square], v);
#pragma GCC unroll 4
      for (const Plane* last = entry + count; entry != last; ++entry, ++parent)
        for (int v = 0; v < kVectorsPerPlane; ++v)
          store(hn::And(load(safe[*parent], v), spared[v]), *entry, v);
    }
    View view;
    for (int group = 0; group < Groups; ++group)
      view.groups[group] = safe[dictionary_.base[group]].words.data();
    return view;
  }

 private:
  const Dictionary& dictionary_;
  Plane* safe_;
  std::array<std::array<std::uint8_t, 2>, kMaxQueens * kMaxHalf> planes_;  // of each square
};

// A visit adds at most 16 to a lane, so a stretch of this many cannot overflow one.
constexpr std::uint32_t kLongestStretch = 0xffff / kLaneBits / kStreamStep * kStreamStep;

// The sums of one block, for each streamed list and lane. They are kept in tiles of 8 lists by 8
// lanes, which a vector unit can transpose without crossing its 128-bit boundaries:
// [lane / 8][list % 8][list / 8][lane % 8].
class LaneCounts {
 public:
  LaneCounts(const Table& table, JoinScratch& scratch)
      : stride_(table.stride()), counts_(make_room(scratch.lane_counts, kBlockLanes * stride_)) {}

  void clear() { std::fill_n(counts_, kBlockLanes * stride_, 0); }

  // Where the sums of a table column go.
  std::uint32_t slot(int column) const { return column % 8 * stride_ + column / 8 * 8; }

  HWY_INLINE void set(std::uint32_t slot, const Plane& sums) const {
    for (int group = 0; group < kBlockLanes / 8; ++group)
      std::memcpy(counts_ + group * 8 * stride_ + slot, &sums.words[2 * group], 16);
  }

  void add_to(Table& table, const std::uint16_t* owners, int first_column, int last_column) const {
    for (int group = 0; group < kBlockLanes / 8; ++group) {
      std::array<std::uint32_t*, 8> rows;
      for (int lane = 0; lane < 8; ++lane) rows[lane] = table.cells(owners[8 * group + lane]);
      add_group(counts_ + group * 8 * stride_, rows, first_column, last_column);
    }
  }

 private:
  template <class Lanes = hn::ScalableTag<std::uint16_t>>
  HWY_INLINE void add_group(const std::uint16_t* tiles, const std::array<std::uint32_t*, 8>& rows,
                            int first_column, int last_column) const {
    if constexpr (simd::kIsScalar) {
      for (int column = first_column; column < last_column; ++column)
        for (int lane = 0; lane < 8; ++lane) rows[lane][column] += tiles[slot(column) + lane];
    } else {
      constexpr Lanes kLanes;
      constexpr hn::Half<Lanes> kHalf;
      constexpr simd::HalfWordTag kCells;
      constexpr int kStep = hn::MaxLanes(kLanes);
      const std::size_t stride = stride_;
      for (int column = first_column / kStep * kStep; column < last_column; column += kStep) {
        hn::Vec<Lanes> tile[8];
        for (int i = 0; i < 8; ++i) tile[i] = hn::Load(kLanes, tiles + i * stride + column);
        simd::transpose_squares(kLanes, tile);
        for (int lane = 0; lane < 8; ++lane) {
          std::uint32_t *low = rows[lane] + column, *high = low + kStep / 2;
          const auto lower = hn::PromoteTo(kCells, LowerHalf(kHalf, tile[lane]));
          const auto upper = hn::PromoteTo(kCells, UpperHalf(kHalf, tile[lane]));
          hn::Store(hn::Add(hn::Load(kCells, low), lower), kCells, low);
          hn::Store(hn::Add(hn::Load(kCells, high), upper), kCells, high);
        }
      }
    }
  }

  std::size_t stride_;
  std::uint16_t* counts_;
};

// Consecutive placements of one streamed list.
struct Stretch {
  const Code* codes;
  std::uint32_t length;
  std::uint32_t slot;
};

template <int Groups>
HWY_NOINLINE void visit_block(const typename Visitor<Groups>::View view,
                              std::span<const Stretch> stretches, const LaneCounts counts) {
  static_assert(kStreamStep == 4);
  for (const Stretch stretch : stretches) {
    // The lanes cannot overflow, so a 64-bit addition serves four of them.
    Words sums[kVectorsPerPlane];
    for (Words& sum : sums) sum = hn::Zero(kWords);
    const Code* code = stretch.codes;
    const Code* const last = code + std::min(stretch.length, kLongestStretch);
    do {
      for (int v = 0; v < kVectorsPerPlane; ++v)
        sums[v] = hn::Add(sums[v],
                          simd::count_by_lane(view.matches(code[0], v), view.matches(code[1], v),
                                              view.matches(code[2], v), view.matches(code[3], v)));
      code += kStreamStep;
    } while (code != last);
    Plane plane;
    for (int v = 0; v < kVectorsPerPlane; ++v) store(sums[v], plane, v);
    counts.set(stretch.slot, plane);
  }
}

template <int Groups>
class DenseJoin {
 public:
  DenseJoin(const Stream& stream, const Slices& slices, const Join& join, Table& table)
      : stream_(stream),
        slices_(slices),
        join_(join),
        table_(table),
        visitor_(stream.dictionary, join),
        counts_(table, join.scratch),
        lists_{stream.range.first, std::min(stream.range.last, table.streamed().last)} {}

  void descend(int index, Diagonals shared) {
    const Node& node = slices_.tree[index];
    shared |= join_.alignment.to_streamed(node.shared);
    if (!node.is_leaf()) {
      descend(index + 1, shared);
      return descend(node.right, shared);
    }
    select_stretches(shared);
    for (; !stretches_.empty(); drop_visited()) {
      counts_.clear();
      for (int block = node.first_block; block < node.last_block; ++block) visit(block);
    }
  }

 private:
  // The placements of each list that avoid the diagonals which a leaf shares, in whole steps.
  void select_stretches(Diagonals shared) {
    const Stream& stream = stream_;
    Code* kept = make_room(join_.scratch.survivors, stream.placements.size() + kBlockWords);
    for (int list = lists_.first; list < lists_.last; ++list) {
      const std::size_t start = stream.start(list);
      const Code* codes = stream.placements.codes.data() + start;
      std::size_t length = stream.length(list);
      if (shared != 0) {
        length =
            keep_avoiding(shared, stream.placements.diagonals.data() + start, codes, length, kept);
        std::fill_n(kept + length, kStreamStep, Code{0});
        length = (length + kStreamStep - 1) / kStreamStep * kStreamStep;
        codes = std::exchange(kept, kept + length);
      }
      if (length > 0)
        stretches_.push_back({codes, static_cast<std::uint32_t>(length),
                              counts_.slot(list - table_.streamed().first)});
    }
  }

  void drop_visited() {
    std::erase_if(stretches_,
                  [](const Stretch& stretch) { return stretch.length <= kLongestStretch; });
    for (Stretch& stretch : stretches_)
      stretch = {stretch.codes + kLongestStretch, stretch.length - kLongestStretch, stretch.slot};
  }

  void visit(int block) {
    const std::uint16_t* owners = &slices_.owners[block * kBlockLanes];
    poll(join_.stop);
    visit_block<Groups>(visitor_.tabulate(slices_.blocks[block]), stretches_, counts_);
    const int origin = table_.streamed().first;
    counts_.add_to(table_, owners, lists_.first - origin, lists_.last - origin);
  }

  const Stream& stream_;
  const Slices& slices_;
  const Join& join_;
  Table& table_;
  Visitor<Groups> visitor_;
  LaneCounts counts_;
  ListRange lists_;
  std::vector<Stretch> stretches_;
};

}  // namespace

void dense_join_kernel(const Stream& stream, const Slices& slices, const Join& join, Table& table) {
  if (slices.tree.empty()) return;
  switch (stream.dictionary.groups) {
    case 2: return DenseJoin<2>(stream, slices, join, table).descend(0, 0);
    case 3: return DenseJoin<3>(stream, slices, join, table).descend(0, 0);
    default: return DenseJoin<4>(stream, slices, join, table).descend(0, 0);
  }
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(dense_join_kernel);

void dense_join(const Stream& stream, const Slices& slices, const Join& join, Table& table) {
  // A cell gets at most every pair of placements from its two lists.
  if (std::uint64_t{stream.longest} * slices.longest_list > UINT32_MAX)
    throw std::overflow_error("two lists of the split solver are too long for its dense join");
  SUPPORT_DISPATCH(join.isa, dense_join_kernel)(stream, slices, join, table);
}

}  // namespace nqueens::split
#endif
