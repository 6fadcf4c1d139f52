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

#include <array>
#include <bit>

HWY_BEFORE_NAMESPACE();
namespace nqueens::support::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The scalar target has one lane, and lacks many operations. A branch that it discards must call
// those without `hn::`, from a template.
constexpr bool kIsScalar = HWY_TARGET == HWY_SCALAR;
constexpr bool kHasWideAes = HWY_TARGET == HWY_AVX3_DL;  // on more than one block at a time

using WordTag = hn::ScalableTag<std::uint64_t>;
using Words = hn::Vec<WordTag>;
constexpr WordTag kWords;
using HalfWordTag = hn::ScalableTag<std::uint32_t>;
using HalfWords = hn::Vec<HalfWordTag>;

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

// Bit i tells whether the 32-bit lane i is not zero, of two times 512 bits.
using Line = Words[8 / hn::MaxLanes(kWords)];
HWY_INLINE std::uint32_t nonzero_half_words(const Line& low, const Line& high) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  return _mm512_kunpackw(_mm512_test_epi32_mask(high[0].raw, high[0].raw),
                         _mm512_test_epi32_mask(low[0].raw, low[0].raw));
#elif HWY_TARGET == HWY_AVX2
  // Packing saturates, so only a zero becomes a zero byte.
  const __m256i packed = _mm256_packs_epi16(_mm256_packs_epi32(low[0].raw, low[1].raw),
                                            _mm256_packs_epi32(high[0].raw, high[1].raw));
  const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  return ~_mm256_movemask_epi8(
      _mm256_cmpeq_epi8(_mm256_permutevar8x32_epi32(packed, order), _mm256_setzero_si256()));
#else
  const auto zeros = [](Words words) HWY_ATTR -> std::uint32_t {
#if HWY_TARGET == HWY_SCALAR
    return (static_cast<std::uint32_t>(words.raw) == 0) | (words.raw >> 32 == 0) << 1;
#else
    constexpr HalfWordTag kTag;
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(kTag, hn::Eq(hn::BitCast(kTag, words), hn::Zero(kTag)), bits.data());
    return bits[0];
#endif
  };
  std::uint32_t all = 0;
  for (std::size_t v = 0; v < std::size(low); ++v)
    all |= (zeros(low[v]) | zeros(high[v]) << 16) << (16 / std::size(low) * v);
  return ~all;
#endif
}

// Words as lanes of 32 bits. On the scalar target that takes two vectors, of which this is one.
HWY_INLINE HalfWords as_half_words(Words words, [[maybe_unused]] int vector) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(HalfWordTag(), words.raw >> (32 * vector));
#else
  return hn::BitCast(HalfWordTag(), words);
#endif
}

// Of the one bit that each lane has. It is the exponent of the lane as a float.
HWY_INLINE HalfWords index_of_bit(HalfWords bits) {
  constexpr HalfWordTag kTag;
  const auto number = hn::ConvertTo(hn::RebindToFloat<HalfWordTag>(),
                                    hn::BitCast(hn::RebindToSigned<HalfWordTag>(), bits));
  return hn::And(hn::Add(hn::ShiftRight<23>(hn::BitCast(kTag, number)), hn::Set(kTag, 1)),
                 hn::Set(kTag, 31));
}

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

// Counts the set bits of many vectors by byte, up to 255. Where no instruction counts them,
// carry-save adders first sum the vectors bit by bit, so that only one in four is counted.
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

 private:
  static constexpr bool kHasBytePopcount =
      HWY_TARGET == HWY_AVX3_DL || (HWY_ARCH_ARM && !kIsScalar);

  static HWY_INLINE Words carry(Words& digit, Words a, Words b) {
    const Words odd = hn::Xor(a, b), carried = hn::Or(hn::And(a, b), hn::And(odd, digit));
    digit = hn::Xor(digit, odd);
    return carried;
  }

  HWY_INLINE void count(Words more) { counted_ = add_bytes_saturating(counted_, more); }

  Words ones_, twos_, counted_;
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
