#include "inarow/records/judge.hpp"

#include "inarow/detector.hpp"
#include "inarow/geometry.hpp"

namespace inarow {

Verdict judge(const Rules& rules, const std::vector<Cell>& moves) {
  const auto detector = make_reference_detector(rules);
  const int count = static_cast<int>(moves.size());
  for (int ply = 1; ply <= count; ++ply) {
    const Cell move = moves[ply - 1];
    const Result result = detector->play(move);
    if (result == Result::kIllegal)
      return {result, ply, {}, 0, is_on_board(rules, move) ? "already taken" : "off the board"};
    if (result == Result::kFirst || result == Result::kSecond)
      return {result, ply, detector->line(), count - ply};
    if (result == Result::kDraw && ply == count) return {result, ply};
  }
  return {};
}

}  // namespace inarow
