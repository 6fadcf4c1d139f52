#include "inarow/records/judge.hpp"

#include "inarow/detect/reference_board.hpp"
#include "inarow/records/renju.hpp"

namespace inarow {
namespace {

bool is_win(const ReferenceBoard& board, Variant variant, Cell move, int player,
            Direction direction) {
  const Rules& rules = board.rules();
  const Run run = board.run(move, player, direction);
  if (variant == Variant::kRenju && player == 1) return run.length() >= rules.k;
  if (!is_winning_run(rules, run.length())) return false;
  const auto is_closed = [&](int steps) {
    const Cell end = step(move, direction, steps);
    return is_on_board(rules, end) && !board.is_free(end);
  };
  return variant != Variant::kCaro || !is_closed(-run.before - 1) || !is_closed(run.after + 1);
}

// Empty if the move does not win.
std::vector<Cell> winning_line(const ReferenceBoard& board, Variant variant, Cell move,
                               int player) {
  std::vector<Cell> line;
  for (const Direction direction : kDirections) {
    if (!is_win(board, variant, move, player, direction)) continue;
    const Run run = board.run(move, player, direction);
    for (int i = -run.before; i <= run.after; ++i) line.push_back(step(move, direction, i));
    break;
  }
  return line;
}

// Gomocup stops a game of renju before the first player runs out of moves that are allowed.
bool is_drawn(const Rules& rules, Variant variant, int moves) {
  return moves == cell_count(rules) ||
         (variant == Variant::kRenju && rules.width == 15 && rules.height == 15 && moves == 200);
}

}  // namespace

Verdict judge(const Rules& rules, const std::vector<Cell>& moves, Variant variant) {
  ReferenceBoard board(rules);
  RenjuUmpire umpire;
  const int count = static_cast<int>(moves.size());
  std::optional<Verdict> win;
  for (int ply = 1; ply <= count; ++ply) {
    const Cell move = moves[ply - 1];
    const int player = (ply - 1) % 2;
    if (!is_legal(board, move)) return {Result::kIllegal, ply, {}, 0, why_illegal(board, move)};
    const bool is_plain_win = board.place(move, player) == win_for(player);
    if (win || (variant == Variant::kNone && !is_plain_win)) continue;
    if (auto line = winning_line(board, variant, move, player); !line.empty()) {
      win = {win_for(player), ply, std::move(line), count - ply};
    } else if (variant == Variant::kRenju && player == 0) {
      if (const std::string_view fault = umpire.fault(board, move); !fault.empty())
        win = {Result::kSecond, ply, {}, count - ply, fault};
    }
  }
  return win.value_or(is_drawn(rules, variant, count) ? Verdict{Result::kDraw, count} : Verdict{});
}

}  // namespace inarow
