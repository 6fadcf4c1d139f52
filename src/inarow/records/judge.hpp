#pragma once

#include <string_view>
#include <vector>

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

}  // namespace inarow
