#include "nqueens/ledger/audit.hpp"

#include <algorithm>
#include <random>

#include "nqueens/run/schedule.hpp"

namespace nqueens::ledger {
namespace {

constexpr int kSmallestTrial = 10;
constexpr double kTrialSeconds = 0.01;

// The time of recount over that of count, on the largest open board where a trial stays short.
double slowdown(const Job& job, const std::stop_token& stop) {
  double ratio = 1;
  const int largest = std::min(job.board.size(), 32);
  for (int size = std::min(largest, kSmallestTrial); size <= largest; ++size) {
    const auto plan = job.solver->make_plan(Board(size), job.isa);
    double fast = 0, plain = 0;
    int trials = 0;
    const auto time = [&](Method method, Unit unit) {
      double seconds = 0;
      const auto keep = [&seconds](const Record& record) { seconds = record.seconds; };
      run_units(*plan, 1, each_of({&unit, 1}), keep, stop, method);
      return seconds;
    };
    for (const Unit unit : schedule(*plan, all_units(*plan), 0)) {
      if (trials++ == 0) time(&Plan::count, unit);  // it may build tables on first use
      fast += time(&Plan::count, unit);
      plain += time(&Plan::recount, unit);
      if (plain > kTrialSeconds || stop.stop_requested()) break;
    }
    if (fast > 0 && plain > 0) ratio = plain / fast;
    if (stop.stop_requested() || plain > kTrialSeconds * trials) break;
  }
  return ratio;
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

double expected_audit_seconds(const Ledger& ledger, const Job& job, const std::vector<Unit>& units,
                              const std::stop_token& stop) {
  double sum = 0, longest = 0;
  for (const Unit unit : units) {
    const double seconds = ledger.find(unit)->seconds;
    sum += seconds;
    longest = std::max(longest, seconds);
  }
  return slowdown(job, stop) * std::max(sum / job.threads, longest);
}

AuditResult audit(const Ledger& ledger, const Job& job, const std::vector<Unit>& units,
                  const CountOptions& options,
                  const std::function<void(const Finding&)>& on_finding) {
  AuditResult result;
  Gauge gauge(*job.plan, units);
  const auto compare = [&](const Record& record) {
    Finding finding{.unit = record.unit, .recounted = record.subtotal};
    const auto check = [&](const Entry& entry) {
      if (entry.unit == record.unit && entry.subtotal != record.subtotal)
        finding.wrong.push_back(entry);
    };
    check(*ledger.find(record.unit));
    for (const Conflict& conflict : ledger.conflicts()) check(conflict.second);

    result.checked.add(record);
    if (!finding.wrong.empty()) result.differing.push_back(record.unit);
    on_finding(finding);
    gauge.add(record.unit);
    if (options.on_progress) options.on_progress(gauge.progress());
  };
  const std::vector<Unit> order = schedule(*job.plan, units, job.threads);
  run_units(*job.plan, job.threads, each_of(order), compare, options.stop, &Plan::recount);
  std::ranges::sort(result.differing);
  return result;
}

}  // namespace nqueens::ledger
