// Finds and reads the ledgers that belong together: those of a campaign, which is a folder for one
// board, and those that audits have left beside a ledger.
//
//   problem                                the header of the first ledger, to hold its board
//   count-5c05ef5d-node7-1f0c93ab.ledger   one worker's records, and
//   count-5c05ef5d-node7-1f0c93ab.claim    its claim, while it runs
//   audit-5c05ef5d-1f0c93ab.ledger         an audit's results
//   5c05ef5d-replay-7of35.seed             the seed that the audits of one sample share
//   anything.ledger                        records that were copied in
#pragma once

#include <algorithm>
#include <deque>

#include "nqueens/ledger/ledger.hpp"

namespace nqueens::ledger {

constexpr std::string_view kLedgerExtension = ".ledger", kClaimExtension = ".claim";

bool is_folder(const std::string& path);

// The names in a folder, but for hidden ones.
std::vector<std::string> names_in(const std::string& folder);

// Whether it holds a ledger, or at least the header of one.
bool is_campaign(const std::string& folder);

// Makes the folder, if need be. Of workers that start in it at once with different boards, this
// refuses all but the first.
void found_campaign(const std::string& folder, const Problem& problem);

// Of all the processes that propose a seed under one name, each gets that of the first.
std::uint64_t agree_on_seed(const std::string& folder, const std::string& name,
                            std::uint64_t proposal);

// That of any of its ledgers.
Board board_of_campaign(const std::string& folder);

// Calls its second argument with the content of a file. Empty for that of a plain file.
using Opener = std::function<void(const std::string&, const std::function<void(std::istream&)>&)>;

// A path that is a folder stands for its ledgers, without those that are only just being made. Its
// audit files come last, as checks. Throws Stopped.
void for_each_ledger(const std::vector<std::string>& paths, const std::stop_token& stop,
                     const Opener& open, const std::function<void(Opened&, bool is_check)>& read);

// The member of `plans` that is to read a ledger of this problem. It refuses another board.
template <class Plans, class Records>
auto& plan_for(Plans& plans, const Problem& problem, Records records) {
  for (auto& plan : plans)
    if (records(plan).problem() == problem) return plan;
  const bool is_new = plans.empty() || records(plans.front()).problem().board == problem.board;
  return is_new ? plans.emplace_back() : plans.front();
}

// Plan 1 before plan 2, and of two solvers the one that has come further.
bool comes_before(const Ledger& one, const Ledger& other);

// The records of each plan, in that order. There is only one, unless a path is a folder.
std::deque<Ledger> read_plans(const std::vector<std::string>& paths,
                              const std::stop_token& stop = {}, const Opener& open = {});

// The first with this plan version, or for 0 the first of all. Refuses a version that is not there.
Ledger& choose_plan(std::deque<Ledger>& plans, int version);

// An audit that is given no ledger keeps its results in an audit file of its own, so it waits for
// no count and no other audit. The file is named after the problem and not after the audited
// ledger, so a copy or a merge of that does not escape what was found. This tells one by its name,
// whatever the problem.
bool is_audit_file(std::string_view path);

// Beside the first file of `audited`, or else in the working folder. Nothing if neither can be
// written.
std::optional<std::string> new_audit_file(const Ledger& audited);

// Those beside the files that `ledger` has read and in the working folder, unless it has read them.
std::vector<std::string> unread_audit_files(const Ledger& ledger);

// Calls `read` with the content and the name of each. One that is only just being made is skipped.
void for_each_audit_file(const Ledger& ledger,
                         const std::function<void(std::istream&, const std::string&)>& read);

// Adds them as checks of the records that it holds, and settles what can be. Throws Stopped.
void read_audit_files(Ledger& ledger, const std::stop_token& stop = {});

}  // namespace nqueens::ledger
