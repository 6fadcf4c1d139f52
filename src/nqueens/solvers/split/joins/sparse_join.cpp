// The sparse join, for colours whose placements seldom match. Both sides are covers. For one block
// of the sliced side, whose placements all stand on the diagonals S:
//
//     the streamed index    | blocks that share none of S |           512 blocks at a time
//     those blocks          | placements on none of S     |  picks    512 placements at a time
//     each pick             | its matches in the block    |  a visit  three to six loads
//     each match            | the cell of its two lists   |
//
// The roles go by pairs of blocks. A few weak blocks share so little that they would take a third
// of all visits, so of each pair the weaker is streamed. That makes two passes, one for each
// direction.
#include <algorithm>
#include <cstring>

#include "nqueens/solvers/split/joins/joins.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nqueens/solvers/split/joins/sparse_join.cpp"
#include <hwy/foreach_target.h>

#include "nqueens/solvers/split/families/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {
namespace {

// A cover, and how far apart the cells of its lists lie.
struct Side {
  const Cover& cover;
  std::uint32_t stride;
};

// The code of a pick is fetched this many visits early.
constexpr std::size_t kLookahead = 24;

// Finds the placements of a cover that avoid some diagonals.
class Picker {
 public:
  Picker(const Cover& cover, JoinScratch& scratch)
      : cover_(cover), picks_(make_room(scratch.picks, (cover.streamable + 1) * kBlockBits)) {}

  // From the first so many blocks. A pick is 512 * block + bit, and zeros follow them.
  HWY_NOINLINE std::span<const std::uint32_t> pick(std::size_t blocks, Diagonals avoided) {
    for (count_ = 0; avoided;) planes_[count_++] = pop_lowest(avoided);
    std::uint32_t* end = picks_;
    std::size_t words = 0;
    for (std::size_t first = 0; first < blocks; first += kBlockBits) {
      const std::size_t open = find_open(first, blocks);
      // Their planes are far away in memory, so several blocks are read at once.
      for (std::size_t i = 0; i < open; i += kAtOnce) {
        Bits spared[kAtOnce];
        for (int k = 0; k < kAtOnce; ++k) spared[k] = load((*open_[i + k])[kPresent]);
        for (int p = 0; p < count_; ++p)
          for (int k = 0; k < kAtOnce; ++k)
            spared[k] = without(spared[k], load((*open_[i + k])[planes_[p]]));
        for (int k = 0; k < kAtOnce; ++k) {
          const auto block = static_cast<std::uint32_t>(open_[i + k] - cover_.blocks.data());
          const std::size_t more = finder_.add(words, spared[k], block * kBlockBits);
          words = i + k < open ? more : words;
        }
        if (words + kAtOnce * kPlaneHalfWords > finder_.kMostWords)
          end = finder_.take(std::exchange(words, 0), end);
      }
    }
    end = finder_.take(words, end);
    std::fill_n(end, kLookahead + 1, 0);
    return {picks_, end};
  }

 private:
  static constexpr int kAtOnce = 4;

  // Those of 512 blocks that share none of the diagonals.
  HWY_INLINE std::size_t find_open(std::size_t first, std::size_t last) {
    const Block& index = cover_.index[first / kBlockBits];
    Bits bits = load(index[kPresent]);
    for (int p = 0; p < count_; ++p) bits = without(bits, load(index[planes_[p]]));
    Plane plane;
    bits.store(plane);
    std::size_t size = 0;
    for (int w = 0; w < kPlaneWords && first < last; ++w, first += 64) {
      std::uint64_t left = plane.words[w] & first_bits(std::min<std::size_t>(64, last - first));
      while (left) open_[size++] = &cover_.blocks[first + pop_lowest(left)];
    }
    std::fill_n(&open_[size], kAtOnce, cover_.blocks.data());
    return size;
  }

  const Cover& cover_;
  std::uint32_t* picks_;
  int count_ = 0;
  std::array<int, 2 * kMaxQueens> planes_;
  std::array<const Block*, kBlockBits + kAtOnce> open_;
  BitFinder<64> finder_;
};

// Streams the weaker blocks of one side against each block of the other. A byte of a code holds the
// columns of a pair of queens, and so names the plane of what the two spare.
template <int Pairs>
class Pass {
 public:
  Pass(const Side& streamed, const Side& sliced, const Join& join, const std::uint16_t* cells)
      : streamed_(streamed),
        sliced_(sliced),
        join_(join),
        cells_(cells),
        found_(make_room(join.scratch.matches, (kBatch + 1) * kBlockBits)),
        picker_(streamed.cover, join.scratch) {
    for (Half rows = streamed.cover.rows; rows; ++queens_) rows_[queens_] = pop_lowest(rows);
    Plane* const entries = make_room(join.scratch.safe, Pairs * kPairEntries);
    for (int pair = 0; pair < Pairs; ++pair) spared_[pair] = entries + pair * kPairEntries;
    for (int d = 0; d < kVacant; ++d) sliced_plane_[d] = join.alignment(d);
  }

  // Exactly one of the two passes takes the pairs of blocks that are equally weak.
  Count run(bool with_ties) {
    const Cover &stream = streamed_.cover, &slices = sliced_.cover;
    Count sum = 0;
    std::size_t weaker = 0;
    for (std::size_t block = 0; block < slices.blocks.size(); ++block) {
      poll(join_.stop);
      const auto [shared, weakness] = slices.summaries[block];
      for (; weaker < stream.streamable; ++weaker) {
        const float other = stream.summaries[weaker].weakness;
        if (with_ties ? other < weakness : other <= weakness) break;
      }
      const Diagonals avoided = join_.alignment.to_streamed(shared);
      const auto picks = picker_.pick(weaker, avoided);
      if (picks.empty()) continue;
      tabulate(slices.blocks[block], avoided);
      if (block + 1 < slices.blocks.size())
        for (const Plane& plane : slices.blocks[block + 1]) __builtin_prefetch(&plane, 0, 2);
      find_rows(&slices.owners[block * kBlockBits]);
      for (std::size_t first = 0; first < picks.size(); first += kBatch) {
        const std::size_t count = std::min(kBatch, picks.size() - first);
        visit(&picks[first], count);
        sum += sum_of_cells(find_matches(count));
      }
    }
    return sum;
  }

 private:
  static constexpr std::size_t kBatch = 512;            // visits
  static constexpr std::size_t kPairEntries = 256 + 5;  // the five spread them over the cache
  static constexpr std::size_t kMarksPerPlane = kBlockBits / kPlaneHalfWords;

  // No pick has a queen on an avoided diagonal, so most entries are left unset.
  HWY_NOINLINE void tabulate(const Block& block, Diagonals avoided) {
    const Bits present = load(block[kPresent]);
    const auto spared_by = [&](int queen, int column) HWY_ATTR {
      const LatticeSquare square{rows_[queen], static_cast<std::uint8_t>(column)};
      return without(without(present, load(block[sliced_plane_[square.falling()]])),
                     load(block[sliced_plane_[kFirstRising + square.rising()]]));
    };
    const std::uint64_t falling =
        reversed(avoided & first_bits(kDiagonalsPerSlope), kDiagonalsPerSlope);
    const auto free_columns = [&](int queen) {
      const int row = rows_[queen];
      return streamed_.cover.columns &
             ~(falling >> (kMaxHalf - 1 - row) | avoided >> (kFirstRising + row));
    };
    for (int pair = 0; pair < Pairs; ++pair) {
      Plane* const entries = spared_[pair];
      const int first = 2 * pair, second = first + 1;
      if (second >= queens_) {
        present.store(entries[0]);
        for (auto left = first < queens_ ? free_columns(first) : 0; left;) {
          const int column = pop_lowest(left);
          spared_by(first, column).store(entries[column]);
        }
        continue;
      }
      std::array<Plane, kMaxHalf> singles;
      std::array<std::uint8_t, kMaxHalf> columns;
      int count = 0;
      for (auto left = free_columns(first); left; ++count) {
        columns[count] = pop_lowest(left);
        spared_by(first, columns[count]).store(singles[count]);
      }
      for (auto left = free_columns(second); left;) {
        const int column = pop_lowest(left);
        const Bits spared = spared_by(second, column);
        for (int i = 0; i < count; ++i)
          (load(singles[i]) & spared).store(entries[column << kColumnBits | columns[i]]);
      }
    }
  }

  // Keeps the matches of each visit, and marks those of their 16 words that are not zero. An odd
  // count makes one visit too many, whose marks find_matches() clears.
  HWY_NOINLINE void visit(const std::uint32_t* picks, std::size_t count) {
    const Code* codes = streamed_.cover.codes.data();
    const auto spared = spared_;
    const auto visit_one = [&](std::size_t i) HWY_ATTR {
      __builtin_prefetch(codes + picks[i + kLookahead]);
      const Code code = codes[picks[i]];
      Bits bits = load(spared[0][code & 0xff]);
      for (int pair = 1; pair < Pairs; ++pair)
        bits = bits & load(spared[pair][code >> (8 * pair) & 0xff]);
      bits.store(matches_[i]);
      lists_[i] = code >> kListShift;
      return bits;
    };
    for (std::size_t i = 0; i < count; i += 2) {
      const Bits first = visit_one(i), second = visit_one(i + 1);
      const std::uint32_t marks = simd::nonzero_half_words(first.vectors, second.vectors);
      std::memcpy(&marks_[i], &marks, sizeof marks);
    }
  }

  // Each as 512 * visit + bit. The marks lead to the words, and those to the bits.
  HWY_NOINLINE std::span<const std::uint32_t> find_matches(std::size_t visits) {
    std::fill_n(&marks_[visits], kMarksPerPlane, 0);
    std::size_t size = 0;
    for (std::size_t first = 0; first < visits; first += kMarksPerPlane) {
      Plane marks;
      std::memcpy(&marks, &marks_[first], sizeof marks);
      size = finder_.add(size, load(marks), first * kPlaneHalfWords);
    }
    size = finder_.take(size, found_) - found_;
    finder_.set(matches_.data(), found_, size);
    return {found_, finder_.take(size, found_)};
  }

  HWY_NOINLINE void find_rows(const std::uint16_t* owners) {
    const std::uint32_t stride = sliced_.stride;
    const std::uint32_t origin =
        sliced_.cover.range.first * stride + streamed_.cover.range.first * streamed_.stride;
    for (int i = 0; i < kBlockBits; ++i) row_starts_[i] = owners[i] * stride - origin;
  }

  HWY_NOINLINE std::uint64_t sum_of_cells(std::span<const std::uint32_t> matches) const {
    const std::uint32_t stride = streamed_.stride;
    std::uint64_t sum = 0;
#pragma GCC unroll 4
    for (const std::uint32_t match : matches)
      sum += cells_[row_starts_[match % kBlockBits] + lists_[match / kBlockBits] * stride];
    return sum;
  }

  const Side &streamed_, &sliced_;
  const Join& join_;
  const std::uint16_t* cells_;
  std::uint32_t* found_;
  Picker picker_;
  int queens_ = 0;
  std::array<std::uint8_t, kMaxQueens> rows_;
  std::array<std::uint8_t, 64> sliced_plane_;
  std::array<Plane*, Pairs> spared_;
  std::array<std::uint32_t, kBlockBits> row_starts_;  // of each bit; they wrap round with the lists

  // Of each visit in a batch.
  std::array<Plane, kBatch> matches_;
  std::array<std::uint16_t, kBatch + kMarksPerPlane> marks_, lists_;
  BitFinder<kBatch> finder_;
};

Count run_pass(const Side& streamed, const Side& sliced, const Join& join,
               const std::uint16_t* cells, bool with_ties) {
  switch ((std::popcount(streamed.cover.rows) + 1) / 2) {
    case 6: return Pass<6>(streamed, sliced, join, cells).run(with_ties);
    case 5: return Pass<5>(streamed, sliced, join, cells).run(with_ties);
    case 4: return Pass<4>(streamed, sliced, join, cells).run(with_ties);
    default: return Pass<3>(streamed, sliced, join, cells).run(with_ties);
  }
}

}  // namespace

// The matches read their cells at random, so those are copied side by side, in 16 bits. The rare
// table that needs its upper 16 bits too is joined again for them.
Count sparse_join_kernel(const Cover& stream, const Cover& slices, const Join& join,
                         const Table& table) {
  if (stream.blocks.empty() || slices.blocks.empty()) return 0;
  const std::size_t width = stream.range.size();
  const Side streamed{stream, 1}, sliced{slices, static_cast<std::uint32_t>(width)};
  const Join back{join.isa, join.alignment.swapped(), join.scratch, join.stop};
  std::uint16_t* const cells = make_room(join.scratch.cells, width * slices.range.size());
  Count sum = 0;
  for (const int shift : {0, 16}) {
    std::uint32_t all_bits = 0;
    for (int list = slices.range.first; list < slices.range.last; ++list) {
      const std::uint32_t* from = table.cells(list) + (stream.range.first - table.streamed().first);
      std::uint16_t* to = cells + (list - slices.range.first) * width;
      for (std::size_t i = 0; i < width; ++i) {
        all_bits |= from[i];
        to[i] = static_cast<std::uint16_t>(from[i] >> shift);
      }
    }
    sum += (run_pass(streamed, sliced, join, cells, /*with_ties=*/true) +
            run_pass(sliced, streamed, back, cells, /*with_ties=*/false))
           << shift;
    if (all_bits <= UINT16_MAX) break;
  }
  return sum;
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {

HWY_EXPORT(sparse_join_kernel);

Count sparse_join(const Cover& stream, const Cover& slices, const Join& join, const Table& table) {
  assert(stream.streamable == stream.blocks.size());
  return SUPPORT_DISPATCH(join.isa, sparse_join_kernel)(stream, slices, join, table);
}

}  // namespace nqueens::split
#endif
