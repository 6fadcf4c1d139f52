// Each command lives in the file of its name. It parses, calls an operation, and prints.
#pragma once

#include "nqueens/run/job.hpp"
#include "support/cli/program.hpp"

namespace nqueens::app {

using namespace support::cli;

constexpr Range kBoardSizes = {0, Board::kMaxSize};

// `launcher` is what its examples start with. The executor must outlive the program.
void add_count_command(Program& program, Executor& executor, const std::string& launcher);
void add_list_command(Program& program);
void add_solve_command(Program& program);
void add_check_command(Program& program);
void add_verify_command(Program& program);
void add_bench_command(Program& program);
void add_estimate_command(Program& program);
void add_merge_command(Program& program);
void add_status_command(Program& program);
void add_audit_command(Program& program);

}  // namespace nqueens::app
