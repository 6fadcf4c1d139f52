// The program `nqueens`.
#include "nqueens/app/commands.hpp"

int main(int argc, char** argv) {
  using namespace nqueens::app;
  nqueens::Executor this_process;
  Program program("nqueens", "Counts, lists and checks N-queens solutions");
  add_count_command(program, this_process, "nqueens");
  for (const auto add : {add_list_command, add_solve_command, add_check_command, add_merge_command,
                         add_status_command, add_audit_command, add_verify_command,
                         add_bench_command, add_estimate_command})
    add(program);
  add_info_command(program, "nqueens", nqueens::gpu_names);
  return program.run(argc, argv);
}
