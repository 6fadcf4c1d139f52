// Counts a board, with a ledger or without, and judges the total.
#pragma once

#include "nqueens/ledger/file.hpp"
#include "nqueens/operations/solvers.hpp"
#include "nqueens/operations/total.hpp"
#include "nqueens/solutions/symmetry.hpp"

namespace nqueens {

constexpr std::string_view kDisputed = "disputed";

struct CountRequest {
  CountOptions options = {};  // with a ledger, the solver "auto" and plan 0 are the ledger's
  bool profile = false;
  std::optional<UnitRange> units = {};  // needs a ledger
  // Gets what the ledger held, how much of that is of the share, and its part of the share's work.
  std::function<void(const ledger::Ledger&, const ledger::Coverage&, double)> on_resume = {};
  // Gets the ledger with its audit files, if they hold a conflict or a part that differs.
  std::function<void(const ledger::Ledger&)> on_dispute = {};
  SolverTable solvers = nqueens::solvers();

  // In a campaign, what to count again first: kDisputed, or all that a worker, a host, a device or
  // a HOST:DEVICE has recorded.
  std::optional<std::string> recount = {};
  bool takes_campaigns_plan = false;  // plan 0 is then the first that it holds, and not plan 1

  Share share() const { return {options.shard, units}; }
};

struct CountReport {
  Outcome outcome = Outcome::kIncomplete;  // kDone also for a run that has finished its share
  Total total;
  Setting setting;
  bool was_done = false;  // before this run, whose setting is then that of an earlier one
  double seconds = 0;
  std::optional<ledger::Coverage> ledger;  // empty also if a stop came while it was being read
  ledger::Coverage share;                  // with a ledger

  Unit units_counted = 0, units_recounted = 0;  // in a campaign, by this worker

  // Each is there if it was asked for, and the total is a count.
  std::optional<Count> unique;
  std::optional<SymmetricCounts> symmetric;
  std::optional<std::vector<Count>> by_column, profile;
};

// The board that a ledger is for. Nothing if there is no such file.
std::optional<Board> board_of_ledger(const std::string& path);

// Refuses what does not fit together or suit the board. count_board() does that too.
void check_request(const Board& board, const CountRequest& request);

CountReport count_board(const Board& board, const CountRequest& request, Executor& executor);

// The bare total, which nothing has checked. The options from `unique` on play no part.
CountResult count_on(Executor& executor, const Board& board, const CountOptions& options,
                     SolverTable table);

}  // namespace nqueens
