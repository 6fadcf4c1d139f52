#include "nqueens/run/solvers.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "nqueens/backtrack/bitmask.hpp"
#include "nqueens/backtrack/reference.hpp"
#include "nqueens/backtrack/tightest.hpp"
#include "nqueens/backtrack/vector/vector.hpp"
#include "nqueens/split/split.hpp"
#include "support/error.hpp"

namespace nqueens {
namespace {

constexpr int kLargestOpenBoard = 32;

// clang-format off
constexpr std::array kSolvers = {
    //     name         N up to  threaded  vectorised  plan version
    Solver{"reference", 64,      false,    false,      0, make_reference_plan},
    Solver{"bitmask",   64,      true,     false,      1, make_bitmask_plan},
    Solver{"vector",    32,      true,     true,       1, make_vector_plan},
    Solver{"split",     32,      true,     true,       1, make_split_plan},
    Solver{"tightest",  64,      true,     false,      1, make_tightest_plan},
};
// clang-format on

std::string_view fastest_for(const Board& board) {
  // The first rule that fits decides.
  if (suits_tightest(board)) return "tightest";
  return board.size() <= kLargestOpenBoard ? "split" : "bitmask";
}

}  // namespace

std::span<const Solver> solvers() { return kSolvers; }

const Solver& choose_solver(std::string_view name, const Board& board) {
  if (board.size() > kLargestOpenBoard && board.is_open())
    support::refuse("an open board can be counted up to N = {}, not {}; 'solve' finds one solution",
                    kLargestOpenBoard, board.size());
  if (name == "auto") name = fastest_for(board);
  const auto solver = std::ranges::find(kSolvers, name, &Solver::name);
  if (solver == kSolvers.end()) {
    std::string names = "auto";
    for (const Solver& other : kSolvers) names += fmt::format(", {}", other.name);
    support::refuse("unknown solver {}; choose one of {}", support::quote(name), names);
  }
  if (board.size() > solver->max_size)
    support::refuse("the solver {} counts up to N = {}, not {}; try --solver auto", name,
                    solver->max_size, board.size());
  return *solver;
}

}  // namespace nqueens
