// Boards and verdicts, as text and as JSON.
#include <fmt/format.h>

#include "inarow/app/commands.hpp"
#include "inarow/game/board.hpp"
#include "support/text.hpp"

namespace inarow::app {

std::string describe(const Rules& rules) {
  return fmt::format("{}x{}, k = {}, {}{}", rules.width, rules.height, rules.k, name_of(rules.rule),
                     rules.gravity ? ", gravity" : "");
}

std::string describe(const Rules& rules, const std::vector<Cell>& from) {
  return from.empty() ? describe(rules)
                      : fmt::format("{}; from {}", describe(rules), describe(from));
}

std::string describe(const std::vector<Cell>& cells) {
  std::string text;
  for (const Cell cell : cells)
    text += fmt::format("{}{},{}", text.empty() ? "" : " ", cell.row, cell.column);
  return text;
}

std::string describe(const Verdict& verdict, const std::vector<Cell>& moves) {
  const auto count = [](std::size_t n) { return support::format_quantity(n, "move"); };
  if (verdict.result == Result::kUnfinished) return "unfinished after " + count(moves.size());
  if (verdict.result == Result::kDraw) return "draw after " + count(moves.size());
  const std::string move =
      fmt::format("move {} at {}", verdict.ply, describe(std::vector{moves[verdict.ply - 1]}));
  if (verdict.result == Result::kIllegal) return fmt::format("illegal {}: {}", move, verdict.fault);
  std::string text = fmt::format("{} wins", name_of(verdict.result));
  text += verdict.fault.empty() ? fmt::format(" with {}, line {}", move, describe(verdict.line))
                                : fmt::format(": {} is a forbidden {}", move, verdict.fault);
  if (verdict.moves_after_win > 0)
    text += fmt::format("; {} after the win", count(verdict.moves_after_win));
  return text;
}

std::string draw(const Rules& rules, const std::vector<Cell>& moves,
                 const std::vector<Cell>& marked) {
  std::vector<Label> labels;
  labels.reserve(marked.size());
  for (const Cell cell : marked) labels.push_back({cell, "", true});
  return draw_labelled(rules, moves, labels);
}

std::string draw_labelled(const Rules& rules, const std::vector<Cell>& moves,
                          const std::vector<Label>& labels) {
  ReferenceBoard board(rules);
  for (std::size_t ply = 0; ply < moves.size(); ++ply)
    board.place(moves[ply], static_cast<int>(ply % 2));
  std::size_t width = 1;
  for (const Label& label : labels) width = std::max(width, label.text.size());
  std::string text = "  ";
  for (int column = 0; column < rules.width; ++column)
    text += fmt::format("{:>{}}", column, width + 2);
  for (int row = 0; row < rules.height; ++row) {
    text += fmt::format("\n{:>2} ", row);
    for (int column = 0; column < rules.width; ++column) {
      const Cell cell = {row, column};
      const auto found = std::ranges::find(labels, cell, &Label::cell);
      Label label = found == labels.end() ? Label() : *found;
      if (label.text.empty()) label.text.push_back(board.at(cell));
      text += fmt::format("{}{:>{}}{}", label.is_marked ? '[' : ' ', label.text, width,
                          label.is_marked ? ']' : ' ');
    }
    if (text.ends_with(' ')) text.pop_back();
  }
  return text + '\n';
}

Json to_json(const std::vector<Cell>& cells) {
  std::vector<Json> list;
  list.reserve(cells.size());
  for (const Cell cell : cells) list.emplace_back(std::vector<Json>{cell.row, cell.column});
  return list;
}

Json to_json(const Rules& rules, const std::vector<Cell>& from) {
  Json json;
  json.set("width", rules.width)
      .set("height", rules.height)
      .set("k", rules.k)
      .set("rule", name_of(rules.rule));
  if (rules.gravity) json.set("gravity", true);
  if (!from.empty()) json.set("from", to_json(from));
  return json;
}

Json to_json(const Match& match) {
  return to_json(match.rules, match.from)
      .set("first", name_of(match.first))
      .set("second", name_of(match.second))
      .set("seed", std::to_string(match.seed));
}

Json& add_verdict(Json& json, const Verdict& verdict) {
  return json.set("result", name_of(verdict.result))
      .set("ply", verdict.ply > 0 ? Json(verdict.ply) : Json())
      .set("line", to_json(verdict.line));
}

}  // namespace inarow::app
