// How a count stands: the ledgers of one board, by plan, and those of their audits.
#pragma once

#include "nqueens/operations/total.hpp"

namespace nqueens {

// As status(). `on_plan` gets the records of each plan. Throws Stopped.
Status status_of(const std::vector<std::string>& paths, const std::stop_token& stop = {},
                 const ledger::Opener& open = {},
                 const std::function<void(const ledger::Ledger&)>& on_plan = {});

// What the records show a referee: who computed them, and which were computed twice. It leaves the
// total, the times left and the shards unset.
PlanStatus evidence_in(const ledger::Ledger& ledger);

// "3/64", "5..9", "3/64 of 5..9" or "all".
std::string share_text(const Share& share);

}  // namespace nqueens
