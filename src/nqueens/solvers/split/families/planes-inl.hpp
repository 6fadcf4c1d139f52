// The vector operations on planes.

// Highway's guard for a header that is read once per target.
#if defined(NQUEENS_SPLIT_PLANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NQUEENS_SPLIT_PLANES_INL
#undef NQUEENS_SPLIT_PLANES_INL
#else
#define NQUEENS_SPLIT_PLANES_INL
#endif

#include <algorithm>
#include <cstring>
#include <utility>

#include "nqueens/core/bits.hpp"
#include "nqueens/solvers/split/families/planes.hpp"
#include "support/simd/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = support::HWY_NAMESPACE;
using simd::kWords;
using simd::Selection;
using simd::Words;

constexpr int kWordsPerVector = hn::MaxLanes(kWords);
constexpr int kVectorsPerPlane = kPlaneWords / kWordsPerVector;

constexpr simd::HalfWordTag kHalfWords;
constexpr std::size_t kPlaneHalfWords = kBlockBits / 32;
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

// Finds the set bits of sparse planes without a branch on any of them. It keeps their 32-bit words
// that are not zero, and then takes the lowest bit of each, a vector of words at a time:
//
//     planes  ->  words 0100 1010 0001  ->  positions 2 5 8,  words 1000  ->  position 7
//
// The caller holds the number of words, so that it stays in a register.
template <std::size_t Planes>
class BitFinder {
 public:
  static constexpr std::size_t kMostWords = Planes * kPlaneHalfWords;

  // Returns the new number of words. The positions of these bits count from `origin`.
  HWY_INLINE std::size_t add(std::size_t size, const Bits& bits, std::uint32_t origin) {
    const auto origins =
        hn::Add(hn::Set(kHalfWords, origin), hn::ShiftLeft<5>(hn::Iota(kHalfWords, 0)));
    for (int first = 0; first < kBlockBits / 32; first += kHalfWordsPerVector) {
      constexpr int kPerVector = 2 * kWordsPerVector;
      const auto words = simd::as_half_words(bits.vectors[first / kPerVector], first % kPerVector);
      const Selection some(kHalfWords, hn::Ne(words, hn::Zero(kHalfWords)));
      some.store(words, &words_[size]);
      some.store(hn::Add(origins, hn::Set(kHalfWords, 32 * first)), &origins_[size]);
      size += some.count();
    }
    return size;
  }

  // The same for just the words of some planes whose numbers are given, and which are not zero.
  HWY_INLINE void set(const Plane* planes, const std::uint32_t* numbers, std::size_t size) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < size; ++i)
      std::memcpy(&words_[i], reinterpret_cast<const char*>(planes) + 4 * std::size_t{numbers[i]},
                  4);
    for (std::size_t i = 0; i < size; i += kHalfWordsPerVector)
      hn::Store(hn::ShiftLeft<5>(hn::LoadU(kHalfWords, numbers + i)), kHalfWords, &origins_[i]);
  }

  // Writes the positions in no order, and up to a vector of junk after them. Returns their end.
  HWY_NOINLINE std::uint32_t* take(std::size_t size, std::uint32_t* positions) {
    const auto zero = hn::Zero(kHalfWords);
    while (true) {
      hn::StoreU(zero, kHalfWords, &words_[size]);
      if (size <= kFewWords) break;
      std::size_t left = 0;
      for (std::size_t i = 0; i < size; i += kHalfWordsPerVector) {
        auto word = hn::Load(kHalfWords, &words_[i]);
        const auto origin = hn::Load(kHalfWords, &origins_[i]);
        hn::StoreU(hn::Add(origin, pop_lowest_of_each(word)), kHalfWords, positions + i);
        const Selection more(kHalfWords, hn::Ne(word, zero));
        more.store(word, &words_[left]);
        more.store(origin, &origins_[left]);
        left += more.count();
      }
      positions += std::exchange(size, left);
    }
    // Shorter rounds would wait for their own stores, so the last words stay in registers.
    for (std::size_t i = 0; i < size; i += kHalfWordsPerVector) {
      auto word = hn::Load(kHalfWords, &words_[i]);
      const auto origin = hn::Load(kHalfWords, &origins_[i]);
      while (!hn::AllFalse(kHalfWords, hn::Ne(word, zero))) {
        const Selection some(kHalfWords, hn::Ne(word, zero));
        some.store(hn::Add(origin, pop_lowest_of_each(word)), positions);
        positions += some.count();
      }
    }
    return positions;
  }

 private:
  static constexpr std::size_t kFewWords = 64;

  static HWY_INLINE simd::HalfWords pop_lowest_of_each(simd::HalfWords& words) {
    // Not std::exchange: it is built for a CPU without AVX, and garbles a vector unless inlined.
    const auto all = words;
    words = hn::And(all, hn::Sub(all, hn::Set(kHalfWords, 1)));
    return simd::index_of_bit(hn::Xor(all, words));
  }

  alignas(64) std::array<std::uint32_t, kMostWords + kPlaneHalfWords> words_, origins_;
};

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
