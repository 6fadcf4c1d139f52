// What selfplay prints.
#pragma once

#include "inarow/app/commands.hpp"
#include "inarow/engines/by_move.hpp"

namespace inarow::app {

void print_report(const Match& match, const SelfplayResult& result);

// The board, with the score of each move for the player who makes it; then the moves from best to
// worst.
void print_by_move(const Match& match, std::vector<MoveOutcomes> moves);

// It goes to standard error, so that the same run always prints the same report.
void note_speed(const SelfplayResult& result);

Json json_report(const Match& match, const SelfplayResult& result, const std::string& engine,
                 bool complete);
Json to_json(const Match& match, const std::vector<MoveOutcomes>& moves);

}  // namespace inarow::app
