#pragma once

#include <memory>

#include "nqueens/count.hpp"
#include "nqueens/run/solvers.hpp"

namespace nqueens {

// A count with every choice made and checked.
struct Job {
  Board board;
  const Solver* solver = nullptr;
  support::Isa isa;  // scalar, unless the solver is vectorised
  int threads = 0;
  std::unique_ptr<Plan> plan;
};

// Refuses options that do not suit the board or the machine, too little memory among them.
Job prepare_job(const Board& board, const CountOptions& options);

}  // namespace nqueens
