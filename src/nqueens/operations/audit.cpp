#include "nqueens/operations/audit.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <random>

#include "nqueens/ledger/audit_files.hpp"
#include "nqueens/ledger/writer.hpp"
#include "nqueens/operations/evidence.hpp"
#include "nqueens/operations/solvers.hpp"
#include "nqueens/run/lottery.hpp"
#include "nqueens/run/progress_meter.hpp"
#include "nqueens/run/schedule.hpp"

namespace nqueens {
namespace {

using ledger::Entry;
using ledger::Ledger;
using ledger::PartRecord;
using support::refuse;

// A part without a solution shows little, so it is drawn anew, up to so many times.
constexpr int kDrawsPerPart = 16;

void check_options(const Ledger& ledger, const AuditOptions& options) {
  const std::string& path = ledger.sources().front().name;
  const std::string name = support::quote(path);
  const Unit planned = ledger.problem().units;
  check_shard(options.shard, options.ledger.has_value());
  if (std::error_code absent;
      options.ledger && std::filesystem::equivalent(*options.ledger, path, absent))
    refuse("an audit keeps its results apart from {}; name another file", name);
  if (!options.units.empty() && *options.units.rbegin() >= planned)
    refuse("there is no unit {}: the plan of {} has {} units, numbered from 0",
           *options.units.rbegin(), name, planned);
  if (options.method == AuditMethod::kParts) return;
  for (const Unit unit : options.units)
    if (!ledger.find(unit))
      refuse<NotRecorded>("{} has no record of unit {} yet; 'count' computes it", name, unit);
  if (ledger.entries().empty() && planned > 0)
    refuse<NotRecorded>("{} has no records yet, so there is nothing to audit", name);
}

class Audit {
 public:
  Audit(const Ledger& ledger, const Job& job, const AuditOptions& options, AuditReport& report)
      : ledger_(ledger), job_(job), options_(options), report_(report) {
    if (options.ledger) writer_.emplace(*options.ledger, options.on_warning, stop_);
    if (kept().has_problem()) kept().require(ledger.problem());
    for (const ledger::Run& run : kept().runs())
      if (writer_ && run.line.is_known() && run.line.method() == ledger::kCounting)
        refuse<support::BadFile>(
            "{} is the ledger of a count, and an audit needs its own; name another file",
            support::quote(*options.ledger));
    if (options.units.empty() || options.method == AuditMethod::kParts) report.seed = choose_seed();
  }

  void recount_units() {
    const bool is_plain = options_.method == AuditMethod::kPlain;
    std::vector<Unit> missing = chosen_units();
    report_.chosen = missing.size();
    std::map<Unit, double> costs;
    for (const Unit unit : missing) {
      poll(stop_);
      costs[unit] = is_plain ? plan_.recount_cost(unit) : plan_.cost(unit);
    }
    ProgressMeter meter([&costs](Unit unit) { return costs[unit]; }, missing);
    std::erase_if(missing, [&](Unit unit) {
      const std::optional<Entry> entry = kept_recount(unit);
      if (entry) {
        report_.checked.add(entry->record());
        meter.finish(unit);
        earlier_run_ = kept().line_of(*entry);
      }
      return entry.has_value();
    });
    meter.report_to(options_.counting.on_progress);

    const auto take = [&](const Record& record, ledger::Origin origin) {
      if (origin.is_first) report_.checked.add(record);
      compare(record, method_, /*is_news=*/origin.is_own);
      if (origin.is_first) meter.finish(record.unit);
    };
    const auto round = [&](const ledger::Desk& desk, const std::stop_token& stop) {
      run_units(plan_, job_.threads, desk.next, desk.keep_record, stop, desk.advance,
                is_plain ? Method::kRecount : Method::kCount);
    };
    work(meter.progress().fraction, schedule(plan_, missing, job_.threads),
         [&costs](Unit unit) { return costs[unit]; }, round,
         {.on_record = take, .on_advance = meter.advance_sink()});
  }

  void check_parts() {
    if (plan_.units() == 0) return work(1, {}, {}, {}, {});
    const auto sample = static_cast<Unit>(std::min<std::uint64_t>(options_.sample, kMaxUnits));
    std::vector<Unit> missing = units_of({options_.shard}, sample);
    report_.chosen = missing.size();
    std::set<std::uint64_t> done;
    for (const auto& [part, run] : kept().parts())
      if (part.seed == report_.seed && std::ranges::binary_search(missing, part.index) &&
          (options_.units.empty() || options_.units.contains(part.unit)) &&
          done.insert(part.index).second) {
        credit(part);
        earlier_run_ = run.line;
      }
    std::erase_if(missing, [&done](Unit index) { return done.contains(index); });

    const Lottery lottery(plan_, stop_);
    const auto take = [&](const PartRecord& part, ledger::Origin origin) {
      if (origin.is_first) credit(part);
      if (origin.is_own || part.differs()) compare(part);
      if (const auto& tell = options_.counting.on_progress)
        tell({share_checked(), report_.items_done(), report_.chosen});
    };
    const auto round = [&](const ledger::Desk& desk, const std::stop_token& stop) {
      std::mutex mutex;
      const auto check_some = [&](const std::stop_token& token) {
        for (std::unique_lock lock(mutex); const auto index = desk.next();) {
          lock.unlock();
          poll(token);
          const PartRecord part = check_part(lottery, *index, token);
          lock.lock();
          desk.keep_part(part);
        }
      };
      run_on_each_thread(job_.threads, check_some, stop);
    };
    work(share_checked(), missing, [](Unit) { return 1.0; }, round, {.on_part = take});
  }

 private:
  const Ledger& kept() const {
    return options_.campaign ? ledger_ : writer_ ? writer_->ledger() : nothing_;
  }

  double share_checked() const {
    return static_cast<double>(report_.items_done()) /
           std::max(1.0, static_cast<double>(report_.chosen));
  }

  void credit(const PartRecord& part) {
    if (is_empty(part, ledger_))
      ++report_.empty_parts;
    else
      report_.checked.add({part.sums.plain, part.unit, part.seconds});
  }

  std::uint64_t choose_seed() const {
    if (options_.seed) return *options_.seed;
    if (options_.campaign) return 0;
    std::optional<std::uint64_t> latest;
    for (const auto& run : kept().runs())
      if (const auto seed = run.line.number("seed"); seed && run.line.method() == method_)
        latest = seed;
    if (latest) return *latest;
    return options_.shard.count > 1 ? 0 : std::random_device()();
  }

  // Shards are dealt by place in the sample, so that they come out even however small it is.
  std::vector<Unit> chosen_units() const {
    const std::vector<Unit> all =
        report_.seed ? sample_units(ledger_, options_.sample, *report_.seed) : named_units_;
    std::vector<Unit> share = units_of({options_.shard}, static_cast<Unit>(all.size()));
    for (Unit& place : share) place = all[place];
    return share;
  }

  // A recount that is itself the audited record says nothing of it. In a campaign a disputed unit
  // is always checked anew, since the earlier audit may be the one that erred.
  std::optional<Entry> kept_recount(Unit unit) const {
    if (options_.campaign && ledger_.conflicts().contains(unit)) return std::nullopt;
    const bool stands_alone = ledger_.records_of(unit).size() == 1;
    for (const Entry& entry : kept().records_of(unit)) {
      const bool is_audited = stands_alone && ledger_.has_copy_of(entry, kept());
      if (kept().line_of(entry).method() == method_ && !is_audited) return entry;
    }
    return std::nullopt;
  }

  PartRecord check_part(const Lottery& lottery, Unit index, const std::stop_token& stop) const {
    const std::uint64_t seed = *report_.seed;
    std::seed_seq seeds{seed, seed >> 32, std::uint64_t{index}};
    std::mt19937_64 random(seeds);
    const support::Stopwatch clock;
    PartRecord part{.seed = seed, .index = index, .sums = {}};
    for (int draw = 0; draw < kDrawsPerPart && part.sums.plain == 0 && !part.differs(); ++draw) {
      part.unit =
          named_units_.empty() ? lottery.pick(random) : named_units_[index % named_units_.size()];
      part.sums = plan_.spot_check(part.unit, random(), stop);
    }
    part.seconds = clock.seconds();
    return part;
  }

  void compare(const Record& record, std::string_view method, bool is_news) {
    Finding finding{record.unit, record.subtotal, method, ledger_.records_of(record.unit)};
    std::erase_if(finding.wrong, [&](const Entry& own) { return own.subtotal == record.subtotal; });
    if (!finding.wrong.empty()) report_.differing.insert(record.unit);
    if (options_.on_finding && (is_news || !finding.wrong.empty())) options_.on_finding(finding);
  }

  void compare(const PartRecord& part) {
    if (part.differs()) report_.differing.insert(part.unit);
    if (options_.on_part) options_.on_part(part);
  }

  // What an earlier audit found still counts, whatever its sample and method were.
  void recall_faults() {
    const auto recall = [this](const Entry& entry) {
      const ledger::RunLine& line = kept().line_of(entry);
      if (!options_.campaign || (ledger_.conflicts().contains(entry.unit) && line.is_of_audit()))
        compare(entry.record(), line.method(), /*is_news=*/false);
    };
    for (const Entry& entry : kept().entries()) recall(entry);
    for (const auto& [unit, entry] : kept().conflicts()) recall(entry);
    for (const auto& [part, run] : kept().parts())
      if (part.differs()) compare(part);
  }

  // Audits share items only if an item means the same to them.
  std::string kind() const {
    if (options_.method != AuditMethod::kParts) return std::string(method_);
    std::uint64_t draw = *report_.seed;
    for (const Unit unit : named_units_) draw = draw * 0x9e3779b97f4a7c15 + unit + 1;
    return fmt::format("{}-{:x}", method_, draw);
  }

  void work(double share_done, const std::vector<Unit>& items, const ProgressMeter::Cost& cost,
            const ledger::Round& round, ledger::Listeners listeners) {
    if (options_.on_start) options_.on_start(report_, share_done);
    recall_faults();
    if (items.empty() && earlier_run_) credit_to(*earlier_run_, report_.setting);
    auto line = ledger::RunLine::start(method_, job_, {options_.shard});
    if (report_.seed) line.add("seed", *report_.seed);
    if (!options_.is_open_ended) line.add("chosen", report_.chosen);

    if (options_.campaign) {
      if (items.empty()) return;
      std::vector<double> costs(std::ranges::max(items) + 1);
      for (const Unit item : items) costs[item] = cost(item);
      listeners.on_warning = options_.on_warning;
      return ledger::work_in_campaign(
          *options_.campaign,
          {ledger_.problem(), kind(), line, std::move(costs), plan_.batch(), job_.threads}, round,
          listeners, stop_);
    }
    const auto keep_for = [this](const auto& listener) {
      return [this, &listener](const auto& result) {
        if (writer_) writer_->add(result);
        listener(result, {});
      };
    };
    const ledger::Desk desk{each_of(items), keep_for(listeners.on_record),
                            keep_for(listeners.on_part), listeners.on_advance};
    const ledger::Writer::Task task = [&](const std::stop_token& stop) { round(desk, stop); };
    if (writer_)
      writer_->run(ledger_.problem(), line, items.empty() ? nullptr : task, stop_);
    else if (!items.empty())
      task(stop_);
  }

  const Ledger& ledger_;
  const Job& job_;
  const AuditOptions& options_;
  AuditReport& report_;
  const Plan& plan_ = *job_.plan;
  const std::stop_token& stop_ = options_.counting.stop;
  const std::string_view method_ = name_of(options_.method);
  const std::vector<Unit> named_units_{options_.units.begin(), options_.units.end()};
  const Ledger nothing_;
  std::optional<ledger::Writer> writer_;
  std::optional<ledger::RunLine> earlier_run_;  // that did some of these items
};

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

Ledger read_to_audit(const std::string& path, AuditOptions& options, const ledger::Opener& open) {
  if (!options.ledger && ledger::is_folder(path) && access(path.c_str(), W_OK) == 0)
    options.campaign = std::make_shared<ledger::Follower>(path);
  std::deque<Ledger> plans = ledger::read_plans({path}, options.counting.stop, open);
  Ledger& ledger = ledger::choose_plan(plans, options.counting.plan);
  ledger::read_audit_files(ledger, options.counting.stop);
  if (!options.ledger && !options.campaign) options.ledger = ledger::new_audit_file(ledger);
  return std::move(ledger);
}

AuditReport audit(const Ledger& ledger, const AuditOptions& options) {
  const Job job = job_for(ledger.problem(), ledger.sources().front().name, options.counting);
  if (options.method == AuditMethod::kPlain)
    require_memory_to_recount(job, options.counting.memory);
  if (options.method == AuditMethod::kReplay) job.plan->change_route();
  check_options(ledger, options);
  AuditReport report;
  report.total = judge_total(ledger);
  report.setting = setting_of(job);
  try {
    Audit audit(ledger, job, options, report);
    options.method == AuditMethod::kParts ? audit.check_parts() : audit.recount_units();
    report.is_complete = report.items_done() >= report.chosen;
  } catch (const Stopped&) {
    report.is_complete = false;
  }
  return report;
}

}  // namespace nqueens
