// Keeps some lanes of a vector and drops the rest, without a branch.

// Highway's guard for a header that is read once per target.
#if defined(NQUEENS_SPLIT_SELECT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_SELECT_INL
#undef NQUEENS_SPLIT_SELECT_INL
#else
#define NQUEENS_SPLIT_SELECT_INL
#endif

#include "nqueens/split/visit-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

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

// Copies the codes of the placements that avoid `shared`, and with `diagonals_out` their diagonals.
// Returns their number. It may write a vector of junk after them.
template <bool WithDiagonals>
HWY_INLINE std::size_t keep_avoiding(Diagonals shared, const Diagonals* diagonals,
                                     const Code* codes, std::size_t count, Diagonals* diagonals_out,
                                     Code* codes_out) {
  std::size_t kept = 0, i = 0;
  for (; i + kWordsPerVector <= count; i += kWordsPerVector) {
    const Words some = hn::LoadU(kWords, diagonals + i);
    const Selection keep(kWords, hn::Eq(hn::And(some, hn::Set(kWords, shared)), hn::Zero(kWords)));
    if constexpr (WithDiagonals) keep.store(some, diagonals_out + kept);
    keep.store(hn::LoadU(kWords, codes + i), codes_out + kept);
    kept += keep.count();
  }
  for (; i < count; ++i) {
    if constexpr (WithDiagonals) diagonals_out[kept] = diagonals[i];
    codes_out[kept] = codes[i];
    kept += !(diagonals[i] & shared);
  }
  return kept;
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
