// Counts a board, with a ledger or without, and judges the total.
#pragma once

#include "nqueens/operations/solvers.hpp"
#include "nqueens/operations/total.hpp"

namespace nqueens {

constexpr std::string_view kDisputed = "disputed";

struct CountRequest {
  CountOptions options = {};  // with a ledger, the solver "auto" and plan 0 are the ledger's
  bool profile = false;
  std::optional<UnitRange> units = {};  // needs a ledger
  // Gets what the ledger held, how much of that is of the share, and its part of the share's work.
  std::function<void(const ledger::Ledger&, const Coverage&, double)> on_resume = {};
  // Gets the ledger with its audit files, if they hold a conflict or a part that differs.
  std::function<void(const ledger::Ledger&)> on_dispute = {};
  SolverTable solvers = nqueens::solvers();

  // In a campaign, what to count again first: kDisputed, or all that a worker, a host, a device or
  // a HOST:DEVICE has recorded.
  std::optional<std::string> recount = {};
  bool takes_campaigns_plan = false;  // plan 0 is then the first that it holds, and not plan 1

  Share share() const { return {options.shard, units}; }
};

// The board that a ledger is for. Nothing if there is no such file.
std::optional<Board> board_of_ledger(const std::string& path);

// Refuses what does not fit together or suit the board. count_board() does that too.
void check_request(const Board& board, const CountRequest& request);

// As count(), but a rejected total is a result, and no exception.
CountResult count_board(const Board& board, const CountRequest& request, Executor& executor);

// As one worker, until the folder holds every unit. Throws Stopped while it reads.
void count_in_campaign(const Board& board, const CountRequest& request, CountResult& result);

// The bare total, which nothing has checked. The options from `unique` to `campaign` play no part.
CountResult count_on(Executor& executor, const Board& board, const CountOptions& options,
                     SolverTable table);

// CountResult::devices: those of a job, and then what each has done. The GPU of another machine
// is named with its host.
std::vector<DeviceWork> devices_of(const Job& job);
void credit_device(const Record& record, std::vector<DeviceWork>& devices);

}  // namespace nqueens
