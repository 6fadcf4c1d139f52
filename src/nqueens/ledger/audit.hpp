// Checks a ledger's records by Plan::recount, which shares no kernel with the solver.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "nqueens/ledger/ledger.hpp"

namespace nqueens::ledger {

// That many of the recorded units, or all if there are fewer. Each is as likely as any other. The
// choice depends on the seed and the set of units alone.
std::vector<Unit> sample_units(const Ledger& ledger, std::uint64_t size, std::uint64_t seed);

// A rough wall time for recounting that many units: the time of an average one by the ledger, times
// how much slower the plain method proves on small boards.
double expected_audit_seconds(const Ledger& ledger, const Job& job, std::size_t units,
                              const std::stop_token& stop);

struct Finding {
  Unit unit = 0;
  Count recounted = 0;
  std::vector<Entry> wrong = {};  // its records that say otherwise
};

struct AuditResult {
  Tally checked;  // by the recounted subtotals
  std::vector<Unit> differing;
};

// `on_finding` and the options' on_progress are called for each unit, never two at once.
AuditResult audit(const Ledger& ledger, const Job& job, const std::vector<Unit>& units,
                  const CountOptions& options,
                  const std::function<void(const Finding&)>& on_finding);

}  // namespace nqueens::ledger
