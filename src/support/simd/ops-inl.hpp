// The vector operations whose best form depends on the target. Every test of a Highway target is
// here, so that each kernel reads the same for all of them.

// Highway's guard for a header that is read once per target.
#if defined(NQUEENS_SIMD_OPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SIMD_OPS_INL
#undef NQUEENS_SIMD_OPS_INL
#else
#define NQUEENS_SIMD_OPS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>

HWY_BEFORE_NAMESPACE();
namespace nqueens::support::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The scalar target has one lane, and lacks many operations. A branch that it discards must call
// those without `hn::`, from a template.
constexpr bool kIsScalar = HWY_TARGET == HWY_SCALAR;
constexpr bool kHasBytePopcount = HWY_TARGET == HWY_AVX3_DL || (HWY_ARCH_ARM && !kIsScalar);
constexpr bool kHasShortPopcount = HWY_TARGET == HWY_AVX3_DL;
constexpr bool kHasWideAes = HWY_TARGET == HWY_AVX3_DL;  // on more than one block at a time

using WordTag = hn::ScalableTag<std::uint64_t>;
using Words = hn::Vec<WordTag>;
constexpr WordTag kWords;
using HalfWordTag = hn::ScalableTag<std::uint32_t>;
using HalfWords = hn::Vec<HalfWordTag>;
constexpr HalfWordTag kHalfWords;

// Some lanes of a vector, to be stored side by side. Highway 1.0's Compress is several times
// slower: it copies its table to the stack on every call, or compresses to memory, which Zen hates.
template <class Tag>
class Selection {
 public:
  HWY_INLINE Selection(Tag tag, hn::Mask<Tag> mask) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
    static_cast<void>(tag);
    bits_ = mask.raw;
#else
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, mask, bits.data());
    bits_ = bits[0];
#endif
  }

  HWY_INLINE std::size_t count() const { return std::popcount(bits_); }

  // Writes junk after the selected lanes, up to a whole vector.
  HWY_INLINE void store(hn::Vec<Tag> lanes, hn::TFromD<Tag>* to) const {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
    lanes.raw = kLanes == 8 ? _mm512_mask_compress_epi64(lanes.raw, bits_, lanes.raw)
                            : _mm512_mask_compress_epi32(lanes.raw, bits_, lanes.raw);
#elif HWY_TARGET == HWY_AVX2
    const auto order =
        hn::Load(hn::ScalableTag<std::uint32_t>(), kOrders<std::uint32_t>[bits_].data());
    lanes.raw = _mm256_permutevar8x32_epi32(lanes.raw, order.raw);
#elif HWY_TARGET != HWY_SCALAR
    const auto order =
        hn::Load(hn::ScalableTag<std::uint8_t>(), kOrders<std::uint8_t>[bits_].data());
    lanes = hn::TableLookupBytes(lanes, hn::BitCast(Tag(), order));
#endif
    hn::StoreU(lanes, Tag(), to);
  }

 private:
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());

  // For each selection, the shuffle that brings its lanes to the front, in pieces of type Piece.
  template <class Piece>
  alignas(32) static constexpr auto kOrders = [] {
    constexpr std::size_t kPerLane = sizeof(hn::TFromD<Tag>) / sizeof(Piece);
    std::array<std::array<Piece, kLanes * kPerLane>, 1 << kLanes> orders{};
    for (std::size_t bits = 0; bits < orders.size(); ++bits)
      for (std::size_t piece = 0, next = 0; piece < kLanes * kPerLane; ++piece)
        if (bits >> (piece / kPerLane) & 1) orders[bits][next++] = static_cast<Piece>(piece);
    return orders;
  }();

  unsigned bits_;
};

// Applies an operation on lanes of 16 bits to both halves of each lane.
template <class Operation, class... Vectors>
HWY_INLINE HalfWords by_shorts(Operation operation, Vectors... vectors) {
#if HWY_TARGET == HWY_SCALAR
  using Short = hn::Vec1<std::uint16_t>;
  const std::uint32_t low = operation(Short(static_cast<std::uint16_t>(vectors.raw))...).raw;
  const std::uint32_t high = operation(Short(static_cast<std::uint16_t>(vectors.raw >> 16))...).raw;
  return HalfWords(low | high << 16);
#else
  const hn::Repartition<std::uint16_t, HalfWordTag> shorts;
  return hn::BitCast(kHalfWords, operation(hn::BitCast(shorts, vectors)...));
#endif
}

// Makes each lane of two of its own halves: 0 names the low one, and 1 the high one.
HWY_INLINE HalfWords pick_shorts(HalfWords lanes, int low, int high) {
#if HWY_TARGET == HWY_SCALAR
  return HalfWords((lanes.raw >> 16 * low & 0xffff) | lanes.raw >> 16 * high << 16);
#else
  alignas(16) static constexpr std::array<std::uint32_t, 4> kLowTwice = {0x01000100, 0x05040504,
                                                                         0x09080908, 0x0d0c0d0c};
  return hn::TableLookupBytes(lanes, hn::Add(hn::LoadDup128(kHalfWords, kLowTwice.data()),
                                             hn::Set(kHalfWords, 0x0202 * (low | high << 16))));
#endif
}

// The bits of `lanes` that are in neither `a` nor `b`.
HWY_INLINE HalfWords without(HalfWords lanes, HalfWords a, HalfWords b) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  return {_mm512_ternarylogic_epi32(a.raw, b.raw, lanes.raw, 0x02)};
#else
  return hn::AndNot(hn::Or(a, b), lanes);
#endif
}

// The counter that a bit adds to, in a row of 32. This order needs no shuffle.
constexpr int wide_counter(int bit) { return bit % 8 * 4 + bit / 8; }

// Rows of 16 or 32 counters, which are bytes that stop at 255. An order is 32 bits, of which the
// low half is twice the number of a row.
template <std::size_t kCounters>
class CounterRows {
  using OrderTag = hn::CappedTag<std::uint32_t, 8>;
  using RowTag = hn::CappedTag<std::uint8_t, kCounters>;

 public:
  static constexpr std::size_t kOrders = hn::MaxLanes(OrderTag());  // that add() takes

  HWY_INLINE explicit CounterRows(std::uint8_t* rows) : rows_(rows) {}

  // For 16: counter c gains bit c of the order's high half.
  HWY_INLINE void add(const std::uint32_t* orders) const {
#if HWY_TARGET == HWY_SCALAR
    for (std::uint32_t bits = *orders >> 16; bits != 0; bits &= bits - 1)
      gain(row_of(*orders)[std::countr_zero(bits)]);
#else
    alignas(16) static constexpr std::array<std::uint8_t, 16> kByte = {2, 2, 2, 2, 2, 2, 2, 2,
                                                                       3, 3, 3, 3, 3, 3, 3, 3};
    const hn::Repartition<std::uint8_t, OrderTag> bytes;
    const hn::Repartition<std::uint64_t, OrderTag> words;
    const auto all = hn::BitCast(bytes, hn::Load(OrderTag(), orders));
    const auto own_bit = hn::BitCast(bytes, hn::Set(words, 0x8040201008040201));
    for (int lane = 0; lane < 4; ++lane) {  // of each 128 bits
      const auto from = hn::Add(hn::LoadDup128(bytes, kByte.data()), hn::Set(bytes, 4 * lane));
      const auto bits = hn::And(hn::TableLookupBytes(all, from), own_bit);
      add_blocks(bytes, hn::Min(bits, hn::Set(bytes, 1)), orders + lane);
    }
#endif
  }

  // For 32: each order has a word of gains.
  HWY_INLINE void add(const std::uint32_t* orders, const std::uint32_t* gains) const {
    for (std::size_t i = 0; i < kOrders; ++i) {
      std::uint8_t* const row = row_of(orders[i]);
#if HWY_TARGET == HWY_SCALAR
      for (std::uint32_t bits = gains[i]; bits != 0; bits &= bits - 1)
        gain(row[wide_counter(std::countr_zero(bits))]);
#else
      alignas(32) static constexpr std::array<std::uint32_t, 8> kOwnBits = {
          0x01010101, 0x02020202, 0x04040404, 0x08080808,
          0x10101010, 0x20202020, 0x40404040, 0x80808080};
      const auto all = hn::Set(OrderTag(), gains[i]);
      for (std::size_t at = 0; at < kOwnBits.size(); at += kOrders) {
        const auto bits = hn::BitCast(RowTag(), hn::And(all, hn::Load(OrderTag(), &kOwnBits[at])));
        add_to(row + 4 * at, hn::Min(bits, hn::Set(RowTag(), 1)));
      }
#endif
    }
  }

  // Whether a counter is above the limit, in the row of every so many of these orders.
  HWY_INLINE bool exceed(std::uint8_t limit, const std::uint32_t* orders, std::size_t size,
                         std::size_t stride) const {
    const auto limits = hn::Set(RowTag(), limit);
    auto most = limits;
    for (std::size_t i = 0; i < size; i += stride)
      for (std::size_t at = 0; at < kCounters; at += hn::MaxLanes(RowTag()))
        most = hn::Max(most, hn::Load(RowTag(), row_of(orders[i]) + at));
    return !hn::AllTrue(RowTag(), hn::Eq(most, limits));
  }

 private:
  HWY_INLINE std::uint8_t* row_of(std::uint32_t order) const {
    return rows_ + kCounters / 2 * (order & 0xffff);
  }

  HWY_INLINE static void gain(std::uint8_t& counter) { counter += counter < 0xff; }

  HWY_INLINE static void add_to(std::uint8_t* counters, hn::Vec<RowTag> ones) {
    hn::Store(hn::SaturatedAdd(ones, hn::Load(RowTag(), counters)), RowTag(), counters);
  }

  // Adds each 128 bits to the row of the order that they came from.
  template <class Tag>
  HWY_INLINE void add_blocks(Tag /*tag*/, hn::Vec<Tag> ones, const std::uint32_t* order) const {
    if constexpr (hn::MaxLanes(Tag()) > 16) {
      const hn::Half<Tag> half;
      add_blocks(half, LowerHalf(half, ones), order);
      add_blocks(half, UpperHalf(half, ones), order + hn::MaxLanes(half) / 4);
    } else {
      add_to(row_of(*order), ones);
    }
  }

  std::uint8_t* rows_;
};

// The set bits of each byte.
HWY_INLINE Words count_by_byte(Words words) {
#if HWY_TARGET == HWY_SCALAR
  std::uint64_t bits = words.raw - (words.raw >> 1 & 0x5555555555555555);
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return Words((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f);
#else
  const hn::Repartition<std::uint8_t, WordTag> bytes;
  return hn::BitCast(kWords, hn::PopulationCount(hn::BitCast(bytes, words)));
#endif
}

// Adds bytes, and gives 255 for any sum above that.
HWY_INLINE Words add_bytes_saturating(Words a, Words b) {
#if HWY_TARGET == HWY_SCALAR
  constexpr std::uint64_t kTops = 0x8080808080808080;
  const std::uint64_t low = (a.raw & ~kTops) + (b.raw & ~kTops), either = a.raw | b.raw;
  const std::uint64_t carries = ((a.raw & b.raw) | (low & either)) & kTops;
  return Words(low | (either & kTops) | (carries >> 7) * 0xff);
#else
  const hn::Repartition<std::uint8_t, WordTag> bytes;
  return hn::BitCast(kWords, hn::SaturatedAdd(hn::BitCast(bytes, a), hn::BitCast(bytes, b)));
#endif
}

// A carry-save adder: adds two bits to a digit in each place, and returns the carries.
HWY_INLINE Words carry(Words& digit, Words a, Words b) {
  const Words odd = hn::Xor(a, b), carried = hn::Or(hn::And(a, b), hn::And(odd, digit));
  digit = hn::Xor(digit, odd);
  return carried;
}

// Counts the set bits of many vectors by byte, up to 255. Where no instruction counts them, they
// are first summed place by place, so that only one vector in four is counted.
class ByteCounter {
 public:
  HWY_INLINE ByteCounter() : ones_(hn::Zero(kWords)), twos_(ones_), counted_(ones_) {}

  HWY_INLINE void add(Words a, Words b, Words c, Words d) {
    if constexpr (kHasBytePopcount) {
      count(hn::Add(hn::Add(count_by_byte(a), count_by_byte(b)),
                    hn::Add(count_by_byte(c), count_by_byte(d))));
    } else {
      const Words first = carry(ones_, a, b), second = carry(ones_, c, d);
      count(count_by_byte(carry(twos_, first, second)));
    }
  }

  HWY_INLINE Words total() const {
    Words sum = counted_;
    if constexpr (!kHasBytePopcount)
      for (const Words digit : {twos_, ones_})
        sum = add_bytes_saturating(add_bytes_saturating(sum, sum), count_by_byte(digit));
    return sum;
  }

  // If this is 0 the total is right: no byte has reached 128.
  HWY_INLINE Words doubts() const { return hn::And(total(), hn::Set(kWords, 0x8080808080808080)); }

 private:
  HWY_INLINE void count(Words more) { counted_ = add_bytes_saturating(counted_, more); }

  Words ones_, twos_, counted_;
};

// The same with no count until the end, as long as no place is set in four of the vectors.
class SparseByteCounter {
 public:
  HWY_INLINE SparseByteCounter() : ones_(hn::Zero(kWords)), twos_(ones_), summed_twos_(ones_) {}

  HWY_INLINE void add(Words a, Words b, Words c, Words d) {
    const Words first = carry(ones_, a, b), second = carry(ones_, c, d);
    twos_ = hn::Or(twos_, hn::Or(first, second));
    summed_twos_ = add_bytes_saturating(summed_twos_, add_bytes_saturating(first, second));
  }

  HWY_INLINE Words total() const {
    const Words twos = count_by_byte(twos_);
    return hn::Add(hn::Add(twos, twos), count_by_byte(ones_));
  }

  // Two carries from one place make their sum exceed their union, unless that is a full byte.
  HWY_INLINE Words doubts() const {
    const Words full = hn::And(count_by_byte(twos_), hn::Set(kWords, 0x0808080808080808));
    return hn::Or(hn::Xor(twos_, summed_twos_), full);
  }

 private:
  Words ones_, twos_, summed_twos_;
};

// Adds the product of each pair of lanes to one of the sums.
HWY_INLINE Words add_products(Words sums, HalfWords a, HalfWords b) {
  sums = hn::Add(sums, hn::MulEven(a, b));
#if HWY_TARGET != HWY_SCALAR
  sums = hn::Add(sums, hn::MulEven(hn::DupOdd(a), hn::DupOdd(b)));
#endif
  return sums;
}

template <class Tag>
HWY_INLINE hn::Vec<Tag> plus_one_if([[maybe_unused]] Tag tag, hn::Mask<Tag> mask,
                                    hn::Vec<Tag> counts) {
  static_assert(sizeof(hn::TFromD<Tag>) == 2);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  // Highway's select and subtract would take three instructions.
  return {_mm512_mask_sub_epi16(counts.raw, mask.raw, counts.raw, _mm512_set1_epi16(-1))};
#else
  return hn::Sub(counts, hn::VecFromMask(tag, mask));
#endif
}

template <class Mask, class Vector>
HWY_INLINE Vector add_if(Mask mask, Vector sums, Vector terms) {
  static_assert(sizeof(hn::TFromV<Vector>) == 2);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  return {_mm512_mask_add_epi16(sums.raw, mask.raw, sums.raw, terms.raw)};
#else
  return hn::Add(sums, hn::IfThenElseZero(mask, terms));
#endif
}

// Transposes each square that 128 bits of these vectors make, by perfect shuffles.
template <class Tag, std::size_t kSide>
HWY_INLINE void transpose_squares(Tag tag, hn::Vec<Tag> (&rows)[kSide]) {
  if constexpr (kSide > 1) {
    for (std::size_t shuffled = 1; shuffled < kSide; shuffled *= 2) {
      hn::Vec<Tag> mixed[kSide];
      for (std::size_t i = 0; i < kSide / 2; ++i) {
        mixed[2 * i] = InterleaveLower(tag, rows[i], rows[i + kSide / 2]);
        mixed[2 * i + 1] = InterleaveUpper(tag, rows[i], rows[i + kSide / 2]);
      }
      for (std::size_t i = 0; i < kSide; ++i) rows[i] = mixed[i];
    }
  }
}

}  // namespace nqueens::support::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
