// Counts a board, with a ledger or without, and judges the total.
#pragma once

#include "nqueens/ledger/file.hpp"
#include "nqueens/operations/solvers.hpp"
#include "nqueens/operations/total.hpp"
#include "nqueens/solutions/symmetry.hpp"

namespace nqueens {

struct CountRequest {
  CountOptions options = {};  // with a ledger, the solver "auto" is the ledger's
  bool unique = false, by_column = false, profile = false;
  std::optional<std::string> ledger = {};
  // Together they make this run's share of the units. Either needs a ledger.
  Shard shard = {};
  std::optional<UnitRange> units = {};
  // Gets what the ledger held, and how far that brings the share, before any work.
  std::function<void(const ledger::Ledger&, const Progress&)> on_resume = {};
  ledger::Warn on_warning = {};
  SolverTable solvers = nqueens::solvers();

  bool is_partial() const { return shard.count > 1 || units; }
};

struct CountReport {
  Outcome outcome = Outcome::kIncomplete;  // kDone also for a run that has finished its share
  Total total;
  Setting setting;
  double seconds = 0;
  std::optional<ledger::Coverage> ledger;  // empty also if a stop came while it was being read
  bool share_complete = false;             // the ledger holds every unit of the share

  // Each is there if it was asked for, and the total is a count.
  std::optional<Count> unique;
  std::optional<SymmetricCounts> symmetric;
  std::optional<std::vector<Count>> by_column, profile;
};

// Refuses what does not fit together or suit the board. count_board() does that too.
void check_request(const Board& board, const CountRequest& request);

CountReport count_board(const Board& board, const CountRequest& request, Executor& executor);

// The plain count of the public API, on any executor and table.
CountResult count_on(Executor& executor, const Board& board, const CountOptions& options,
                     SolverTable table);

}  // namespace nqueens
