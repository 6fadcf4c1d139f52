// Boards and verdicts, as text and as JSON.
#pragma once

#include "inarow/app/commands.hpp"
#include "inarow/records/judge.hpp"

namespace inarow::app {

std::string describe(const Rules& rules);              // "15x15, k = 5, freestyle"
std::string describe(const std::vector<Cell>& cells);  // "0,0 1,1 2,2"
std::string describe(const Rules& rules, const std::vector<Cell>& from);
std::string describe(const Verdict& verdict, const std::vector<Cell>& moves);

// The board after legal `moves`, with numbered rows and columns and `marked` cells in brackets.
std::string draw(const Rules& rules, const std::vector<Cell>& moves,
                 const std::vector<Cell>& marked);

// What to show on a cell.
struct Label {
  Cell cell;
  std::string text;  // empty: its stone
  bool is_marked = false;
};

std::string draw_labelled(const Rules& rules, const std::vector<Cell>& moves,
                          const std::vector<Label>& labels);

Json to_json(const std::vector<Cell>& cells);

// Each of these is an object, to which a command adds its own keys.
Json to_json(const Rules& rules, const std::vector<Cell>& from = {});
Json to_json(const Match& match);

// Adds result, ply and line.
Json& add_verdict(Json& json, const Verdict& verdict);

}  // namespace inarow::app
