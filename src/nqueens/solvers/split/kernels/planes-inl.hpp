// The vector operations on planes.

// Highway's guard for a header that is read once per target.
#if defined(NQUEENS_SPLIT_PLANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_PLANES_INL
#undef NQUEENS_SPLIT_PLANES_INL
#else
#define NQUEENS_SPLIT_PLANES_INL
#endif

#include <algorithm>

#include "nqueens/core/bits.hpp"
#include "nqueens/solvers/split/kernels/join.hpp"
#include "support/simd/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = support::HWY_NAMESPACE;
using simd::kHalfWords;
using simd::kWords;
using simd::Selection;
using simd::Words;

constexpr int kWordsPerVector = hn::MaxLanes(kWords);
constexpr int kVectorsPerPlane = kPlaneWords / kWordsPerVector;

constexpr int kHalfWordsPerVector = hn::MaxLanes(kHalfWords);

HWY_INLINE Words load(const Plane& plane, int vector) {
  return hn::Load(kWords, plane.words.data() + vector * kWordsPerVector);
}

HWY_INLINE void store(Words words, Plane& plane, int vector) {
  hn::Store(words, kWords, plane.words.data() + vector * kWordsPerVector);
}

// A plane in registers.
struct Bits {
  // An implicit one would lack the target's attributes, which NEON's vectors need.
  HWY_INLINE Bits() {}  // NOLINT(modernize-use-equals-default)

  Words vectors[kVectorsPerPlane];

  HWY_INLINE void store(Plane& plane) const {
    for (int v = 0; v < kVectorsPerPlane; ++v) HWY_NAMESPACE::store(vectors[v], plane, v);
  }
};

HWY_INLINE Bits load(const Plane& plane) {
  Bits bits;
  for (int v = 0; v < kVectorsPerPlane; ++v) bits.vectors[v] = load(plane, v);
  return bits;
}

HWY_INLINE Bits operator&(Bits a, const Bits& b) {
  for (int v = 0; v < kVectorsPerPlane; ++v) a.vectors[v] = hn::And(a.vectors[v], b.vectors[v]);
  return a;
}

HWY_INLINE Bits without(Bits a, const Bits& b) {
  for (int v = 0; v < kVectorsPerPlane; ++v) a.vectors[v] = hn::AndNot(b.vectors[v], a.vectors[v]);
  return a;
}

// Makes a block of up to 512 words, which `get` gives by their number. The rest are zero. They form
// eight 64 x 64 bit matrices side by side, and each is transposed by swapping ever smaller
// quarters.
template <class Get>
HWY_INLINE void fill_block(Block& block, std::size_t count, Get get) {
  if (count < kBlockBits) block = {};
  for (std::size_t first = 0; first < count; first += 64)
    for (std::size_t i = 0, last = std::min<std::size_t>(64, count - first); i < last; ++i)
      block[i].words[first / 64] = get(first + i);

  std::uint64_t mask = first_bits(32);
#pragma GCC unroll 6
  for (int round = 0; round < 6; ++round) {
    const int width = 32 >> round;
    for (int first = 0; first < 64; first += 2 * width) {
      for (int row = first; row < first + width; ++row) {
        for (int v = 0; v < kVectorsPerPlane; ++v) {
          const Words upper = load(block[row], v), lower = load(block[row + width], v);
          const Words change =
              hn::And(hn::Xor(hn::ShiftRightSame(upper, width), lower), hn::Set(kWords, mask));
          store(hn::Xor(upper, hn::ShiftLeftSame(change, width)), block[row], v);
          store(hn::Xor(lower, change), block[row + width], v);
        }
      }
    }
    mask ^= mask << width / 2;
  }
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
