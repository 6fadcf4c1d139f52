// Checks a ledger's work. Each method is for its own kind of fault: see docs/long-runs.md.
#pragma once

#include <array>
#include <set>

#include "nqueens/ledger/campaign.hpp"
#include "nqueens/ledger/worker.hpp"
#include "nqueens/operations/total.hpp"

namespace nqueens {

enum class AuditMethod {
  kPlain,   // whole units by Plan::recount, which shares no kernel with the solver
  kReplay,  // whole units by the kernels, after Plan::change_route
  kParts,   // Plan::spot_check, on units of the whole plan. It reads no record
};

constexpr std::array<std::string_view, 3> kAuditMethodNames = {"plain", "replay", "parts"};

constexpr std::string_view name_of(AuditMethod method) {
  return kAuditMethodNames[static_cast<int>(method)];
}

// The ledger has no record yet of a unit to audit.
struct NotRecorded : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

struct Finding {
  Unit unit = 0;
  Count recounted = 0;
  std::string_view method = {};
  std::vector<ledger::Entry> wrong = {};  // its records that say otherwise
};

// Its items are units, or for kParts spot checks. It covers those that earlier runs kept, too.
struct AuditReport {
  Total total;  // of the whole ledger
  Setting setting;
  std::optional<std::uint64_t> seed;  // of a sample
  std::size_t chosen = 0;             // items in this shard
  Tally checked;                      // items, by their recounts
  std::size_t empty_parts = 0;        // items that are done, but checked nothing
  std::set<Unit> differing;
  bool is_complete = false;

  std::size_t items_done() const { return checked.units_done + empty_parts; }

  Outcome outcome() const {
    if (!differing.empty() || total.outcome() == Outcome::kFailed) return Outcome::kFailed;
    return is_complete ? Outcome::kDone : Outcome::kIncomplete;
  }
};

struct AuditOptions {
  CountOptions counting = {};  // the solver and plan are the ledger's
  AuditMethod method = AuditMethod::kPlain;
  std::set<Unit> units = {};   // these, in place of a sample; for kParts, what it draws from
  std::uint64_t sample = 3;    // items
  bool is_open_ended = false;  // it is meant to be stopped before the sample ends
  // By default that of the audit that it resumes, or else 0 for a shard and in a campaign, where
  // all must agree. Else a fresh one: a second audit covers more, and a forger cannot know the
  // sample.
  std::optional<std::uint64_t> seed = {};
  std::optional<std::string> ledger = {};  // of its own, to keep its results in and resume from
  Shard shard = {};                        // of the items
  // In place of those two: the folder in which it shares the items with other audits.
  std::shared_ptr<ledger::Follower> campaign = {};

  // Never two calls at once. The first gets the share of the work that earlier runs have done.
  std::function<void(const AuditReport&, double)> on_start = {};
  std::function<void(const Finding&)> on_finding = {};
  std::function<void(const ledger::PartRecord&)> on_part = {};
  ledger::Warn on_warning = {};
};

// Reads a ledger, or the plan `counting.plan` of a campaign, with its audit files. Unless the
// options name a ledger for the results, it sets that campaign or a new audit file, if either can
// be written.
ledger::Ledger read_to_audit(const std::string& path, AuditOptions& options,
                             const ledger::Opener& open = {});

AuditReport audit(const ledger::Ledger& ledger, const AuditOptions& options);

// That many of the recorded units, or all if there are fewer. Each is as likely as any other. The
// choice depends on the seed and the set of units alone.
std::vector<Unit> sample_units(const ledger::Ledger& ledger, std::uint64_t size,
                               std::uint64_t seed);

}  // namespace nqueens
