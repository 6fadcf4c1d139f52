// Boards and verdicts, as text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "inarow/records/judge.hpp"
#include "support/cli/json.hpp"

namespace inarow::cli {

std::string describe(const Rules& rules);              // "15x15, k = 5, freestyle"
std::string describe(const std::vector<Cell>& cells);  // "0,0 1,1 2,2"
std::string describe(const Verdict& verdict, const std::vector<Cell>& moves);

// The board after legal `moves`, with numbered rows and columns and `marked` cells in brackets.
std::string draw(const Rules& rules, const std::vector<Cell>& moves,
                 const std::vector<Cell>& marked);

support::cli::Json to_json(const std::vector<Cell>& cells);

// Each of these is an object, to which a command adds its own keys.
support::cli::Json to_json(const Rules& rules);
support::cli::Json to_json(const Match& match);

// Adds result, ply and line.
support::cli::Json& add_verdict(support::cli::Json& json, const Verdict& verdict);

}  // namespace inarow::cli
