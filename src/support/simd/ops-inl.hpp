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

// Lanes of 16 bits. Without an instruction that compresses them, a table does it for each 128 bits,
// and more than two such blocks gain nothing.
using ShortTag = hn::CappedTag<std::uint16_t, HWY_TARGET == HWY_AVX3_DL ? 32 : 16>;
using Shorts = hn::Vec<ShortTag>;

// Moves the lanes that are zero, or else the others, between their places and a run in memory.
template <bool kMovesZeros>
class ShortMover {
 public:
  HWY_INLINE std::size_t count() const { return std::popcount(bits_); }

#if HWY_TARGET == HWY_AVX3_DL
  // To expand or compress costs twice what a permutation does, so that is done once, to the order.
  HWY_INLINE explicit ShortMover(Shorts lanes)
      : bits_(kMovesZeros ? _mm512_testn_epi16_mask(lanes.raw, lanes.raw)
                          : _mm512_test_epi16_mask(lanes.raw, lanes.raw)) {
    const __m512i bytes = hn::Iota(hn::Full512<std::uint8_t>(), 0x80).raw;
    order_ = kMovesZeros ? _mm512_maskz_expand_epi16(bits_, bytes)
                         : _mm512_maskz_compress_epi16(bits_, bytes);
  }

  HWY_INLINE Shorts load(Shorts lanes, const std::uint16_t* from) const {
    return {_mm512_mask_permutexvar_epi8(lanes.raw, _mm512_movepi8_mask(order_), order_,
                                         _mm512_loadu_si512(from))};
  }

  HWY_INLINE void store(Shorts lanes, std::uint16_t* to) const {
    _mm512_storeu_si512(to, _mm512_permutexvar_epi8(order_, lanes.raw));
  }

 private:
  __m512i order_;
#elif HWY_TARGET == HWY_SCALAR
  HWY_INLINE explicit ShortMover(Shorts lanes) : bits_((lanes.raw == 0) == kMovesZeros) {}

  HWY_INLINE Shorts load(Shorts lanes, const std::uint16_t* from) const {
    return hn::IfThenElse(hn::FirstN(ShortTag(), bits_), Shorts(*from), lanes);
  }

  HWY_INLINE static void store(Shorts lanes, std::uint16_t* to) { *to = lanes.raw; }
#else
  HWY_INLINE explicit ShortMover(Shorts lanes) : zeros_(hn::Eq(lanes, hn::Zero(kTag))) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
    // Highway's own bits of a mask take a pext, which is slow up to Zen 2.
    const auto packed = _mm256_packs_epi16(hn::VecFromMask(kTag, zeros_).raw, hn::Zero(kTag).raw);
    bits_ = _mm256_movemask_epi8(packed) ^ (kMovesZeros ? 0 : 0xff00ff);
    order_ = blocks(kOrders[bits_ & 0xff].data(), kOrders[bits_ >> 16].data());
#else
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(kTag, zeros_, bits.data());
    bits_ = bits[0] ^ (kMovesZeros ? 0 : 0xff);
    order_ = hn::Load(kTag, kOrders[bits_].data());
#endif
  }

  HWY_INLINE Shorts load(Shorts lanes, const std::uint16_t* from) const {
    const Shorts run = blocks(from, from + std::popcount(bits_ & 0xff));
    return hn::Or(hn::IfThenZeroElse(zeros_, lanes), hn::TableLookupBytesOr0(run, order_));
  }

  HWY_INLINE void store(Shorts lanes, std::uint16_t* to) const {
    lanes = hn::TableLookupBytes(lanes, order_);
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
    hn::StoreU(hn::LowerHalf(kBlock, lanes), kBlock, to);
    hn::StoreU(hn::UpperHalf(kBlock, lanes), kBlock, to + std::popcount(bits_ & 0xff));
#else
    hn::StoreU(lanes, kTag, to);
#endif
  }

 private:
  static constexpr ShortTag kTag{};
  static constexpr hn::CappedTag<std::uint16_t, 8> kBlock{};

  static HWY_INLINE Shorts blocks(const std::uint16_t* low,
                                  [[maybe_unused]] const std::uint16_t* high) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
    return hn::Combine(kTag, hn::LoadU(kBlock, high), hn::LoadU(kBlock, low));
#else
    return hn::LoadU(kTag, low);
#endif
  }

  // For each selection in a block, the two bytes that each lane takes. 0x80 gives a zero.
  alignas(16) static constexpr auto kOrders = [] {
    std::array<std::array<std::uint16_t, 8>, 256> orders{};
    for (std::size_t bits = 0; bits < orders.size(); ++bits) {
      for (int lane = 0; lane < 8; ++lane) orders[bits][lane] = 0x8080;
      for (int lane = 0, next = 0; lane < 8; next += bits >> lane++ & 1)
        if (bits >> lane & 1)
          orders[bits][kMovesZeros ? lane : next] = 0x100 + 0x202 * (kMovesZeros ? next : lane);
    }
    return orders;
  }();

  hn::Mask<ShortTag> zeros_;
  Shorts order_;
#endif

 private:
  unsigned bits_;
};

// load() replaces the lanes that were zero with the next values. It may read a whole vector.
using Refill = ShortMover<true>;

// store() writes the lanes that were not zero side by side, and junk up to a whole vector.
using Sieve = ShortMover<false>;

// The bits of `lanes` that are in neither `a` nor `b`.
HWY_INLINE Shorts without(Shorts lanes, Shorts a, Shorts b) {
#if HWY_TARGET == HWY_AVX3_DL
  return {_mm512_ternarylogic_epi32(a.raw, b.raw, lanes.raw, 0x02)};
#else
  return hn::AndNot(hn::Or(a, b), lanes);
#endif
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
