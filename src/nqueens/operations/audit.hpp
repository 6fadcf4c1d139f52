// Checks a ledger's work. Each method is for its own kind of fault: see docs/long-runs.md.
#pragma once

#include <array>

#include "nqueens/audit.hpp"
#include "nqueens/ledger/worker.hpp"
#include "nqueens/operations/total.hpp"
#include "nqueens/time_limit.hpp"

namespace nqueens {

// Whole units by Plan::recount, which shares no kernel with the solver; whole units by the kernels,
// after Plan::change_route; and Plan::spot_check on units of the whole plan, which reads no record.
constexpr std::string_view kPlain = "plain", kReplay = "replay", kParts = "parts";
inline constexpr std::array kAuditMethods = {kPlain, kReplay, kParts};

struct SampleSize {
  std::uint64_t items = 0;  // units or parts. If it is 0,
  double share = 0;         // of the recorded units, or for parts of all
};

// A refusal calls the text `what`.
void check_audit_method(std::string_view text, std::string_view what);
SampleSize parse_sample_size(std::string_view text, std::string_view what);

// Whether it is meant to check parts until its time is up, and not a sample of some size.
inline bool fills_time(const AuditRequest& request) {
  return request.method == kParts && request.time_limit && !request.sample;
}

// The ledger has no record yet of a unit to audit.
struct NotRecorded : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

// The records of one plan, with their audit files, and at most one place for the results.
struct Audited {
  ledger::Ledger records = {};
  std::optional<ledger::Follower> campaign = {};  // in which audits share their work
  std::optional<std::string> results = {};        // a ledger
};

// Reads a ledger, or a plan of a campaign. Throws Stopped.
Audited read_to_audit(const std::string& path, const AuditRequest& request,
                      const ledger::Opener& open = {});

struct Finding {
  Unit unit = 0;
  Count recounted = 0;
  std::string_view method = {};
  std::vector<ledger::Entry> wrong = {};  // its records that say otherwise
};

// Never two calls at once. The first gets the share of the work that earlier runs have done.
struct AuditListeners {
  std::function<void(const AuditResult&, double)> on_start = {};
  std::function<void(const Finding&)> on_finding = {};
  std::function<void(const ledger::PartRecord&)> on_part = {};
};

// It ends at `request.stop`, and `limit` tells whether the time was the reason.
AuditResult audit(Audited& audited, const AuditRequest& request, const TimeLimit& limit,
                  const AuditListeners& listeners = {});

// That many of the recorded units, or all if there are fewer. Each is as likely as any other. The
// choice depends on the seed and the set of units alone.
std::vector<Unit> sample_units(const ledger::Ledger& ledger, std::uint64_t size,
                               std::uint64_t seed);

}  // namespace nqueens
