// The table of solvers. A new solver, or a new plan version of one, needs a Plan and a row there.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "nqueens/ledger/format.hpp"

namespace nqueens {

// From simple to fast. Of the rows with one name, the first is the default.
using SolverTable = std::span<const Solver>;
SolverTable solvers();

// "auto", and each name once.
std::vector<std::string_view> solver_names(SolverTable table = solvers());

// The solver of that name, or for "auto" the fastest for the board. Refuses an unknown name, and
// a board that the solver cannot count. A `plan` of 0 is the solver's default.
const Solver& choose_solver(std::string_view name, const Board& board,
                            SolverTable table = solvers(), int plan = 0);

// Refuses options that do not suit the board or the machine.
Job job_for(const Board& board, const CountOptions& options, SolverTable table = solvers());

// The job that continues or checks the ledger `name`. Refuses a problem that names no plan of this
// build, or another number of units: a part of the total would pass for all of it.
Job job_for(const ledger::Problem& problem, const std::string& name, const CountOptions& options,
            SolverTable table = solvers());

// The same for a reader that counts nothing, and so needs no memory.
inline Job job_to_read(const ledger::Problem& problem, const std::string& name) {
  return job_for(problem, name, {.threads = 1, .memory = UINT64_MAX});
}

// Reads CountOptions::device, and refuses one that this machine cannot serve.
Devices choose_devices(std::string_view name);

// The reverse.
std::string name_of(const Devices& devices);

}  // namespace nqueens
