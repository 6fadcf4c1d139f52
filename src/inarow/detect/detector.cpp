// The two detectors that follow a game move by move, and the fast one's search for runs.
#include "inarow/detector.hpp"

#include "inarow/detect/fast_board.hpp"
#include "inarow/game/board.hpp"
#include "inarow/game/settings.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inarow/detect/detector.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The first bit of each winning run, in every lane.
template <class V>
V winning_runs(V stones, const Rules& rules) {
  V starts = stones;
  for (int length = 1; length < rules.k;) {
    const int more = std::min(length, rules.k - length);
    starts = hn::And(starts, hn::ShiftRightSame(starts, more));
    length += more;
  }
  switch (rules.rule) {
    case Rule::kFreestyle: return starts;
    case Rule::kExact:  // in a longer run, stretches of k start next to each other
      return hn::AndNot(hn::Or(hn::ShiftLeft<1>(starts), hn::ShiftRight<1>(starts)), starts);
  }
  __builtin_unreachable();
}

bool place_and_search(LineBoard& board, const Rules& rules, Cell cell, int player) {
  const auto add = [&](Direction direction) {
    return static_cast<std::uint32_t>(board.add(cell, player, direction) >> LineBoard::kMargin);
  };
  const std::array<std::uint32_t, 4> lines = {add(kRow), add(kColumn), add(kFalling), add(kRising)};
  const hn::CappedTag<std::uint32_t, 4> d;
  auto runs = hn::Zero(d);
  for (std::size_t i = 0; i < lines.size(); i += hn::Lanes(d))
    runs = hn::Or(runs, winning_runs(hn::LoadU(d, &lines[i]), rules));
  return !hn::AllTrue(d, hn::Eq(runs, hn::Zero(d)));
}

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inarow {
namespace {

// Adds turns and the check for legal moves to either board.
template <class Board>
class Referee final : public Detector {
 public:
  explicit Referee(const Board& board) : board_(board) {}

  Result play(Cell cell) override {
    if (result_ != Result::kUnfinished || !is_legal(board_, cell)) return Result::kIllegal;
    last_move_ = cell;
    result_ = board_.place(cell, moves_++ % 2);
    return result_;
  }

  std::vector<Cell> line() const override {
    std::vector<Cell> cells;
    if (result_ != Result::kFirst && result_ != Result::kSecond) return cells;
    for (const Direction direction : kDirections) {
      const Run run = board_.run(last_move_, (moves_ - 1) % 2, direction);
      if (!is_winning_run(board_.rules(), run.length())) continue;
      for (int i = -run.before; i <= run.after; ++i)
        cells.push_back(step(last_move_, direction, i));
      break;
    }
    return cells;
  }

  void reset() override {
    board_.clear();
    moves_ = 0;
    result_ = Result::kUnfinished;
  }

 private:
  Board board_;
  Cell last_move_;
  int moves_ = 0;
  Result result_ = Result::kUnfinished;
};

}  // namespace

HWY_EXPORT(place_and_search);

FastBoard::FastBoard(const Rules& rules, const support::Isa& isa)
    : rules_(checked(rules)), place_and_search_(SUPPORT_DISPATCH(isa, place_and_search)) {}

std::unique_ptr<Detector> make_reference_detector(const Rules& rules) {
  return std::make_unique<Referee<ReferenceBoard>>(ReferenceBoard(rules));
}

std::unique_ptr<Detector> make_fast_detector(const Rules& rules, const std::string& isa) {
  return std::make_unique<Referee<FastBoard>>(FastBoard(rules, support::choose_isa(isa)));
}

}  // namespace inarow
#endif
