// Reads the ledgers of a board, and works out for each plan the time left and the evidence.
#include "nqueens/operations/status.hpp"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>
#include <utility>

#include "nqueens/ledger/worker.hpp"
#include "nqueens/operations/solvers.hpp"

namespace nqueens {
namespace {

using ledger::Entry;
using ledger::Ledger;
using ledger::RunLine;

// A pace is trusted from this share of all the work on, or from so many units of the size that most
// of the work is in. Nearly empty units say nothing of the rest.
constexpr double kTrustedShare = 0.05, kTrustedUnits = 3;

// The time of a file comes from the server's clock, which may be this far from ours. That decides
// what is shown, and never who counts what.
constexpr double kClockSlack = 120;

// Each way to cut a count into K shards may lack nearly K of them, so only so many are looked into.
constexpr std::size_t kCutsNamed = 8;

std::optional<double> seconds_since_written(const std::filesystem::path& file) {
  std::error_code absent;
  const auto written = std::filesystem::last_write_time(file, absent);
  if (absent) return std::nullopt;
  const std::chrono::duration<double> idle = decltype(written)::clock::now() - written;
  return std::max(0.0, idle.count());
}

// One record of each unit is the count's, and the others confirm it, unless there is a conflict.
void weigh_units(const Ledger& ledger, PlanStatus& evidence) {
  std::vector<std::string_view> methods;  // by run
  for (const ledger::Run& run : ledger.runs()) methods.push_back(ledger.line_of(run).method());
  const auto method_of = [&methods](const Entry& entry) { return methods[entry.run]; };

  for (Unit unit = 0; unit < ledger.problem().units; ++unit) {
    std::vector<Entry> records = ledger.records_of(unit);
    if (records.empty()) continue;
    if (ledger.conflicts().contains(unit)) records = {*ledger.find(unit)};
    auto first = std::ranges::find(records, ledger::kCounting, method_of);
    if (first == records.end()) first = records.begin();
    const Count subtotal = first->subtotal;
    ++evidence.units_done;
    ledger.add_time(*first, evidence);
    records.erase(first);
    if (records.empty()) continue;

    ++evidence.units_confirmed;
    evidence.confirmed_count += subtotal;
    std::set<std::string_view> seen;
    for (const Entry& entry : records) {
      Confirmation& by_method = evidence.confirmed_by[std::string(method_of(entry))];
      ledger.add_time(entry, by_method);
      if (!seen.insert(method_of(entry)).second) continue;
      ++by_method.items;
      by_method.count += subtotal;
    }
  }
}

// A run is named only if it left some work.
void name_runs(const Ledger& ledger, PlanStatus& evidence) {
  std::map<std::uint32_t, double> seconds_by_run;
  for (const Entry& entry : ledger.entries()) seconds_by_run[entry.run] += entry.seconds;

  std::set<std::string> runs, hosts, starts;
  const auto name = [&](const RunLine& line, double seconds) {
    const auto value = [&line](std::string_view key) { return std::string(line.value(key)); };
    DeviceTime& build = evidence.builds[{value("version"), value("commit"), value("compiler")}];
    (line.is_on_gpu() ? build.gpu_seconds : build.core_seconds) += seconds;
    (line.is_on_gpu() ? evidence.gpus[value("gpu")]
                      : evidence.processors[{value("cpu"), value("isa")}]) += seconds;
    if (!line.is_known()) return;
    runs.insert(value("id").empty() ? line.text() : value("id"));
    hosts.insert(value("host"));
    starts.insert(value("started"));
  };
  for (const auto& [run, seconds] : seconds_by_run)
    name(ledger.line_of(ledger.runs()[run]), seconds);
  for (const auto& [part, run] : ledger.parts()) name(run.line, part.seconds);

  evidence.runs = runs.size();
  evidence.hosts = hosts.size();
  starts.erase("");
  if (starts.empty()) return;
  evidence.first_start = *starts.begin();
  evidence.last_start = *starts.rbegin();
}

void name_retired_gpus(const Ledger& ledger, PlanStatus& evidence) {
  const auto name = [](const RunLine& line) {
    return fmt::format("{}:{}", line.value("host"), line.device());
  };
  for (const ledger::Run& run : ledger.runs())
    if (run.line.tells_of_retirement()) evidence.retired_gpus[name(run.line)] = 0;
  if (evidence.retired_gpus.empty()) return;
  for (const Entry& entry : ledger.entries())
    if (const auto gpu = evidence.retired_gpus.find(name(ledger.line_of(entry)));
        gpu != evidence.retired_gpus.end() && ledger.records_of(entry.unit).size() == 1)
      ++gpu->second;
}

// The units and the cost of shares, each in about as many steps as it has units, since thousands of
// ledgers may each have another. A shard is an arc of a circle of blocks: see shard_of().
class ShareSizes {
 public:
  struct Size {
    Unit units = 0;
    double cost = 0;
  };

  explicit ShareSizes(std::span<const double> costs) : costs_(costs) {}

  Size of(const Share& share) {
    const auto [found, is_new] = sizes_.try_emplace(share);
    if (is_new) found->second = measure(share);
    return found->second;
  }

 private:
  Size measure(const Share& share) {
    const auto units = static_cast<Unit>(costs_.size());
    Size size;
    const auto add = [&](UnitRange range) {
      for (Unit unit = range.first; unit <= range.last && unit < units; ++unit)
        if (share.holds(unit, units)) size = {size.units + 1, size.cost + costs_[unit]};
    };
    if (share.range && share.range->last - share.range->first < units / share.shard.count) {
      add(*share.range);
      return size;
    }
    const Unit length = shard_block(share.shard.count, units);
    std::vector<Unit>& blocks = blocks_[length];
    if (blocks.empty()) {
      blocks.resize((units + length - 1) / length);
      std::iota(blocks.begin(), blocks.end(), 0);
      std::ranges::sort(blocks, {}, angle_of_block);
    }
    const auto shard = [&](Unit block) {
      return shard_of(block * length, share.shard.count, units);
    };
    for (const Unit block : std::ranges::equal_range(blocks, share.shard.index, {}, shard))
      add({block * length, block * length + length - 1});
    return size;
  }

  std::span<const double> costs_;
  std::map<Share, Size> sizes_;
  std::map<Unit, std::vector<Unit>> blocks_;  // by their length, each list around the circle
};

// By method, the shards that lack a ledger. Of a count, only those with units left.
std::map<std::string, std::vector<Share>> missing_shards(const std::vector<LedgerStatus>& rows,
                                                         const Ledger& records) {
  const auto is_audit = [](const LedgerStatus& row) { return ledger::is_audit_method(row.method); };
  // Workers take what the shards have left.
  const bool has_workers =
      std::ranges::any_of(rows, [&](const auto& row) { return row.is_worker && !is_audit(row); });
  using Cut = std::pair<std::string, Share>;  // a method, and the first of its shards
  std::map<Cut, std::set<std::uint32_t>> present;
  for (const LedgerStatus& row : rows)
    if (row.shard.count > 1 && (is_audit(row) || !has_workers))
      present[{is_audit(row) ? row.method : std::string(ledger::kCounting),
               {{0, row.shard.count}, row.range}}]
          .insert(row.shard.index);
  std::multimap<std::size_t, Cut, std::greater<>> by_ledgers;
  for (const auto& [cut, shards] : present) by_ledgers.emplace(shards.size(), cut);
  for (std::size_t rank = 0; const auto& [ledgers, cut] : by_ledgers)
    if (rank++ >= kCutsNamed) present.erase(cut);

  std::map<std::string, std::vector<Share>> missing;
  const Unit units = records.problem().units;
  for (const auto& [cut, shards] : present) {
    auto [method, share] = cut;
    std::vector<bool> has_work(share.shard.count, method != ledger::kCounting);
    const auto [first, last] = share.range.value_or(UnitRange{0, units});
    for (Unit unit = first; unit <= last && unit < units; ++unit)
      if (!records.find(unit)) has_work[shard_of(unit, share.shard.count, units)] = true;
    for (Shard& shard = share.shard; shard.index < shard.count; ++shard.index)
      if (has_work[shard.index] && !shards.contains(shard.index)) missing[method].push_back(share);
  }
  return missing;
}

// The time of cores, or of GPUs, and the cost that it paid for.
struct Pace {
  double seconds = 0, cost = 0;

  void add(double more_seconds, double more_cost) { seconds += more_seconds, cost += more_cost; }
  double rate() const { return seconds > 0 ? cost / seconds : 0; }

  std::optional<double> seconds_for(double more_cost, double trusted_cost) const {
    if (more_cost <= 0) return 0;
    return cost >= trusted_cost ? std::optional(seconds * more_cost / cost) : std::nullopt;
  }
};

struct Reading {
  LedgerStatus status;
  double cost_done = 0;  // of its share
  Pace pace = {};        // of the CPU, by its own method
  double threads = 1;
  std::map<std::string, Pace> gpus = {};  // by host and device
  double claimed_pace = 0;                // of a worker that is counting

  Share share() const { return {status.shard, status.range}; }
  bool is_audit() const { return ledger::is_audit_method(status.method); }
};

// Reads the ledgers of one plan. It projects a time left from the pace of their records, and only
// from enough of them.
class PlanReader {
 public:
  const Ledger& records() const { return records_; }

  void read(ledger::Opened& file, const std::stop_token& stop, bool only_checks) {
    const std::size_t first_run = records_.runs().size();
    std::vector<Entry> entries;
    records_.read(
        file, stop, [&entries](const Entry& entry) { entries.push_back(entry); }, only_checks);
    if (readings_.empty()) {
      const Job job = job_to_read(records_.problem(), file.name);
      costs_.resize(job.plan->units());
      last_in_.resize(costs_.size());
      for (Unit unit = 0; unit < costs_.size(); ++unit) {
        poll(stop);
        costs_[unit] = job.plan->cost(unit);
      }
    }

    const RunLine last = records_.last_run();
    const auto number = [&last](std::string_view key) {
      return static_cast<Unit>(std::min<std::uint64_t>(last.number(key).value_or(0), kMaxUnits));
    };
    Reading& reading = readings_.emplace_back(Reading{
        .status = {.file = file.name,
                   .shard = last.share().shard,
                   .share_units = number("chosen"),
                   .damaged_lines = records_.sources().back().damaged,
                   .host = std::string(last.value("host")),
                   .device = std::string(last.value("devices").empty() ? last.device()
                                                                       : last.value("devices")),
                   .method = std::string(last.method()),
                   .solver = file.problem.solver,
                   .plan = file.problem.plan_version,
                   .range = last.share().range,
                   .is_worker = !last.value("worker").empty()},
        .threads = 1.0 * std::max(1U, number("threads")) * std::max(1U, number("ranks"))});
    look_for_life(reading);
    measure_work(reading, first_run, entries);
  }

  // After all other ledgers.
  void read_audit_files(const std::stop_token& stop) {
    ledger::for_each_audit_file(records_, [&](std::istream& in, const std::string& name) {
      ledger::Opened file(in, name);
      read(file, stop, /*only_checks=*/true);
    });
    records_.settle();
  }

  void add_to(Status& board, const Total& total) const;

 private:
  void look_for_life(Reading& reading) const;
  void measure_work(Reading& reading, std::size_t first_run, const std::vector<Entry>& entries);

  Ledger records_;
  std::vector<double> costs_;           // by unit
  std::vector<std::uint32_t> last_in_;  // by unit: 1 + the last reading that has it
  std::vector<Reading> readings_;
};

void PlanReader::look_for_life(Reading& reading) const {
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

// A count has done all that its share has records of, and an audit what its own runs have checked.
void PlanReader::measure_work(Reading& reading, std::size_t first_run,
                              const std::vector<Entry>& entries) {
  LedgerStatus& status = reading.status;
  const std::string_view method =
      reading.is_audit() || status.is_worker ? status.method : ledger::kCounting;
  const std::optional<std::uint64_t> seed = records_.last_run().number("seed");
  std::vector<bool> is_own;
  std::set<std::uint64_t> parts;
  for (const ledger::Run& run : std::span(records_.runs()).subspan(first_run)) {
    const RunLine& line = records_.line_of(run);
    is_own.push_back(line.method() == method && line.number("seed") == seed);
    if (const auto part = run.line.part(); part && is_own.back()) parts.insert(part->index);
  }
  if (reading.is_audit()) status.units_done = static_cast<Unit>(parts.size());
  const auto number = static_cast<std::uint32_t>(readings_.size());
  for (const Entry& entry : entries) {
    const bool own = is_own[entry.run - first_run];
    if (const RunLine& line = records_.line_of(entry); own)
      (line.is_on_gpu() ? reading.gpus[fmt::format("{}:{}", line.value("host"), line.device())]
                        : reading.pace)
          .add(entry.seconds, costs_[entry.unit]);
    const bool is_of_share =
        reading.is_audit() ? own : reading.share().holds(entry.unit, records_.problem().units);
    if (!is_of_share || std::exchange(last_in_[entry.unit], number) == number) continue;
    ++status.units_done;
    reading.cost_done += costs_[entry.unit];
  }
  if (status.is_worker) status.share_units = status.units_done;
  if (!reading.is_audit()) return;
  if (!records_.last_run().number("chosen"))
    status.share_units = status.units_done;  // it filled a time
  status.units_done = std::min(status.units_done, status.share_units);
}

void PlanReader::add_to(Status& board, const Total& total) const {
  PlanStatus& plan = board.plans.emplace_back(evidence_in(records_));
  static_cast<Total&>(plan) = total;
  double total_cost = 0, squares = 0, cost_left = 0;
  Pace common{plan.core_seconds}, on_gpus{plan.gpu_seconds};
  for (Unit unit = 0; unit < costs_.size(); ++unit) {
    total_cost += costs_[unit];
    squares += costs_[unit] * costs_[unit];
    if (const Entry* entry = records_.find(unit))
      (records_.line_of(*entry).is_on_gpu() ? on_gpus : common).cost += costs_[unit];
    else
      cost_left += costs_[unit];
  }
  const double trusted = std::min(kTrustedShare * total_cost, kTrustedUnits * squares / total_cost);
  plan.core_seconds_left = common.seconds_for(cost_left, trusted);
  if (on_gpus.cost > 0) plan.gpu_seconds_left = on_gpus.seconds_for(cost_left, trusted);

  ShareSizes sizes(costs_);
  std::vector<LedgerStatus> rows;
  double running_pace = 0;
  for (const Reading& reading : readings_) {
    LedgerStatus& row = rows.emplace_back(reading.status);
    Pace all_devices{.cost = reading.pace.cost};
    double pace = reading.threads * reading.pace.rate();
    for (const auto& [name, gpu] : reading.gpus) pace += gpu.rate(), all_devices.cost += gpu.cost;
    if (pace > 0) all_devices.seconds = all_devices.cost / pace;
    if (reading.claimed_pace > 0) pace = reading.claimed_pace;
    if (pace > 0) row.share_per_hour = 3600 * pace / total_cost;
    running_pace += reading.claimed_pace;
    if (row.is_worker) continue;
    double own_cost_left = 0;
    if (reading.is_audit()) {
      const double mean_cost = total_cost / std::max(1U, records_.problem().units);
      own_cost_left = static_cast<double>(row.share_units - row.units_done) * mean_cost;
    } else {
      const auto [units, cost] = sizes.of(reading.share());
      row.share_units = units;
      own_cost_left = row.units_done == units ? 0 : cost - reading.cost_done;
    }
    // A count that has only begun goes by the cores of the others.
    const bool is_new = all_devices.cost < trusted && !reading.is_audit() && reading.gpus.empty();
    row.seconds_left = (is_new ? Pace{common.seconds / reading.threads, common.cost} : all_devices)
                           .seconds_for(own_cost_left, trusted);
  }
  if (cost_left == 0 || (running_pace > 0 && (plan.core_seconds_left || plan.gpu_seconds_left)))
    plan.seconds_left = cost_left == 0 ? 0 : cost_left / running_pace;
  plan.missing_shards = missing_shards(rows, records_);
  board.ledgers.insert(board.ledgers.end(), rows.begin(), rows.end());
}

}  // namespace

PlanStatus evidence_in(const Ledger& ledger) {
  PlanStatus evidence;
  evidence.solver = ledger.problem().solver;
  evidence.plan = ledger.problem().plan_version;
  evidence.units_total = ledger.problem().units;
  evidence.conflicts = ledger.conflicts().size();
  weigh_units(ledger, evidence);
  for (const auto& [part, run] : ledger.parts())
    if (!part.differs() && !ledger.is_empty(part)) {
      ++evidence.parts.items;
      evidence.parts.count += part.sums.plain;
      evidence.parts.core_seconds += part.seconds;
    }
  std::set<Unit> overruled;
  for (const auto& [unit, entry] : ledger.overruled()) overruled.insert(unit);
  evidence.units_overruled = overruled.size();
  name_runs(ledger, evidence);
  name_retired_gpus(ledger, evidence);
  return evidence;
}

Status status_of(const std::vector<std::string>& paths, const std::stop_token& stop,
                 const ledger::Opener& open, const std::function<void(const Ledger&)>& on_plan) {
  if (paths.empty()) support::refuse("there is no ledger to tell the status of");
  std::deque<PlanReader> readers;
  ledger::for_each_ledger(paths, stop, open, [&](ledger::Opened& file, bool is_check) {
    ledger::plan_for(readers, file.problem, std::mem_fn(&PlanReader::records))
        .read(file, stop, is_check);
  });
  std::ranges::sort(readers, ledger::comes_before, &PlanReader::records);
  std::vector<const Ledger*> plans;
  for (PlanReader& reader : readers) {
    reader.read_audit_files(stop);
    plans.push_back(&reader.records());
    if (on_plan) on_plan(reader.records());
  }
  Status result;
  for (const PlanReader& reader : readers)
    reader.add_to(result, judge_total(reader.records(), plans));
  static_cast<PlanStatus&>(result) = result.plans.front();
  result.board = plans.front()->problem().board;
  result.plans_agree = plans_agree(plans);
  return result;
}

std::optional<Status> status(const std::vector<std::string>& ledgers,
                             const std::stop_token& stop) try {
  return status_of(ledgers, stop);
} catch (const Stopped&) {
  return std::nullopt;
}

}  // namespace nqueens
