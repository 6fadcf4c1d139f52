// One player's threats in each game, in the policies' order. A threat's low byte is its cell, and
// its high byte makes it sort: the direction, and for a column its number.
#if defined(INAROW_ROWS_THREATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INAROW_ROWS_THREATS_INL
#undef INAROW_ROWS_THREATS_INL
#else
#define INAROW_ROWS_THREATS_INL
#endif

#include <vector>

#include "inarow/engines/rows/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

class Threats {
 public:
  // Adds the set bits of the lines through `cells`, one for each game at a time.
  HWY_INLINE void note(WordVector cells, WordVector (&gaps)[4]) {
    const WordVector rows = hn::ShiftRight<4>(cells), columns = hn::And(cells, each(15));
    while (any(nonzero(hn::Or(hn::Or(gaps[0], gaps[1]), hn::Or(gaps[2], gaps[3]))))) {
      WordVector line = each(0), stride = each(0), rank = each(kNone), origin = columns;
#pragma GCC unroll 4
      for (const Direction direction : kDirections) {
        WordVector& left = gaps[direction];
        const Games turn = hn::AndNot(nonzero(line), nonzero(left));
        line = hn::IfThenElse(turn, left, line);
        left = hn::And(left, simd::add_if(turn, left, each(-1)));
        stride = hn::IfThenElse(turn, each(kStrides[direction]), stride);
        rank = hn::IfThenElse(turn, each(direction << 12), rank);
        if (direction != kColumn) continue;
        rank = simd::add_if(turn, rank, hn::ShiftLeft<8>(columns));
        origin = hn::IfThenElse(turn, rows, origin);
      }
      const WordVector lowest = hn::PopulationCount(hn::AndNot(line, hn::Sub(line, each(1))));
      const WordVector gap = hn::Add(cells, hn::Mul(hn::Sub(lowest, origin), stride));
      insert(hn::OrAnd(rank, gap, each(255)));
    }
  }

  // Each of the `open` games that has a threat moves the first into `cells`, and is no longer open.
  // The cell may have been taken since.
  HWY_INLINE void take(Games& open, WordVector& cells) {
    const Games takers = hn::And(open, is_threat(sorted_[0].load(0)));
    WordVector moved = each(kNone);
    for (std::size_t i = sorted_.size(); i-- > 0;) {
      const WordVector held = sorted_[i].load(0);
      assign(takers, sorted_[i], moved);
      moved = held;
    }
    cells = hn::IfThenElse(takers, hn::And(moved, each(255)), cells);
    open = hn::AndNot(takers, open);
  }

  // Gives these games the threats of the `start`, of which this object began as a copy.
  HWY_INLINE void restart(Games games, const Threats& start) {
    const std::size_t least = start.sorted_.size();
    for (std::size_t i = 0; i < sorted_.size(); ++i)
      assign(games, sorted_[i], i < least ? start.sorted_[i].load(0) : each(kNone));
    while (sorted_.size() > least && !any(is_threat(sorted_.back().load(0)))) sorted_.pop_back();
  }

  // While all games are alike: forgets the threats at a cell.
  void forget(Cell cell) {
    std::erase_if(sorted_, [&](const Words& held) { return held.of_game[0] % 256 == pack(cell); });
    sorted_.resize(std::max(sorted_.size(), kUsualLength), kNoThreats);
  }

 private:
  static constexpr int kNone = 0xffff;
  static constexpr std::size_t kUsualLength = 2;
  static constexpr std::array kStrides = {pack({0, 1}), pack({1, 0}), pack({1, 1}), pack({-1, 1})};
  static constexpr Words kNoThreats = [] {
    Words words{};
    std::ranges::fill(words.of_game, kNone);
    return words;
  }();

  static HWY_INLINE Games is_threat(WordVector words) { return hn::Ne(words, each(kNone)); }

  HWY_INLINE void insert(WordVector threats) {
    for (Words& held : sorted_) {
      const WordVector others = held.load(0);
      held.store(hn::Min(threats, others), 0);
      threats = hn::Max(threats, others);
    }
    if (HWY_UNLIKELY(any(is_threat(threats)))) sorted_.emplace_back().store(threats, 0);
  }

  std::vector<Words> sorted_{kUsualLength, kNoThreats};
};

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
