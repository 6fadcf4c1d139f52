#include "nqueens/cli/commands.hpp"
#include "support/cli/common.hpp"
#include "support/cli/program.hpp"

int main(int argc, char** argv) {
  support::cli::Program program("nqueens", "Counts, lists and checks N-queens solutions");
  nqueens::cli::add_count_command(program);
  nqueens::cli::add_list_command(program);
  nqueens::cli::add_solve_command(program);
  nqueens::cli::add_check_command(program);
  nqueens::cli::add_merge_command(program);
  nqueens::cli::add_audit_command(program);
  nqueens::cli::add_verify_command(program);
  nqueens::cli::add_bench_command(program);
  nqueens::cli::add_estimate_command(program);
  support::cli::add_info_command(program, "nqueens");
  return program.run(argc, argv);
}
