// The parts of `nqueens bench` that tests give solvers of their own.
#pragma once

#include "nqueens/operations/solvers.hpp"
#include "support/cli/bench.hpp"

namespace nqueens::app {

// The fastest solver, and each other one that a sample puts within `patience` core-seconds.
std::vector<std::string> quick_solvers(const Board& board, double patience,
                                       const std::stop_token& stop = {});

// A row for each combination, but only one where a solver has no use for threads or vectors. Where
// no count is known, each run must give that of the first.
std::vector<support::cli::BenchRow> bench_rows(const Board& board, std::vector<std::string> names,
                                               const support::cli::BenchArguments& given,
                                               const std::stop_token& stop = {},
                                               SolverTable table = solvers(),
                                               const std::string& device = "cpu");

}  // namespace nqueens::app
