#include "nqueens/operations/status.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "nqueens/ledger/audit_files.hpp"
#include "nqueens/ledger/locked_file.hpp"
#include "nqueens/ledger/worker.hpp"
#include "nqueens/ledgers.hpp"
#include "nqueens/operations/audit.hpp"
#include "nqueens/operations/solvers.hpp"

namespace nqueens {
namespace {

using ledger::Entry;
using ledger::RunLine;

// A pace is trusted from this share of all the work on, or from so many units of the size that most
// of the work is in. Nearly empty units say nothing of the rest.
constexpr double kTrustedShare = 0.05, kTrustedUnits = 3;

// The time of a file comes from the server's clock, which may be this far from ours. That decides
// what is shown, and never who counts what.
constexpr double kClockSlack = 120;

std::optional<double> seconds_since_written(const std::filesystem::path& file) {
  std::error_code absent;
  const auto written = std::filesystem::last_write_time(file, absent);
  if (absent) return std::nullopt;
  const std::chrono::duration<double> idle = decltype(written)::clock::now() - written;
  return std::max(0.0, idle.count());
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

void Survey::look_at_file(Reading& reading) const {
  LedgerStatus& status = reading.status;
  if (std::error_code absent;
      status.file == "-" || !std::filesystem::is_regular_file(status.file, absent))
    return;
  status.idle_seconds = seconds_since_written(status.file);
  const std::optional<Claim> claim = ledger::claim_beside(status.file, records_.problem());
  if (!claim) {
    status.running = !status.is_worker && ledger::is_locked(status.file);
    return;
  }
  const auto since_beat = seconds_since_written(
      std::filesystem::path(status.file).replace_extension(ledger::kClaimExtension));
  if (!since_beat) return;
  status.idle_seconds = std::min(*since_beat, status.idle_seconds.value_or(*since_beat));
  status.running = *since_beat < claim->lease + kClockSlack;
  if (status.running && status.method == ledger::kCounting) reading.claimed_pace = claim->pace;
}

void Survey::read(ledger::Opened& file, const std::stop_token& stop, bool only_checks) {
  const std::string& name = file.name;
  const std::size_t first_run = records_.runs().size();
  std::vector<Entry> entries;
  records_.read(
      file, stop, [&entries](const Entry& entry) { entries.push_back(entry); }, only_checks);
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
                         .share_units = number("chosen"),
                         .host = std::string(last.value("host")),
                         .device = std::string(last.device()),
                         .is_worker = !last.value("worker").empty()},
              .threads = 1.0 * std::max(1U, number("threads")) * std::max(1U, number("ranks")),
              .is_audit = std::ranges::count(kAuditMethodNames, last.method()) > 0});
  look_at_file(reading);
  survey(reading, first_run, entries);
}

void Survey::read_audit_files(const std::stop_token& stop) {
  ledger::for_each_audit_file(records_, [&](std::istream& in, const std::string& name) {
    ledger::Opened file(in, name);
    read(file, stop, /*only_checks=*/true);
  });
  records_.settle();
}

// A count has done all that its share has records of, and an audit what its own runs have checked.
void Survey::survey(Reading& reading, std::size_t first_run, const std::vector<Entry>& entries) {
  LedgerStatus& status = reading.status;
  const std::string_view method =
      reading.is_audit || status.is_worker ? status.method : ledger::kCounting;
  const std::optional<std::uint64_t> seed = records_.last_run().number("seed");
  std::vector<bool> is_own;
  std::set<std::uint64_t> parts;
  for (const ledger::Run& run : std::span(records_.runs()).subspan(first_run)) {
    const RunLine& line = records_.line_of(run);
    is_own.push_back(line.method() == method && line.number("seed") == seed);
    if (const auto part = run.line.part(); part && is_own.back()) parts.insert(part->index);
  }
  if (reading.is_audit) status.units_done = static_cast<Unit>(parts.size());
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
  if (status.is_worker) status.share_units = status.units_done;
  if (!reading.is_audit) return;
  if (!records_.last_run().number("chosen"))
    status.share_units = status.units_done;  // it filled a time
  status.units_done = std::min(status.units_done, status.share_units);
}

StatusReport Survey::status() const {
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
  double running_pace = 0;
  bool has_workers = false;
  for (const Reading& reading : readings_) {
    LedgerStatus& status = report.ledgers.emplace_back(reading.status);
    const double pace = reading.claimed_pace > 0 || reading.pace.seconds <= 0
                            ? reading.claimed_pace
                            : reading.threads * reading.pace.cost / reading.pace.seconds;
    if (pace > 0) status.share_per_hour = 3600 * pace / total_cost;
    running_pace += reading.claimed_pace;
    has_workers |= status.is_worker && !reading.is_audit;
    if (status.is_worker) continue;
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
  if (cost_left == 0 || (running_pace > 0 && report.core_seconds_left))
    report.seconds_left = cost_left == 0 ? 0 : cost_left / running_pace;
  if (has_workers) layouts.clear();  // they take what the shards have left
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

BoardStatus status_of_board(const std::vector<std::string>& paths, const std::stop_token& stop,
                            const ledger::Opener& open) {
  if (paths.empty()) support::refuse("there is no ledger to tell the status of");
  BoardStatus board;
  ledger::for_each_ledger(paths, stop, open, [&](ledger::Opened& file, bool is_check) {
    ledger::plan_for(board.surveys, file.problem, std::mem_fn(&Survey::records))
        .read(file, stop, is_check);
  });
  std::ranges::sort(board.surveys, ledger::comes_before, &Survey::records);
  std::vector<const ledger::Ledger*> plans;
  for (Survey& survey : board.surveys) {
    survey.read_audit_files(stop);
    plans.push_back(&survey.records());
  }
  for (const Survey& survey : board.surveys)
    board.reports.emplace_back(survey.status()).total = judge_total(survey.records(), plans);
  board.plans_agree = plans_agree(plans);
  return board;
}

std::optional<Status> status(const std::vector<std::string>& ledgers,
                             const std::stop_token& stop) try {
  const BoardStatus board = status_of_board(ledgers, stop);
  const auto count_in = [](const Total& total) {
    return total.objection.empty() ? total.accepted() : std::nullopt;
  };
  const StatusReport& report = board.reports.front();
  const ledger::Problem& problem = board.surveys.front().records().problem();
  Status result = {.size = report.total.size,
                   .count = count_in(report.total),
                   .objection = report.total.objection,
                   .solver = problem.solver,
                   .plan = problem.plan_version,
                   .units_done = report.evidence.counted.units_done,
                   .units_total = problem.units,
                   .units_confirmed = report.evidence.confirmed.units_done,
                   .core_seconds = report.evidence.counted.core_seconds,
                   .core_seconds_left = report.core_seconds_left,
                   .ledgers = {},
                   .plans_agree = board.plans_agree,
                   .seconds_left = report.seconds_left};
  for (std::size_t plan = 0; plan < board.reports.size(); ++plan) {
    const ledger::Ledger& records = board.surveys[plan].records();
    result.plans.push_back({records.problem().solver, records.problem().plan_version,
                            records.tally().units_done, records.problem().units,
                            count_in(board.reports[plan].total)});
    for (std::size_t i = 0; const LedgerStatus& row : board.reports[plan].ledgers)
      result.ledgers.push_back({row.file, row.share.shard, row.units_done, row.share_units,
                                records.sources()[i++].damaged, row.running, row.host, row.device});
  }
  return result;
} catch (const Stopped&) {
  return std::nullopt;
}

}  // namespace nqueens
