// The one serialiser of each result. The program prints it, and Python makes its objects from it.
#pragma once

#include "nqueens/audit.hpp"
#include "nqueens/estimate.hpp"
#include "nqueens/operations/total.hpp"
#include "support/json.hpp"

namespace nqueens {

support::Json to_json(const CountResult& result, const CountOptions& options);
support::Json to_json(const Estimate& estimate);
support::Json to_json(const Merged& merged);
support::Json to_json(const Status& status);
support::Json to_json(const AuditResult& result);

// The keys n, one of count, partial_count and rejected_count, complete, known and weak_check.
support::Json to_json(const Total& total);

// The keys plan, solver, isa and threads.
support::Json& add_keys(support::Json& json, const Setting& setting);

}  // namespace nqueens
