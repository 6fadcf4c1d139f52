// Each command lives in the file of its name.
#pragma once

#include "inarow/game/settings.hpp"
#include "support/cli/program.hpp"

namespace inarow::app {

using namespace support::cli;

void add_selfplay_command(Program& program);
void add_replay_command(Program& program);
void add_judge_command(Program& program);
void add_enumerate_command(Program& program);
void add_play_command(Program& program);
void add_bench_command(Program& program);
void add_verify_command(Program& program);

}  // namespace inarow::app
