// The ledgers in which audits keep their results unless they are given one. Each audit has a file
// of its own, so it waits for no count and no other audit. The file is named after the problem and
// not after the audited ledger, so a copy or a merge of that does not escape what was found.
//
//   audit-5c05ef5d-1f0c93ab.ledger
//         problem  random
#pragma once

#include "nqueens/ledger/ledger.hpp"

namespace nqueens::ledger {

// By its name, whatever the problem.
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
