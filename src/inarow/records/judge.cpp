#include "inarow/records/judge.hpp"

#include <algorithm>
#include <vector>

#include "inarow/game/board.hpp"
#include "support/error.hpp"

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

constexpr char kOwn = ReferenceBoard::kStones[0], kFree = ReferenceBoard::kFree, kEdge = '|';

// One line through a stone of the first player, as far as it can matter: to the cell beyond a five.
// Places are counted from that stone.
class Line {
 public:
  Line(const ReferenceBoard& board, Cell stone, Direction direction) {
    for (int place = -kReach; place <= kReach; ++place) {
      const Cell cell = step(stone, direction, place);
      cells_[kReach + place] = is_on_board(board.rules(), cell) ? board.at(cell) : kEdge;
    }
  }

  int length() const { return end(+1) - end(-1) - 1; }

  // The first place past the stone's run, on the side -1 or +1.
  int end(int side) const {
    int place = side;
    while (at(place) == kOwn) place += side;
    return place;
  }

  // A four is one stone short of exactly five. A line can hold two, as in *.***.*, but an open
  // four is one four with two ends.
  int fours() const {
    if (is_open_four()) return 1;
    return (makes_five(-1) ? 1 : 0) + (makes_five(+1) ? 1 : 0);
  }

  // A three is one stone short of an open four.
  bool makes_open_four(int side) const { return can_grow(side) && grown(side).is_open_four(); }

 private:
  static constexpr int kReach = kRenjuK;

  char at(int place) const { return std::abs(place) <= kReach ? cells_[kReach + place] : kEdge; }
  bool can_grow(int side) const { return at(end(side)) == kFree; }

  Line grown(int side) const {
    Line line = *this;
    line.cells_[kReach + end(side)] = kOwn;
    return line;
  }

  bool makes_five(int side) const { return can_grow(side) && grown(side).length() == kRenjuK; }
  bool is_open_four() const { return length() == 4 && makes_five(-1) && makes_five(+1); }

  std::array<char, 2 * kReach + 1> cells_{};
};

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

std::string_view RenjuUmpire::fault(const ReferenceBoard& board, Cell cell) {
  int fours = 0;
  for (const Direction direction : kDirections) {
    const Line line(board, cell, direction);
    if (line.length() > kRenjuK) return "overline";
    fours += line.fours();
  }
  if (fours >= 2) return "double four";
  return makes_double_three(board, cell) ? "double three" : "";
}

bool RenjuUmpire::makes_double_three(const ReferenceBoard& board, Cell cell) {
  // Each line that looks like a three, as the cells that would make it an open four.
  std::vector<std::vector<Cell>> threes;
  for (const Direction direction : kDirections) {
    const Line line(board, cell, direction);
    std::vector<Cell> fourth_stones;
    for (const int side : {-1, +1})
      if (line.makes_open_four(side))
        fourth_stones.push_back(step(cell, direction, line.end(side)));
    if (!fourth_stones.empty()) threes.push_back(std::move(fourth_stones));
  }

  // It looks ahead only while the answer is open.
  const auto playable = [&](Cell next) { return can_play_on(board, next); };
  std::size_t wanted = 2;
  for (; wanted > 0 && threes.size() >= wanted; threes.pop_back())
    if (std::ranges::any_of(threes.back(), playable)) --wanted;
  return wanted == 0;
}

// A three is false if its fourth stone would end the game, by a five or by a fault.
bool RenjuUmpire::can_play_on(ReferenceBoard board, Cell cell) {
  if (++lookaheads_ > max_lookaheads_)
    support::refuse("the game's threes depend on too many further moves; the limit is {}",
                    max_lookaheads_);
  return board.place(cell, 0) != Result::kFirst && fault(board, cell).empty();
}

}  // namespace inarow
