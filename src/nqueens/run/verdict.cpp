#include "nqueens/run/verdict.hpp"

#include "nqueens/known.hpp"

namespace nqueens {

Verdict judge_total(const Board& board, Count total) {
  if (!board.is_open()) return Verdict::kUnchecked;
  const KnownCounts known = known_counts(board.size());
  if (known.all) return total == *known.all ? Verdict::kMatch : Verdict::kMismatch;
  if (!known.half_turn || !known.quarter_turn) return Verdict::kUnchecked;
  return (total + *known.half_turn + 2 * *known.quarter_turn) % 8 == 0 ? Verdict::kPassesModulo8
                                                                       : Verdict::kFailsModulo8;
}

}  // namespace nqueens
