// Finds solutions, in no useful order.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "nqueens/core/board.hpp"
#include "nqueens/count.hpp"
#include "nqueens/solve.hpp"

namespace nqueens {

struct Gathered {
  std::vector<QueenColumns> solutions;
  bool is_all = false;
};

// Searches on the current oneTBB arena until it has `enough` solutions or all. The result does not
// depend on the threads. Throws Stopped.
Gathered gather_solutions(const Board& board, std::size_t enough, const std::stop_token& stop,
                          const std::function<void(const Progress&)>& on_progress);

// As solve(), and up to kMaxQueens on an open board.
SolveResult solve(const Puzzle& puzzle, const SolveOptions& options);

// As solve(), but it searches an open board too.
SolveResult search_for_solution(const Board& board, const SolveOptions& options);

}  // namespace nqueens
