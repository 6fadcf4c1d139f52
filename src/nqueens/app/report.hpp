// How the commands put totals and ledgers into messages and exit codes.
#pragma once

#include "nqueens/app/commands.hpp"
#include "nqueens/operations/json.hpp"

namespace nqueens::app {

Exit exit_for(Outcome outcome);

// One line on standard error, which -q does not silence.
void explain_rejection(const Total& total, bool in_campaign = false);

// "120 of 480 units (25.0%), 3.4 s of core time"
std::string describe(const Coverage& coverage);

// "shard 2/8", "the range of units 5..9", or both.
std::string describe(const Share& share);

// A ledger::Opener for which "-" is standard input.
void open_input(const std::string& path, const std::function<void(std::istream&)>& read);

// Each names its kind of fault, on standard error.
void report_damage(const ledger::Ledger& ledger);    // damaged lines and torn ones
void report_disputes(const ledger::Ledger& ledger);  // conflicts, and parts that differ
void report_faults(const ledger::Ledger& ledger);    // both

// Also with --quiet: these tell of a failed GPU, or of a threat to the ledger.
inline void warn(const std::string& message) { error("{}", message); }

}  // namespace nqueens::app
