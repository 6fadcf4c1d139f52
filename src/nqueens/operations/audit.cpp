#include "nqueens/operations/audit.hpp"

#include <algorithm>
#include <random>

#include "nqueens/operations/solvers.hpp"

namespace nqueens {
namespace {

using ledger::Entry;
using ledger::Ledger;

constexpr int kSmallestTrial = 10, kLargestTrial = 32;
constexpr Unit kTrialUnits = 3;
constexpr double kTrialSeconds = 0.02;

double mean_cost(const Plan& plan) {
  double cost = 0;
  for (Unit unit = 0; unit < plan.units(); ++unit) cost += plan.cost(unit);
  return cost / plan.units();
}

// The time of an average unit, from the start of a run on one thread.
double mean_count_seconds(const Plan& plan, const std::stop_token& stop) {
  const std::vector<Unit> order = schedule(plan, all_units(plan), 0);
  const UnitSource next = each_of(order);
  double seconds = 0, cost = 0;
  const auto source = [&] { return seconds < kTrialSeconds ? next() : std::nullopt; };
  const auto sink = [&](const Record& record) {
    seconds += record.seconds;
    cost += plan.cost(record.unit);
  };
  run_units(plan, 1, source, sink, stop);
  return seconds / cost * mean_cost(plan);
}

double mean_recount_seconds(const Plan& plan, const std::stop_token& stop) {
  std::vector<Unit> units(kTrialUnits);
  for (Unit i = 0; i < kTrialUnits; ++i) units[i] = plan.units() * (i + 1) / (kTrialUnits + 1);
  Tally tally;
  const auto sink = [&tally](const Record& record) { tally.add(record); };
  run_units(plan, 1, each_of(units), sink, stop, Method::kRecount);
  return tally.core_seconds / kTrialUnits;
}

// The time of recount over that of count, on the largest open board where a trial stays short.
double slowdown(const Job& job, const std::stop_token& stop) {
  const int largest = std::clamp(job.board.size(), kSmallestTrial, kLargestTrial);
  for (int size = kSmallestTrial;; ++size) {
    const auto plan = job.solver->make_plan(Board(size), job.isa);
    const double plain = mean_recount_seconds(*plan, stop);
    if (plain < kTrialSeconds && size < largest && !stop.stop_requested()) continue;
    const double fast = mean_count_seconds(*plan, stop);
    return stop.stop_requested() ? 1 : plain / fast;
  }
}

// The time of an average unit by the ledger, times how much slower the plain method proves.
// A unit's own seconds would mislead: what a solver's pruning makes cheap, a plain method need not.
double expected_seconds(const Ledger& ledger, const Job& job, std::size_t units,
                        const std::stop_token& stop) {
  if (units == 0) return 0;
  double recorded_cost = 0;
  for (const Entry& entry : ledger.entries()) recorded_cost += job.plan->cost(entry.unit);
  const double unit_seconds = ledger.tally().core_seconds / recorded_cost * mean_cost(*job.plan);
  const double rounds = std::max(1.0, static_cast<double>(units) / job.threads);
  return rounds * unit_seconds * slowdown(job, stop);
}

void require_records(const Ledger& ledger, const std::set<Unit>& units) {
  const std::string name = support::quote(ledger.sources().front().name);
  const Unit planned = ledger.problem().units;
  if (!units.empty() && *units.rbegin() >= planned)
    support::refuse("there is no unit {}: the plan of {} has {} units, numbered from 0",
                    *units.rbegin(), name, planned);
  for (const Unit unit : units)
    if (!ledger.find(unit))
      support::refuse<NotRecorded>("{} has no record of unit {} yet; 'count' computes it", name,
                                   unit);
  if (ledger.entries().empty() && planned > 0)
    support::refuse<NotRecorded>("{} has no records yet, so there is nothing to audit", name);
}

}  // namespace

std::vector<Unit> sample_units(const Ledger& ledger, std::uint64_t size, std::uint64_t seed) {
  std::vector<Unit> units;
  for (Unit unit = 0; unit < ledger.problem().units; ++unit)
    if (ledger.find(unit)) units.push_back(unit);
  // The start of a shuffle, spelt out: std::sample differs between standard libraries.
  std::mt19937_64 random(seed);
  size = std::min<std::uint64_t>(size, units.size());
  for (std::size_t i = 0; i < size; ++i)
    std::swap(units[i], units[i + random() % (units.size() - i)]);
  units.resize(size);
  std::ranges::sort(units);
  return units;
}

AuditReport audit(const Ledger& ledger, const AuditOptions& options) {
  const CountOptions& counting = options.counting;
  const Job job = job_for(ledger.problem(), ledger.sources().front().name, counting);
  require_memory_to_recount(job, counting.memory);
  require_records(ledger, options.units);
  AuditReport report;
  report.total = judge_total(ledger);
  report.setting = setting_of(job);

  std::vector units(options.units.begin(), options.units.end());
  if (units.empty()) {
    report.seed = options.seed ? *options.seed : std::random_device()();
    units = sample_units(ledger, options.sample, *report.seed);
  }
  report.units_chosen = units.size();
  if (options.forecast)
    report.expected_seconds = expected_seconds(ledger, job, units.size(), counting.stop);
  if (options.on_start) options.on_start(report);

  ProgressMeter meter(*job.plan, units);
  const auto compare = [&](const Record& record) {
    Finding finding{.unit = record.unit, .recounted = record.subtotal};
    const auto check = [&](const Entry& entry) {
      if (entry.subtotal != record.subtotal) finding.wrong.push_back(entry);
    };
    check(*ledger.find(record.unit));
    for (auto [other, end] = ledger.conflicts().equal_range(record.unit); other != end; ++other)
      check(other->second);

    report.checked.add(record);
    if (!finding.wrong.empty()) report.differing.push_back(record.unit);
    if (options.on_finding) options.on_finding(finding);
    meter.add(record.unit, counting.on_progress);
  };
  const std::vector<Unit> order = schedule(*job.plan, units, job.threads);
  run_units(*job.plan, job.threads, each_of(order), compare, counting.stop, Method::kRecount);

  std::ranges::sort(report.differing);
  if (report.checked.units_done == units.size()) report.outcome = Outcome::kDone;
  if (!report.differing.empty() || report.total.outcome() == Outcome::kFailed)
    report.outcome = Outcome::kFailed;
  return report;
}

}  // namespace nqueens
