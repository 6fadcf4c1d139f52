// Adds up ledgers, and tells whether a sum is a count: what the published counts, arithmetic and
// the records say of it.
#pragma once

#include "nqueens/ledger/folder.hpp"
#include "nqueens/ledgers.hpp"

namespace nqueens {

inline Setting setting_of(const Job& job) {
  return {std::string(job.solver->name), std::string(job.threads > 0 ? job.isa.family : "cuda"),
          job.threads, job.solver->plan_version};
}

// Such as "3 h of core time and 20 min of GPU time".
std::string time_text(const DeviceTime& time);

// For a run that found all its work done: the instruction set and threads of the run that made the
// last of it.
void credit_to(const ledger::RunLine& line, Setting& setting);

struct Band {
  Count least = 0, most = 0;
};

constexpr int kLargestProjected = 32;

// Where the count of an open board lies, up to that size. Past the known ones that is from half to
// twice their trend.
Band plausible_totals(int size);

// No count of the board is larger.
Count most_solutions(const Board& board);

// A `contradiction` is what else speaks against the sum.
Total judge_total(const Board& board, Count sum, bool complete = true,
                  const std::string& contradiction = "");
Total judge_total(const ledger::Ledger& ledger);

// Whether the whole, undisputed sums among the plans of one board are equal. Empty without two.
std::optional<bool> plans_agree(const std::vector<const ledger::Ledger*>& plans);

// Of one of those plans. If they disagree, none has a count.
Total judge_total(const ledger::Ledger& ledger, const std::vector<const ledger::Ledger*>& plans);
Total judge_total(const ledger::Ledger& ledger, const std::deque<ledger::Ledger>& plans);

// What the checks found, as words to append to a sentence. Empty if there were none.
std::string checks_passed(const Total& total);

struct Merged {
  ledger::Ledger records;  // of one plan
  Total total;             // in the light of all
};

// Reads files and folders, and merges the plan that the options choose. Throws Stopped.
Merged merge_paths(const std::vector<std::string>& paths, const MergeOptions& options,
                   const ledger::Opener& open = {});

}  // namespace nqueens
