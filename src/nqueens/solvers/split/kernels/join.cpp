// Counts the matches of two families, and looks at none: each byte of a block is a lane with
// placements of one list, so a bytewise popcount counts for 64 lists at once.
//
//     block:      | list 7 | list 7 | list 8 | list 9 | list 9 | ...     (64 lanes)
//     a streamed list's visits, summed:
//                 |    2   |    0   |    1   |    4   |    1   | ...
//
// After each block these sums are transposed, so that each lane adds to its own row of the table.
#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "nqueens/solvers/split/kernels/join.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/solvers/split/kernels/join.cpp"
#include <hwy/foreach_target.h>

#include "nqueens/solvers/split/kernels/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {
namespace {

// The streamed placements that are visited at a time.
constexpr int kVisitsAtOnce = 4;

// Copies the codes of the placements that avoid `shared`, and returns their number. It may read and
// write a vector past their end.
HWY_INLINE std::size_t keep_avoiding(std::uint32_t shared, const std::uint32_t* diagonals,
                                     const std::uint32_t* codes, std::size_t count,
                                     std::uint32_t* out) {
  const auto avoid = [&](std::size_t i) HWY_ATTR {
    return hn::Eq(hn::And(hn::LoadU(kHalfWords, diagonals + i), hn::Set(kHalfWords, shared)),
                  hn::Zero(kHalfWords));
  };
  std::size_t kept = 0, i = 0;
  const auto keep = [&](hn::Mask<simd::HalfWordTag> mask) HWY_ATTR {
    const Selection some(kHalfWords, mask);
    some.store(hn::LoadU(kHalfWords, codes + i), out + kept);
    kept += some.count();
  };
  for (; i + kHalfWordsPerVector < count; i += kHalfWordsPerVector) keep(avoid(i));
  keep(hn::And(avoid(i), hn::FirstN(kHalfWords, count - i)));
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

    HWY_INLINE const std::uint64_t* plane(const std::uint32_t& code, int group) const {
      if constexpr (Groups == 2) return groups[group] + (group == 0 ? code & 0xffff : code >> 16);
      // With more fields, a load for each is cheaper than its shift and mask.
      const auto* field =
          reinterpret_cast<const std::uint8_t*>(&code) + Stream::first_byte(group, Groups);
      if (!Stream::is_wide(group, Groups)) return groups[group] + std::size_t{*field} * kPlaneWords;
      std::uint16_t wide;
      std::memcpy(&wide, field, sizeof wide);
      return groups[group] + wide;
    }

    HWY_INLINE Words matches(const std::uint32_t& code, int vector) const {
      Words spared = hn::Load(kWords, plane(code, 0) + vector * kWordsPerVector);
      for (int group = 1; group < Groups; ++group)
        spared = hn::And(spared, hn::Load(kWords, plane(code, group) + vector * kWordsPerVector));
      return spared;
    }
  };

  View tabulate(const Block& block) {
    Plane* const safe = safe_;
    Plane* entry = safe + Dictionary::kFirstSquare;
    Bits present;
    for (int v = 0; v < kVectorsPerPlane; ++v)
      present.vectors[v] = hn::Not(load(block[kVacant], v));
    present.store(safe[Dictionary::kNoQueens]);
    for (const auto [falling, rising] : std::span(planes_).first(dictionary_.squares.size()))
      without(without(present, load(block[falling])), load(block[rising])).store(*entry++);
    // Loads are what a join is short of, so the square stays in registers.
    const std::uint16_t* parent = dictionary_.parents.data();
    for (const auto [square, count] : dictionary_.extensions) {
      const Bits spared = load(safe[square]);
#pragma GCC unroll 4
      for (const Plane* last = entry + count; entry != last; ++entry, ++parent)
        (load(safe[*parent]) & spared).store(*entry);
    }
    View view;
    for (int group = 0; group < Groups; ++group)
      view.groups[group] = safe[dictionary_.base[group]].words.data();
    return view;
  }

 private:
  const Dictionary& dictionary_;
  Plane* safe_;
  std::array<std::array<std::uint8_t, 2>, kMaxFamilyQueens * kMaxHalf> planes_;  // of each square
};

// A visit adds at most 8 to a lane's sum, so this many cannot overflow its byte.
constexpr std::uint32_t kSafeVisits = 0xff / kLaneBits / kVisitsAtOnce * kVisitsAtOnce;

// The sums of one block, for each streamed list and lane. Two lanes go together as 16 bits, in
// tiles of 8 lists by 8 such pairs, which a vector unit can transpose without crossing its 128-bit
// boundaries: [pair / 8][list % 8][list / 8][pair % 8].
class LaneCounts {
 public:
  LaneCounts(const Table& table, JoinScratch& scratch)
      : stride_(table.stride()), counts_(make_room(scratch.lane_counts, kPairs * stride_)) {}

  void clear() { std::fill_n(counts_, kPairs * stride_, 0); }

  // Where the sums of a table column go.
  std::uint32_t slot(int column) const { return column % 8 * stride_ + column / 8 * 8; }

  HWY_INLINE void set(std::uint32_t slot, const Plane& sums) const {
    for (int group = 0; group < kPairs / 8; ++group)
      std::memcpy(counts_ + group * 8 * stride_ + slot, &sums.words[2 * group], 16);
  }

  void add_to(Table& table, const std::uint16_t* owners, int lanes, int first_column,
              int last_column) const {
    for (int group = 0; 16 * group < lanes; ++group) {
      Rows rows;
      for (int lane = 0; lane < 16; ++lane) rows[lane] = table.cells(owners[16 * group + lane]);
      add_group(counts_ + group * 8 * stride_, rows, first_column, last_column);
    }
  }

 private:
  static constexpr int kPairs = kBlockLanes / 2;
  using Rows = std::array<std::uint32_t*, 16>;

  template <class Pairs = hn::ScalableTag<std::uint16_t>>
  HWY_INLINE void add_group(const std::uint16_t* tiles, const Rows& rows, int first_column,
                            int last_column) const {
    if constexpr (simd::kIsScalar) {
      for (int column = first_column; column < last_column; ++column)
        for (int lane = 0; lane < 16; ++lane)
          rows[lane][column] += tiles[slot(column) + lane / 2] >> (lane % 2 * 8) & 0xff;
    } else {
      constexpr Pairs kTag;
      constexpr hn::Half<Pairs> kHalf;
      constexpr int kStep = hn::MaxLanes(kTag);
      const auto add = [](simd::HalfWords more, std::uint32_t* cells) HWY_ATTR {
        hn::Store(hn::Add(hn::Load(kHalfWords, cells), more), kHalfWords, cells);
      };
      const auto add_pair = [&](auto sums, int pair, int column) HWY_ATTR {
        const auto both = hn::PromoteTo(kHalfWords, sums);
        add(hn::And(both, hn::Set(kHalfWords, 0xff)), rows[2 * pair] + column);
        add(hn::ShiftRight<8>(both), rows[2 * pair + 1] + column);
      };
      const std::size_t stride = stride_;
      for (int column = first_column / kStep * kStep; column < last_column; column += kStep) {
        hn::Vec<Pairs> tile[8];
        for (int i = 0; i < 8; ++i) tile[i] = hn::Load(kTag, tiles + i * stride + column);
        simd::transpose_squares(kTag, tile);
#pragma GCC unroll 8
        for (int pair = 0; pair < 8; ++pair) {
          add_pair(LowerHalf(kHalf, tile[pair]), pair, column);
          add_pair(UpperHalf(kHalf, tile[pair]), pair, column + kStep / 2);
        }
      }
    }
  }

  std::size_t stride_;
  std::uint16_t* counts_;
};

// Consecutive placements of one streamed list.
struct Stretch {
  const std::uint32_t* codes;
  std::uint32_t length;
  std::uint32_t slot;
};

// Returns the doubts of the counters.
template <class Counter, class View>
HWY_INLINE Words count_matches(const View& view, const Stretch& stretch, Plane& sums) {
  static_assert(kVisitsAtOnce == 4);
  Counter counters[kVectorsPerPlane];
  const auto visit = [&](const std::uint32_t* code) HWY_ATTR {
    for (int v = 0; v < kVectorsPerPlane; ++v)
      counters[v].add(view.matches(code[0], v), view.matches(code[1], v), view.matches(code[2], v),
                      view.matches(code[3], v));
  };
  const std::uint32_t *code = stretch.codes, *const last = code + stretch.length;
  visit(code);  // apart from the loop, where the compiler knows that the counters are 0
  while ((code += kVisitsAtOnce) != last) visit(code);

  Words doubts = hn::Zero(kWords);
  for (int v = 0; v < kVectorsPerPlane; ++v) {
    store(counters[v].total(), sums, v);
    doubts = hn::Or(doubts, counters[v].doubts());
  }
  return doubts;
}

// Returns whether the sums are sure to be right, however long the stretches.
template <class View>
HWY_NOINLINE bool visit_block(const View view, std::span<const Stretch> stretches,
                              const LaneCounts counts) {
  const auto is_zero = [](Words words) HWY_ATTR {
    return hn::AllTrue(kWords, hn::Eq(words, hn::Zero(kWords)));
  };
  // The sparse counter saves about a quarter of the time, so it goes on while it fails less often.
  constexpr int kFailure = 4;
  int credit = 2 * kFailure;
  Words doubts = hn::Zero(kWords);
  for (const Stretch stretch : stretches) {
    Plane sums;
    if (!simd::kHasBytePopcount && credit > 0 &&
        is_zero(count_matches<simd::SparseByteCounter>(view, stretch, sums))) {
      ++credit;
    } else {
      credit -= kFailure;
      doubts = hn::Or(doubts, count_matches<simd::ByteCounter>(view, stretch, sums));
    }
    counts.set(stretch.slot, sums);
  }
  return is_zero(doubts);
}

template <int Groups>
class Joiner {
 public:
  Joiner(const Stream& stream, const Slices& slices, const Join& join, Table& table)
      : stream_(stream),
        slices_(slices),
        join_(join),
        table_(table),
        visitor_(stream.dictionary, join),
        counts_(table, join.scratch),
        lists_{stream.range.first, std::min(stream.range.last, table.streamed().last)} {
    stretches_.reserve(lists_.size());
  }

  void run() {
    for (const Bundle& bundle : slices_.bundles) {
      select_stretches(stream_.central(join_.alignment.to_streamed(bundle.shared)));
      if (stretches_.empty()) continue;
      counts_.clear();
      for (int done = 0; done < bundle.lanes; done += kBlockLanes)
        visit(bundle.first_block + done / kBlockLanes, std::min(kBlockLanes, bundle.lanes - done));
    }
  }

 private:
  // The placements of each list that avoid these diagonals, padded to whole steps.
  HWY_NOINLINE void select_stretches(std::uint32_t shared) {
    stretches_.clear();
    std::uint32_t* kept = make_room(join_.scratch.survivors,
                                    stream_.codes.size() + kVisitsAtOnce * stream_.starts.size());
    for (int list = lists_.first; list < lists_.last; ++list) {
      const std::uint32_t* start = &stream_.starts[list - lists_.first];
      std::size_t length = keep_avoiding(shared, &stream_.diagonals[*start], &stream_.codes[*start],
                                         start[1] - start[0], kept);
      if (length == 0) continue;
      std::fill_n(kept + length, kVisitsAtOnce, 0);
      length = (length + kVisitsAtOnce - 1) / kVisitsAtOnce * kVisitsAtOnce;
      stretches_.push_back({std::exchange(kept, kept + length), static_cast<std::uint32_t>(length),
                            counts_.slot(list - table_.streamed().first)});
    }
  }

  void visit(int block, int lanes) {
    poll(join_.stop);
    const auto view = visitor_.tabulate(slices_.blocks[block]);
    if (visit_block(view, stretches_, counts_)) return add_counts(block, lanes);

    // Matches are seldom so common. Then the stretches go in pieces that are too short to overflow.
    for (std::uint32_t done = 0; done < stream_.longest_list; done += kSafeVisits) {
      std::vector<Stretch> pieces;
      for (const auto [codes, length, slot] : stretches_)
        if (length > done)
          pieces.push_back({codes + done, std::min(kSafeVisits, length - done), slot});
      counts_.clear();
      visit_block(view, pieces, counts_);
      add_counts(block, lanes);
    }
  }

  void add_counts(int block, int lanes) {
    const int origin = table_.streamed().first;
    counts_.add_to(table_, &slices_.owners[block * kBlockLanes], lanes, lists_.first - origin,
                   lists_.last - origin);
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

void run_join_kernel(const Stream& stream, const Slices& slices, const Join& join, Table& table) {
  switch (stream.dictionary.groups) {
    case 2: return Joiner<2>(stream, slices, join, table).run();
    case 3: return Joiner<3>(stream, slices, join, table).run();
    default: return Joiner<4>(stream, slices, join, table).run();
  }
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(run_join_kernel);

void run_join(const Stream& stream, const Slices& slices, const Join& join, Table& table) {
  // A cell gets at most every pair of placements from its two lists.
  if (std::uint64_t{stream.longest_list} * slices.longest_list > UINT32_MAX)
    throw std::overflow_error("two lists of the split solver are too long for its join");
  SUPPORT_DISPATCH(join.isa, run_join_kernel)(stream, slices, join, table);
}

}  // namespace nqueens::split
#endif
