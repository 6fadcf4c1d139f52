// The placements that a cover has yet to deal out.

// Highway's guard for a header that is read once per target.
#if defined(NQUEENS_SPLIT_POOL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_POOL_INL
#undef NQUEENS_SPLIT_POOL_INL
#else
#define NQUEENS_SPLIT_POOL_INL
#endif

#include <span>

#include "nqueens/solvers/split/families/cover.hpp"
#include "nqueens/solvers/split/families/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

// It keeps one long row of planes for each diagonal, so a question about all placements reads only
// the diagonals that it names. The row kPresent tells which are left.
class Pool {
 public:
  using Index = std::uint32_t;

  void fill(std::span<const Diagonals> placements) {
    placements_ = placements;
    left_ = placements.size();
    first_ = 0;
    width_ = (left_ + kBlockBits - 1) / kBlockBits;
    stride_ = width_ | 1;  // spreads the rows over the sets of the cache
    make_room(planes_, 64 * stride_);
    for (std::size_t column = 0; column < width_; ++column) {
      const auto some = placements.subspan(column * kBlockBits);
      Block block;
      fill_block(block, std::min<std::size_t>(kBlockBits, some.size()),
                 [some](std::size_t i) { return some[i] | bit(kPresent); });
      for (int d = 0; d < 64; ++d) load(block[d]).store(row(d)[column]);
    }
  }

  std::size_t size() const { return placements_.size(); }
  std::size_t left() const { return left_; }
  Diagonals operator[](Index i) const { return placements_[i]; }

  bool has(Index i) { return word_of(i) >> (i % 64) & 1; }

  void remove_if(bool really, Index i) {
    word_of(i) ^= std::uint64_t{really} << (i % 64);
    left_ -= really;
  }

  // Of the first placement's diagonals, takes the one that the most others also use, again and
  // again while about `enough` of them remain. A wide pool is judged from some of its columns.
  HWY_NOINLINE Diagonals choose(std::size_t enough) {
    Index seed = first_ * kBlockBits;
    while (word_of(seed) == 0) seed += 64;
    first_ = seed / kBlockBits;
    Diagonals open = placements_[seed + std::countr_zero(word_of(seed))], chosen = 0;

    const std::size_t step = (width_ - first_ - 1) / kJudgedColumns + 1;
    const std::size_t columns = (width_ - first_ - 1) / step + 1;
    std::array<Plane, kJudgedColumns> fit;
    for (std::size_t c = 0; c < columns; ++c) fit[c] = row(kPresent)[first_ + c * step];
    while (open) {
      std::size_t most = 0;
      int best = 0;
      for (Diagonals each = open; each;) {
        const int diagonal = pop_lowest(each);
        const std::size_t count = step * count_both(fit.data(), columns, row(diagonal), step);
        open ^= Diagonals{count < enough} << diagonal;
        if (count > most) most = count, best = diagonal;
      }
      if (most < enough) break;
      open ^= bit(best);
      chosen |= bit(best);
      for (std::size_t c = 0; c < columns; ++c)
        (load(fit[c]) & load(row(best)[first_ + c * step])).store(fit[c]);
    }
    return chosen;
  }

  // Up to `most` of those left that stand on all these diagonals. Valid until the next call.
  HWY_NOINLINE std::span<const Index> find(Diagonals chosen, std::size_t most) {
    std::array<const Plane*, 2 * kMaxQueens + 1> rows;
    int count = 0;
    for (chosen |= bit(kPresent); chosen;) rows[count++] = row(pop_lowest(chosen));
    Index* const found = make_room(found_, most + (kRun + 2) * kBlockBits);
    Index* end = found;
    for (std::size_t column = first_; column < width_ && end < found + most;) {
      std::size_t words = 0;
      for (; column < width_ && words < kRun * kPlaneHalfWords; ++column) {
        Bits bits = load(rows[0][column]);
        for (int i = 1; i < count; ++i) bits = bits & load(rows[i][column]);
        words = finder_.add(words, bits, column * kBlockBits);
      }
      end = finder_.take(words, end);
    }
    return {found, std::min<std::size_t>(end - found, most)};
  }

 private:
  static constexpr std::size_t kJudgedColumns = 64;
  static constexpr std::size_t kRun = 16;  // columns that find() takes at a time, if they are full

  Plane* row(int diagonal) { return planes_.data() + diagonal * stride_; }
  std::uint64_t& word_of(Index i) { return row(kPresent)[i / kBlockBits].words[i / 64 % 8]; }

  // It counts at most 2^15 bits, so 16-bit lanes hold every sum.
  HWY_INLINE std::size_t count_both(const Plane* fit, std::size_t columns, const Plane* row,
                                    std::size_t step) const {
    static_assert(kJudgedColumns * kBlockBits <= 0xffff);
    const auto both = [&](std::size_t c, int v) HWY_ATTR {
      return c < columns
                 ? simd::count_by_byte(hn::And(load(fit[c], v), load(row[first_ + c * step], v)))
                 : hn::Zero(kWords);
    };
    Words sums = hn::Zero(kWords);
    for (std::size_t c = 0; c < columns; c += 4) {
      for (int v = 0; v < kVectorsPerPlane; ++v) {
        const Words bytes =
            hn::Add(hn::Add(both(c, v), both(c + 1, v)), hn::Add(both(c + 2, v), both(c + 3, v)));
        sums = hn::Add(sums, hn::And(hn::Add(bytes, hn::ShiftRight<8>(bytes)),
                                     hn::Set(kWords, 0x00ff00ff00ff00ff)));
      }
    }
    return hn::GetLane(hn::SumOfLanes(kWords, sums)) * 0x0001000100010001 >> 48;
  }

  std::span<const Diagonals> placements_;
  std::size_t left_ = 0;
  std::size_t first_ = 0, width_ = 0, stride_ = 0;  // in columns; those before the first are empty
  Buffer<Plane> planes_;
  Buffer<Index> found_;
  BitFinder<kRun + 1> finder_;
};

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
