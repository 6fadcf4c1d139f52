// Times whole counts of one board under several settings.
#pragma once

#include "nqueens/operations/solvers.hpp"
#include "nqueens/operations/total.hpp"
#include "support/external.hpp"
#include "support/timing.hpp"

namespace nqueens {

// Every combination runs, but a solver that has no use for threads or vectors only once.
struct BenchOptions {
  std::vector<std::string> solvers = {"auto"}, isas = {"auto"};
  std::vector<int> threads = {0};
  std::vector<support::External> externals = {};  // their commands may hold {n} and {threads}
  support::Rounds rounds = {};
  SolverTable table = nqueens::solvers();
};

struct Contestant {
  Setting setting;  // of an external program: its name, and its threads or else 0
  std::optional<support::External> external = {};
  support::Timing timing = {};  // of the rounds that were finished
  Total total = {};             // a wrong one, if any run gave one
  std::optional<Count> nodes = {};
  std::string failure = {};  // why an external program gave no count; it then has no runs

  bool is_wrong() const { return total.outcome() == Outcome::kFailed; }
};

// The fastest solver, and each other one that a sample puts within `patience` core-seconds.
std::vector<std::string> quick_solvers(const Board& board, double patience,
                                       const std::stop_token& stop = {});

// Where no count is known, each run must give that of the first. An external program's count is the
// last line of its standard output that is a whole number, alone or behind the word "count".
std::vector<Contestant> bench(const Board& board, const BenchOptions& options);

}  // namespace nqueens
