// Adds up ledgers of one problem.
#pragma once

#include "nqueens/ledger/file.hpp"
#include "nqueens/ledgers.hpp"
#include "nqueens/operations/total.hpp"

namespace nqueens {

// `ledgers` has read every input, and gains the output's records.
Total merge_records(ledger::Ledger& ledgers, const MergeOptions& options);

}  // namespace nqueens
