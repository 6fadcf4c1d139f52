#pragma once

#include <memory>
#include <string>

#include "nqueens/cli/commands.hpp"
#include "nqueens/run/engine.hpp"

namespace nqueens::cli {

// The `count` command on another engine. `launcher` is what its examples start with.
void add_count_command(Program& program, std::shared_ptr<Engine> engine,
                       const std::string& launcher);

}  // namespace nqueens::cli
