#include "inarow/detect/position.hpp"

#include <algorithm>

#include "inarow/game/settings.hpp"
#include "support/error.hpp"
#include "support/lines.hpp"
#include "support/parse.hpp"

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

}  // namespace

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
    if (rules.gravity && std::ranges::all_of(word, support::is_digit)) {
      const auto column = support::parse_number(word, "the column of " + name, 0, rules.width - 1);
      cell = landing_cell(board, static_cast<int>(column));
      if (!cell) refuse("{} is illegal: column {} is full", name, column);
    }
    if (!cell) refuse("{} must be ROW,COLUMN, not {}", name, support::quote(word));
    play_on(board, *cell, moves.size());
    moves.push_back(*cell);
  }
  return moves;
}

}  // namespace inarow
