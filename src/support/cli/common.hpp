// The options and commands that both programs have.
#pragma once

#include <string>

#include "support/cli/program.hpp"

namespace support::cli {

void add_threads_option(Command& command, int& threads);
void add_isa_option(Command& command, std::string& isa);
void add_json_flag(Command& command, bool& json);

// `info`: the CPU, threads, memory and instruction sets.
void add_info_command(Program& program, const std::string& program_name);

}  // namespace support::cli
