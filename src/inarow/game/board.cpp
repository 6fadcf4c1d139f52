#include "inarow/game/board.hpp"

#include "inarow/game/settings.hpp"
#include "support/error.hpp"
#include "support/lines.hpp"

namespace inarow {
namespace {

using support::refuse;

void play_on(ReferenceBoard& board, Cell cell, std::size_t ply) {
  const auto name = [&] {
    return fmt::format("move {} of the position, at {},{},", ply + 1, cell.row, cell.column);
  };
  if (!is_legal(board, cell)) refuse("{} is illegal: {}", name(), why_illegal(board, cell));
  const Result result = board.place(cell, static_cast<int>(ply % 2));
  if (result != Result::kUnfinished)
    refuse("{} {}; give a position in which the game goes on", name(),
           result == Result::kDraw ? "fills the board" : "wins");
}

// The words between blanks, but for blanks next to a comma.
std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  bool is_apart = true;
  for (const char c : text) {
    if (support::is_blank(c) || c == '\r' || c == '\n' || c == ';') {
      is_apart = true;
      continue;
    }
    if (words.empty() || (is_apart && c != ',' && !words.back().ends_with(',')))
      words.emplace_back();
    words.back() += c;
    is_apart = false;
  }
  return words;
}

// Connect Four players write a position as one word, such as 4453 or 003. That is no column.
std::optional<int> to_column(const Rules& rules, std::string_view word) {
  for (int column = 0; column < rules.width; ++column)
    if (word == std::to_string(column)) return column;
  return std::nullopt;
}

std::string wanted_form(const Rules& rules) {
  if (!rules.gravity) return "ROW,COLUMN (a column alone needs gravity)";
  return fmt::format("a column from 0 to {}, or ROW,COLUMN", rules.width - 1);
}

}  // namespace

ReferenceBoard::ReferenceBoard(const Rules& rules) : rules_(checked(rules)) { clear(); }

void ReferenceBoard::clear() { cells_.assign(cell_count(rules_), kFree); }

// The equal stones that follow `cell` in one of the eight headings.
int ReferenceBoard::count_beyond(Cell cell, Cell heading, char stone) const {
  const Cell next = {cell.row + heading.row, cell.column + heading.column};
  if (!is_on_board(rules_, next) || at(next) != stone) return 0;
  return 1 + count_beyond(next, heading, stone);
}

Run ReferenceBoard::run(Cell cell, int player, Direction direction) const {
  return {count_beyond(cell, step({}, direction, -1), kStones[player]),
          count_beyond(cell, step({}, direction, +1), kStones[player])};
}

Result ReferenceBoard::place(Cell cell, int player) {
  cells_[index_of(rules_, cell)] = kStones[player];
  for (const Direction direction : kDirections)
    if (is_winning_run(rules_, run(cell, player, direction).length())) return win_for(player);
  return cells_.find(kFree) == std::string::npos ? Result::kDraw : Result::kUnfinished;
}

ReferenceBoard board_after(const Rules& rules, const std::vector<Cell>& moves) {
  ReferenceBoard board(rules);
  for (std::size_t ply = 0; ply < moves.size(); ++ply) play_on(board, moves[ply], ply);
  return board;
}

std::vector<Cell> parse_position(const Rules& rules, std::string_view text) {
  ReferenceBoard board(rules);
  std::vector<Cell> moves;
  for (const std::string& word : words_of(text)) {
    const std::string name = fmt::format("move {} of the position", moves.size() + 1);
    std::optional<Cell> cell = parse_cell(word);
    if (const auto column = to_column(rules, word); column && rules.gravity) {
      cell = landing_cell(board, *column);
      if (!cell) refuse("{} is illegal: column {} is full", name, *column);
    }
    if (!cell)
      refuse("{} must be {}, not {}; put spaces between the moves, as in '{}'", name,
             wanted_form(rules), support::quote(word), rules.gravity ? "0 0 3" : "1,1 0,2");
    play_on(board, *cell, moves.size());
    moves.push_back(*cell);
  }
  return moves;
}

}  // namespace inarow
