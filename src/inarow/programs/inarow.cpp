#include "inarow/cli/commands.hpp"
#include "support/cli/common.hpp"
#include "support/cli/program.hpp"

int main(int argc, char** argv) {
  support::cli::Program program("inarow", "Plays, replays and judges games of N in a row");
  inarow::cli::add_selfplay_command(program);
  inarow::cli::add_replay_command(program);
  inarow::cli::add_judge_command(program);
  inarow::cli::add_enumerate_command(program);
  inarow::cli::add_play_command(program);
  inarow::cli::add_verify_command(program);
  support::cli::add_info_command(program, "inarow");
  return program.run(argc, argv);
}
