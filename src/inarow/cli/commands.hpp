#pragma once

#include "support/cli/program.hpp"

namespace inarow::cli {

void add_selfplay_command(support::cli::Program& program);
void add_replay_command(support::cli::Program& program);
void add_judge_command(support::cli::Program& program);
void add_enumerate_command(support::cli::Program& program);
void add_play_command(support::cli::Program& program);
void add_verify_command(support::cli::Program& program);

}  // namespace inarow::cli
