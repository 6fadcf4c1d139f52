#include "nqueens/operations/audit_rules.hpp"

#include <algorithm>
#include <cmath>

#include "nqueens/audit.hpp"
#include "nqueens/time_limit.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

using support::refuse;

// Parts that fill a time limit stop at so many for each unit, so a small board ends early.
constexpr std::uint64_t kMostPartsPerUnit = 4;

AuditOptions options_for(const AuditRequest& request, const std::stop_token& stop) {
  // Apart, since GCC 12 destroys `counting` twice if a later initialiser throws.
  const AuditMethod method = parse_audit_method(request.method, "the method");
  AuditOptions options = {.counting = {.isa = request.isa,
                                       .threads = request.threads,
                                       .memory = request.memory,
                                       .stop = stop,
                                       .on_progress = request.on_progress,
                                       .plan = request.plan},
                          .method = method,
                          .units = {request.units.begin(), request.units.end()},
                          .seed = request.seed,
                          .ledger = request.ledger,
                          .shard = request.shard,
                          .on_warning = request.on_warning};
  if (options.method != AuditMethod::kParts && !request.units.empty() &&
      (request.sample || request.seed))
    refuse("the units are named, so leave out the sample and the seed");
  check_shard(request.shard, request.ledger.has_value());
  return options;
}

AuditResult result_of(const AuditReport& report, const AuditOptions& options, Unit units) {
  const bool of_parts = options.method == AuditMethod::kParts;
  std::string objection = report.total.objection;
  if (!report.differing.empty())
    objection = fmt::format("the audit differs in {}, first in unit {}",
                            support::format_quantity(report.differing.size(), "unit"),
                            *report.differing.begin());
  return {.passed = report.outcome() == Outcome::kDone,
          .complete = report.is_complete,
          .objection = objection,
          .size = report.total.size,
          .units_audited = of_parts ? 0 : report.checked.units_done,
          .parts_audited = of_parts ? report.checked.units_done : 0,
          .units_total = units,
          .audited_count = report.checked.sum,
          .differing_units = {report.differing.begin(), report.differing.end()},
          .seed = report.seed,
          .ledger = options.ledger};
}

}  // namespace

AuditMethod parse_audit_method(std::string_view text, std::string_view what) {
  const auto* const name = std::ranges::find(kAuditMethodNames, text);
  if (name == kAuditMethodNames.end())
    refuse("{} must be plain, replay or parts, not {}", what, support::quote(text));
  return static_cast<AuditMethod>(name - kAuditMethodNames.begin());
}

SampleSize parse_sample_size(std::string_view text, std::string_view what) {
  if (text == "all") return {std::nullopt, 1};
  if (text.ends_with('%')) return {std::nullopt, support::parse_percent(text, what)};
  const std::string number = fmt::format("{}, if not 'all' or a share,", what);
  return {support::parse_number(text, number, 1, kMaxUnits), std::nullopt};
}

void size_sample(AuditOptions& options, const SampleSize& size, bool has_time_limit,
                 const ledger::Ledger& ledger) {
  const bool of_parts = options.method == AuditMethod::kParts;
  const Unit units = of_parts ? ledger.problem().units : ledger.tally().units_done;
  options.is_open_ended = of_parts && has_time_limit && !size.is_given();
  if (options.is_open_ended) options.sample = kMostPartsPerUnit * units;
  if (size.items) options.sample = *size.items;
  if (size.share) options.sample = std::max(1L, std::lround(*size.share * units));
}

void end_at_time_limit(const AuditOptions& options, AuditReport& report) {
  if (options.is_open_ended && report.checked.units_done > 0) report.is_complete = true;
}

AuditResult audit(const std::string& path, const AuditRequest& request) try {
  const TimeLimit limit(request.time_limit, request.stop);
  AuditOptions options = options_for(request, limit.token());
  const SampleSize size =
      request.sample ? parse_sample_size(*request.sample, "the sample") : SampleSize();
  const ledger::Ledger ledger = read_to_audit(path, options);
  if (!options.ledger && !options.campaign && request.on_warning)
    request.on_warning(
        "the audit's results will not be kept, as neither the ledger's folder nor the working one "
        "can be written; name a ledger for them");
  size_sample(options, size, request.time_limit.has_value(), ledger);
  if (options.is_open_ended && request.on_progress)
    options.counting.on_progress = [&](Progress now) {
      now.fraction = std::max(now.fraction, limit.share_used());
      request.on_progress(now);
    };
  AuditReport report = audit(ledger, options);
  if (limit.has_run_out()) end_at_time_limit(options, report);
  return result_of(report, options, ledger.problem().units);
} catch (const Stopped&) {
  return {};
}

}  // namespace nqueens
