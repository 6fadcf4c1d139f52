// What the published counts say of a finished total.
#pragma once

#include "nqueens/count.hpp"

namespace nqueens {

enum class Verdict {
  kUnchecked,  // nothing is published for this board
  kMatch,
  kMismatch,
  // With no known total, all + half_turn + 2 * quarter_turn must still be 8 * unique.
  kPassesModulo8,
  kFailsModulo8,
};

Verdict judge_total(const Board& board, Count total);

}  // namespace nqueens
