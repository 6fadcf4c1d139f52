// The program `inarow`.
#include "inarow/app/commands.hpp"

int main(int argc, char** argv) {
  using namespace inarow::app;
  Program program("inarow", "Plays, replays and judges games of N in a row");
  for (const auto add :
       {add_selfplay_command, add_replay_command, add_judge_command, add_enumerate_command,
        add_play_command, add_bench_command, add_verify_command})
    add(program);
  add_info_command(program, "inarow");
  return program.run(argc, argv);
}
