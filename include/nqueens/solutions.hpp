// Lists the solutions of a board, constructs one, and checks a placement.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "nqueens/board.hpp"

namespace nqueens {

/// Takes a solution: the queens' columns, top row first, valid during the call. Returns whether to
/// go on.
using SolutionVisitor = std::function<bool(std::span<const int> columns)>;

struct ListOptions {
  std::string solver = "auto";  ///< or reference, bitmask, tightest
  bool unique = false;          ///< only the first of each class under rotation and reflection
  int threads = 0;              ///< 0: those of the caller's oneTBB arena
  std::stop_token stop = {};    ///< cancels the listing
  /// Takes a rough share of the work done, from 0 to 1, after each run of solutions. It is never
  /// called at once with itself or the visitor.
  std::function<void(double)> on_progress = {};
  /// Resumes a listing: it skips the solutions up to this one. With the columns of only some top
  /// rows, it skips up to the last solution that starts so.
  std::vector<int> after = {};
};

/// Visits the solutions in lexicographic order, in constant memory. The visitor is called from any
/// thread but never from two at once, and what it throws comes out here. Returns false if the
/// visitor or `stop` ended the listing. Throws std::invalid_argument for options that do not suit
/// the board.
bool for_each_solution(const Board& board, const SolutionVisitor& visit,
                       const ListOptions& options = {});

/// One solution for an open board of any size, in linear time. Sizes 2 and 3 have none. A negative
/// size throws std::invalid_argument.
std::optional<std::vector<int>> construct_solution(int size);

/// Whether the columns, top row first, put N queens on a board of size N with no two attacking each
/// other. Takes linear time.
bool is_solution(std::span<const int> columns);

}  // namespace nqueens
