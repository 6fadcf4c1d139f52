// Each command lives in the file of its name.
#pragma once

#include "nqueens/board.hpp"
#include "support/cli/program.hpp"

namespace nqueens::cli {

using support::cli::Command;
using support::cli::Exit;
using support::cli::Program;

constexpr support::cli::Range kBoardSizes = {0, Board::kMaxSize};

void add_count_command(Program& program);
void add_list_command(Program& program);
void add_solve_command(Program& program);
void add_check_command(Program& program);
void add_verify_command(Program& program);
void add_bench_command(Program& program);
void add_estimate_command(Program& program);
void add_merge_command(Program& program);
void add_audit_command(Program& program);

}  // namespace nqueens::cli
