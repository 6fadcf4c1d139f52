#include "nqueens/operations/status.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "nqueens/ledger/locked_file.hpp"
#include "nqueens/ledgers.hpp"
#include "nqueens/operations/audit.hpp"
#include "nqueens/operations/solvers.hpp"
#include "support/lines.hpp"

namespace nqueens {
namespace {

using ledger::Entry;
using ledger::RunLine;

// A pace is trusted from this share of all the work on, or from so many units of the size that most
// of the work is in. Nearly empty units say nothing of the rest.
constexpr double kTrustedShare = 0.05, kTrustedUnits = 3;

void look_at_file(LedgerStatus& status) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (status.file == "-" || !fs::is_regular_file(status.file, absent)) return;
  status.running = ledger::is_locked(status.file);
  const std::chrono::duration<double> idle =
      fs::file_time_type::clock::now() - fs::last_write_time(status.file, absent);
  if (!absent) status.idle_seconds = std::max(0.0, idle.count());
}

struct ShardSize {
  Unit units = 0;
  double cost = 0;
  bool has_units_left = false, has_ledger = false;
};

// The shards that `share` is one of, by index. All are measured in one pass, as there may be
// thousands.
using Shards = std::map<std::uint32_t, ShardSize>;

Shards measure_shards(const Share& share, const ledger::Ledger& records,
                      const std::vector<double>& costs) {
  const auto units = static_cast<Unit>(costs.size());
  const UnitRange range = share.range.value_or(UnitRange{0, units});
  Shards shards;
  for (Unit unit = range.first; unit <= range.last && unit < units; ++unit) {
    ShardSize& shard = shards[shard_of(unit, share.shard.count, units)];
    ++shard.units;
    shard.cost += costs[unit];
    shard.has_units_left |= !records.find(unit);
  }
  return shards;
}

}  // namespace

void Campaign::read(std::istream& in, const std::string& name, const std::stop_token& stop) {
  const std::size_t first_run = records_.runs().size();
  std::vector<Entry> entries;
  records_.read(in, name, stop, [&entries](const Entry& entry) { entries.push_back(entry); });
  if (readings_.empty()) {
    const Job job = job_to_read(records_.problem(), name);
    for (const Unit unit : all_units(*job.plan)) costs_.push_back(job.plan->cost(unit));
    last_in_.resize(costs_.size());
  }

  const RunLine last = records_.last_run();
  const auto number = [&last](std::string_view key) {
    return static_cast<Unit>(std::min<std::uint64_t>(last.number(key).value_or(0), kMaxUnits));
  };
  Reading& reading = readings_.emplace_back(
      Reading{.status = {.file = name,
                         .method = std::string(last.method()),
                         .share = last.share(),
                         .share_units = number("chosen")},
              .threads = 1.0 * std::max(1U, number("threads")) * std::max(1U, number("ranks")),
              .is_audit = std::ranges::count(kAuditMethodNames, last.method()) > 0});
  look_at_file(reading.status);
  survey(reading, first_run, entries);
}

// A count has done all that its share has records of, and an audit what its own runs have checked.
void Campaign::survey(Reading& reading, std::size_t first_run, const std::vector<Entry>& entries) {
  LedgerStatus& status = reading.status;
  const std::string_view method = reading.is_audit ? status.method : ledger::kCounting;
  const std::optional<std::uint64_t> seed = records_.last_run().number("seed");
  std::vector<bool> is_own;
  for (const ledger::Run& run : std::span(records_.runs()).subspan(first_run)) {
    is_own.push_back(run.line.method() == method && run.line.number("seed") == seed);
    status.units_done += reading.is_audit && is_own.back() && run.line.part();
  }
  const auto number = static_cast<std::uint32_t>(readings_.size());
  for (const Entry& entry : entries) {
    const bool own = is_own[entry.run - first_run];
    if (own)
      reading.pace = {reading.pace.seconds + entry.seconds, reading.pace.cost + costs_[entry.unit]};
    const bool is_of_share =
        reading.is_audit ? own : status.share.holds(entry.unit, records_.problem().units);
    if (!is_of_share || std::exchange(last_in_[entry.unit], number) == number) continue;
    ++status.units_done;
    reading.cost_done += costs_[entry.unit];
  }
  if (!reading.is_audit) return;
  if (!records_.last_run().number("chosen"))
    status.share_units = status.units_done;  // it filled a time
  status.units_done = std::min(status.units_done, status.share_units);
}

StatusReport Campaign::status() const {
  StatusReport report{judge_total(records_), evidence_in(records_)};
  double total_cost = 0, squares = 0, cost_left = 0;
  for (Unit unit = 0; unit < costs_.size(); ++unit) {
    total_cost += costs_[unit];
    squares += costs_[unit] * costs_[unit];
    if (!records_.find(unit)) cost_left += costs_[unit];
  }
  const double trusted = std::min(kTrustedShare * total_cost, kTrustedUnits * squares / total_cost);
  const Pace common{report.evidence.counted.core_seconds, total_cost - cost_left};
  report.core_seconds_left = common.seconds_for(cost_left, trusted);

  std::map<Share, Shards> layouts;  // by their first shard
  std::map<std::pair<std::string, std::uint32_t>, std::set<std::uint32_t>>
      audits;  // by method and K
  for (const Reading& reading : readings_) {
    LedgerStatus& status = report.ledgers.emplace_back(reading.status);
    std::optional<double> left;
    if (reading.is_audit) {
      audits[{status.method, status.share.shard.count}].insert(status.share.shard.index);
      const double units_left = status.share_units - status.units_done;
      left = reading.pace.seconds_for(
          units_left * total_cost / std::max(1.0, 1.0 * records_.problem().units), trusted);
    } else {
      const Share first{{0, status.share.shard.count}, status.share.range};
      if (!layouts.contains(first)) layouts[first] = measure_shards(first, records_, costs_);
      ShardSize& shard = layouts[first][status.share.shard.index];
      shard.has_ledger = true;
      status.share_units = shard.units;
      const double cost = status.units_done == shard.units ? 0 : shard.cost - reading.cost_done;
      left = (reading.pace.cost >= trusted ? reading.pace : common).seconds_for(cost, trusted);
    }
    if (left) status.seconds_left = *left / reading.threads;
  }
  for (const auto& [first, shards] : layouts)
    for (const auto& [index, shard] : shards)
      if (shard.has_units_left && !shard.has_ledger)
        report.without_ledger[std::string(ledger::kCounting)].push_back(
            {{index, first.shard.count}, first.range});
  for (const auto& [audit, present] : audits)
    for (Shard shard{0, audit.second}; shard.index < shard.count; ++shard.index)
      if (!present.contains(shard.index)) report.without_ledger[audit.first].push_back({shard});
  return report;
}

std::optional<Status> status(const std::vector<std::string>& ledgers,
                             const std::stop_token& stop) try {
  if (ledgers.empty()) support::refuse("there is no ledger to tell the status of");
  Campaign campaign;
  for (const std::string& path : ledgers) {
    poll(stop);
    std::ifstream file = support::open_to_read(path);
    campaign.read(file, path, stop);
  }
  const StatusReport report = campaign.status();
  const ledger::Problem& problem = campaign.records().problem();
  Status result = {.size = report.total.size,
                   .count = report.total.objection.empty() ? report.total.accepted() : std::nullopt,
                   .objection = report.total.objection,
                   .solver = problem.solver,
                   .plan = problem.plan_version,
                   .units_done = report.evidence.counted.units_done,
                   .units_total = problem.units,
                   .units_confirmed = report.evidence.confirmed.units_done,
                   .core_seconds = report.evidence.counted.core_seconds,
                   .core_seconds_left = report.core_seconds_left,
                   .ledgers = {}};
  for (std::size_t i = 0; const LedgerStatus& row : report.ledgers)
    result.ledgers.push_back({row.file, row.share.shard, row.units_done, row.share_units,
                              campaign.records().sources()[i++].damaged, row.running});
  return result;
} catch (const Stopped&) {
  return std::nullopt;
}

}  // namespace nqueens
