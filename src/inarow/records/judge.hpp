#pragma once

#include <string_view>
#include <vector>

#include "inarow/records/record.hpp"

namespace inarow {

struct Verdict {
  Result result = Result::kUnfinished;
  int ply = 0;               // the deciding move, from 1; 0 for an unfinished game
  std::vector<Cell> line{};  // of a win
  int moves_after_win = 0;   // they are not looked at
  std::string_view fault{};  // of an illegal move: "off the board" or "already taken"
};

// Replays the moves on the reference detector.
Verdict judge(const Rules& rules, const std::vector<Cell>& moves);

}  // namespace inarow
