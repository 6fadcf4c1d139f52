// The verdict on a recorded game, under any rule, caro and renju too.
#pragma once

#include <string_view>
#include <vector>

#include "inarow/game/board.hpp"
#include "inarow/records/record.hpp"

namespace inarow {

struct Verdict {
  Result result = Result::kUnfinished;
  int ply = 0;               // the deciding move, from 1; 0 for an unfinished game
  std::vector<Cell> line{};  // of a win, unless a fault gave it
  int moves_after_win = 0;   // they must be legal too, but decide nothing
  std::string_view fault{};  // what makes the deciding move illegal, or forbidden in renju
};

// Replays the moves on the reference board. A variant needs the rule `exact`, and renju k = 5.
Verdict judge(const Rules& rules, const std::vector<Cell>& moves, Variant variant = Variant::kNone);

constexpr int kRenjuK = 5;

// Whether a three counts depends on whether a further move is forbidden, and so on. A position can
// be built to make that search explode, so one game may look ahead only this often.
constexpr int kMaxRenjuLookaheads = 100'000;

// Finds the moves that renju forbids the first player. It serves one game, on a board with the rule
// `exact` and k = 5.
class RenjuUmpire {
 public:
  explicit RenjuUmpire(int max_lookaheads = kMaxRenjuLookaheads)
      : max_lookaheads_(max_lookaheads) {}

  // What forbids the first player's stone on `cell`, which is on the board and makes no five:
  // "overline", "double four" or "double three". Empty if nothing does.
  std::string_view fault(const ReferenceBoard& board, Cell cell);

 private:
  bool makes_double_three(const ReferenceBoard& board, Cell cell);
  bool can_play_on(ReferenceBoard board, Cell cell);

  int max_lookaheads_, lookaheads_ = 0;
};

}  // namespace inarow
