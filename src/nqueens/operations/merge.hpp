// Adds up ledgers of one problem.
#pragma once

#include "nqueens/ledger/campaign.hpp"
#include "nqueens/ledger/file.hpp"
#include "nqueens/ledgers.hpp"
#include "nqueens/operations/total.hpp"

namespace nqueens {

// `ledgers` has read every input, and gains the output's records and the audit files.
Total merge_records(ledger::Ledger& ledgers, const MergeOptions& options);

struct Merged {
  ledger::Ledger records;  // of one plan
  Total total;             // in the light of all
};

// Reads files and folders, and merges the plan that the options choose. Throws Stopped.
Merged merge_paths(const std::vector<std::string>& paths, const MergeOptions& options,
                   const ledger::Opener& open = {});

}  // namespace nqueens
