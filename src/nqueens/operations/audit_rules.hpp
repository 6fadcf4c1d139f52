// How much an audit checks, and when it has passed, for the command and for the libraries.
#pragma once

#include "nqueens/operations/audit.hpp"

namespace nqueens {

// At most one of the two. With neither, the audit chooses.
struct SampleSize {
  std::optional<std::uint64_t> items;
  std::optional<double> share;  // of the recorded units, or for parts of all

  bool is_given() const { return items || share; }
};

// A refusal calls the text `what`.
AuditMethod parse_audit_method(std::string_view text, std::string_view what);
SampleSize parse_sample_size(std::string_view text, std::string_view what);

// Sets `sample` and `is_open_ended`. Without a size, parts fill the time limit.
void size_sample(AuditOptions& options, const SampleSize& size, bool has_time_limit,
                 const ledger::Ledger& ledger);

// An audit that was to fill its time is then complete, if it has checked anything.
void end_at_time_limit(const AuditOptions& options, AuditReport& report);

}  // namespace nqueens
