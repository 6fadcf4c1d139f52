// Finds one solution of a board.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "nqueens/board.hpp"

namespace nqueens {

struct SolveOptions {
  int threads = 0;            ///< 0: those of the caller's oneTBB arena
  std::stop_token stop = {};  ///< cancels the search
  /// Takes the share of the board that is ruled out, from any thread but never from two at once.
  std::function<void(double)> on_progress = {};
};

struct SolveResult {
  std::optional<std::vector<int>> columns;  ///< top row first
  bool complete = false;                    ///< false after a stop: there may be a solution yet
};

/// One solution, always the same for a board. It need not be the first in order, and so comes much
/// sooner than from for_each_solution().
SolveResult solve(const Board& board, const SolveOptions& options = {});

}  // namespace nqueens
