// The words of the row engine: each is a vector, with one game to a lane. Highway compiles this
// header and those beside it once for each target.
#if defined(INAROW_ROWS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INAROW_ROWS_LANES_INL
#undef INAROW_ROWS_LANES_INL
#else
#define INAROW_ROWS_LANES_INL
#endif

#include <array>
#include <bit>

#include "inarow/detect/stamps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

using Games = hn::Mask<WordTag>;

// A cell is packed into a byte, as 16 * row + column.
constexpr int kRowBits = 16;
constexpr int pack(Cell cell) { return kRowBits * cell.row + cell.column; }
constexpr Cell unpack(int cell) { return {cell / kRowBits, cell % kRowBits}; }

HWY_INLINE WordVector each(int word) {
  return hn::Set(WordTag(), static_cast<std::uint16_t>(word));
}
HWY_INLINE Games nonzero(WordVector words) { return hn::Ne(words, each(0)); }
HWY_INLINE bool any(Games games) { return !hn::AllFalse(WordTag(), games); }

HWY_INLINE void assign(Games games, Words& words, WordVector values) {
  words.store(hn::IfThenElse(games, values, words.load(0)), 0);
}

// words[index % kCount], with an index for each game.
template <int kCount>
HWY_INLINE WordVector look_up(const Words* words, WordVector index) {
  if constexpr (kCount == 1)
    return words->load(0);
  else
    return hn::IfThenElse(hn::TestBit(index, each(kCount / 2)),
                          look_up<kCount / 2>(words + kCount / 2, index),
                          look_up<kCount / 2>(words, index));
}

template <class Visit>
HWY_INLINE void for_each_lane(Games games, const Visit& visit) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(WordTag(), games, bytes.data());
  for (auto lanes = std::bit_cast<std::uint64_t>(bytes); lanes != 0; lanes &= lanes - 1)
    visit(std::countr_zero(lanes));
}

// A place in a word, modulo 16. One shuffle gives its bit, or that of a place further around.
class Place {
 public:
  HWY_INLINE explicit Place(WordVector index)
      : bytes_(hn::Xor(hn::Mul(hn::And(index, each(15)), each(0x101)), each(0x800))) {}

  HWY_INLINE WordVector bit(int further = 0) const {
    return hn::TableLookupBytes(kLowBytes[further].load(0), bytes_);
  }

 private:
  // Byte i of each 16 is the low byte of the bit at place i + further. Eight on is its high byte.
  static constexpr auto kLowBytes = [] {
    std::array<Words, kRowBits + 1> tables{};
    for (int further = 0; further <= kRowBits; ++further)
      for (int i = 0; i < 2 * kGroup; ++i)
        tables[further].of_game[i / 2] |= (1 << (i + further) % kRowBits & 255) << i % 2 * 8;
    return tables;
  }();

  WordVector bytes_;
};

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
