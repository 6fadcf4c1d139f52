// Draws a sample of units or parts, computes it again, and compares the results with the records.
#include "nqueens/operations/audit.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <mutex>
#include <random>
#include <set>

#include "nqueens/operations/solvers.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

using ledger::Entry;
using ledger::Ledger;
using ledger::PartRecord;
using support::refuse;

// A part without a solution shows little, so it is drawn anew, up to so many times.
constexpr int kDrawsPerPart = 16;

constexpr std::uint64_t kDefaultSample = 3;

// Parts that fill a time limit stop at so many for each unit, so a small board ends early.
constexpr std::uint64_t kMostPartsPerUnit = 4;

void check_against_ledger(const AuditRequest& request, const Ledger& ledger) {
  const std::string& path = ledger.sources().front().name;
  const std::string name = support::quote(path);
  const Unit planned = ledger.problem().units;
  if (std::error_code absent;
      request.ledger && std::filesystem::equivalent(*request.ledger, path, absent))
    refuse("an audit keeps its results apart from {}; name another file", name);
  for (const Unit unit : request.units)
    if (unit >= planned)
      refuse("there is no unit {}: the plan of {} has {} units, numbered from 0", unit, name,
             planned);
  if (request.method == kParts) return;
  for (const Unit unit : request.units)
    if (!ledger.find(unit))
      refuse<NotRecorded>("{} has no record of unit {} yet; 'count' computes it", name, unit);
  if (ledger.entries().empty() && planned > 0)
    refuse<NotRecorded>("{} has no records yet, so there is nothing to audit", name);
}

std::uint64_t items_in_sample(const AuditRequest& request, const Ledger& ledger) {
  const Unit units = request.method == kParts ? ledger.problem().units : ledger.tally().units_done;
  if (!request.sample) return fills_time(request) ? kMostPartsPerUnit * units : kDefaultSample;
  const auto [items, share] = parse_sample_size(*request.sample, "the sample");
  return items > 0 ? items : std::max(1L, std::lround(share * units));
}

class Audit {
 public:
  Audit(Audited& audited, const Job& job, const AuditRequest& request, const TimeLimit& limit,
        const AuditListeners& listeners, AuditResult& result)
      : campaign_(audited.campaign),
        ledger_(audited.records),
        job_(job),
        request_(request),
        limit_(limit),
        listeners_(listeners),
        result_(result) {
    if (audited.results) writer_.emplace(*audited.results, request.on_warning, stop_);
    if (kept().has_problem()) kept().require(ledger_.problem());
    for (const ledger::Run& run : kept().runs())
      if (writer_ && run.line.is_known() && run.line.method() == ledger::kCounting)
        refuse<support::BadFile>(
            "{} is the ledger of a count, and an audit needs its own; name another file",
            support::quote(*audited.results));
    std::ranges::sort(named_units_);
    named_units_.erase(std::ranges::unique(named_units_).begin(), named_units_.end());
    if (named_units_.empty() || method_ == kParts) result.seed = choose_seed();
  }

  void recount_units() {
    const bool is_plain = method_ == kPlain;
    std::vector<Unit> missing = chosen_units();
    result_.chosen = missing.size();
    std::map<Unit, double> costs;
    for (const Unit unit : missing) {
      poll(stop_);
      costs[unit] = is_plain ? plan_.recount_cost(unit) : plan_.cost(unit);
    }
    ProgressMeter meter([&costs](Unit unit) { return costs[unit]; }, missing);
    std::erase_if(missing, [&](Unit unit) {
      const std::optional<Entry> entry = kept_recount(unit);
      if (entry) {
        credit(entry->record());
        meter.finish(unit);
        earlier_run_ = kept().line_of(*entry);
      }
      return entry.has_value();
    });
    meter.report_to(request_.on_progress);

    const auto take = [&](const Record& record, ledger::Origin origin) {
      if (origin.is_first) credit(record);
      compare(record, method_, /*is_news=*/origin.is_own);
      if (origin.is_first) meter.finish(record.unit);
    };
    const auto round = [&](const ledger::ItemQueue& queue, const std::stop_token& stop) {
      if (!is_plain) return job_.run(queue.next, queue.keep_record, stop, queue.advance);
      run_units(plan_, job_.threads, queue.next, queue.keep_record, stop, queue.advance,
                Method::kRecount);
    };
    work(meter.progress().fraction, schedule(plan_, missing, job_.units_at_once()),
         [&costs](Unit unit) { return costs[unit]; }, round,
         {.on_record = take, .on_advance = meter.advance_sink()});
  }

  void check_parts() {
    if (plan_.units() == 0) return work(1, {}, {}, {}, {});
    const auto sample = static_cast<Unit>(std::min<std::uint64_t>(sample_, kMaxUnits));
    std::vector<Unit> missing = units_of({request_.shard}, sample);
    result_.chosen = missing.size();
    std::set<std::uint64_t> done;
    for (const auto& [part, run] : kept().parts())
      if (part.seed == result_.seed && std::ranges::binary_search(missing, part.index) &&
          (named_units_.empty() || std::ranges::binary_search(named_units_, part.unit)) &&
          done.insert(part.index).second) {
        credit(part);
        earlier_run_ = run.line;
      }
    std::erase_if(missing, [&done](Unit index) { return done.contains(index); });

    const UnitsByCost by_cost(plan_, stop_);
    const auto take = [&](const PartRecord& part, ledger::Origin origin) {
      if (origin.is_first) credit(part);
      if (origin.is_own || part.differs()) compare(part);
      const double time_used = fills_time(request_) ? limit_.share_used() : 0;
      if (const auto& tell = request_.on_progress)
        tell({std::max(share_checked(), time_used), result_.items_done(), result_.chosen});
    };
    const auto round = [&](const ledger::ItemQueue& queue, const std::stop_token& stop) {
      std::mutex mutex;
      const auto check_some = [&](const std::stop_token& token) {
        for (std::unique_lock lock(mutex); const auto index = queue.next();) {
          lock.unlock();
          poll(token);
          const PartRecord part = check_part(by_cost, *index, token);
          lock.lock();
          queue.keep_part(part);
        }
      };
      run_on_each_thread(job_.threads, check_some, stop);
    };
    work(share_checked(), missing, [](Unit) { return 1.0; }, round, {.on_part = take});
  }

 private:
  const Ledger& kept() const {
    return campaign_ ? ledger_ : writer_ ? writer_->ledger() : nothing_;
  }

  double share_checked() const {
    return static_cast<double>(result_.items_done()) /
           std::max(1.0, static_cast<double>(result_.chosen));
  }

  void credit(const Record& record) {
    ++result_.units_audited;
    result_.audited_count += record.subtotal;
  }

  void credit(const PartRecord& part) {
    ++(ledger_.is_empty(part) ? result_.empty_parts : result_.parts_audited);
    result_.audited_count += part.sums.plain;
  }

  // One seed draws the same for all audits of a method whose samples have the same name.
  std::string sample_name() const {
    const Unit recorded = ledger_.tally().units_done;
    return method_ == kParts ? std::to_string(sample_) : fmt::format("{}of{}", sample_, recorded);
  }

  // A fresh one where it can be: a second audit then covers more, and a forger cannot know the
  // sample. But it joins or resumes an earlier audit, and shards share nothing to agree through.
  std::uint64_t choose_seed() const {
    if (request_.seed) return *request_.seed;
    const std::string sample = sample_name();
    std::optional<std::uint64_t> latest;
    for (const auto& run : kept().runs())
      if (run.line.method() == method_ && (!campaign_ || run.line.value("sample") == sample))
        if (const auto seed = run.line.number("seed")) latest = seed;
    if (latest) return *latest;
    const std::uint64_t fresh = std::random_device()();
    if (!campaign_) return request_.shard.count > 1 ? 0 : fresh;
    return ledger::agree_on_seed(
        campaign_->folder(),
        fmt::format("{}-{}-{}", checksum_of(ledger_.problem()), method_, sample), fresh);
  }

  // Shards are dealt by place in the sample, so that they come out even however small it is.
  std::vector<Unit> chosen_units() const {
    const std::vector<Unit> all =
        result_.seed ? sample_units(ledger_, sample_, *result_.seed) : named_units_;
    std::vector<Unit> share = units_of({request_.shard}, static_cast<Unit>(all.size()));
    for (Unit& place : share) place = all[place];
    return share;
  }

  // A recount that is itself the audited record says nothing of it. In a campaign a disputed unit
  // is always checked anew, since the earlier audit may be the one that erred.
  std::optional<Entry> kept_recount(Unit unit) const {
    if (campaign_ && ledger_.conflicts().contains(unit)) return std::nullopt;
    const bool stands_alone = ledger_.records_of(unit).size() == 1;
    for (const Entry& entry : kept().records_of(unit)) {
      const bool is_audited = stands_alone && ledger_.has_copy_of(entry, kept());
      if (kept().line_of(entry).method() == method_ && !is_audited) return entry;
    }
    return std::nullopt;
  }

  PartRecord check_part(const UnitsByCost& by_cost, Unit index, const std::stop_token& stop) const {
    const std::uint64_t seed = *result_.seed;
    std::seed_seq seeds{seed, seed >> 32, std::uint64_t{index}};
    std::mt19937_64 random(seeds);
    const support::Stopwatch clock;
    PartRecord part{.seed = seed, .index = index, .sums = {}};
    for (int draw = 0; draw < kDrawsPerPart && part.sums.plain == 0 && !part.differs(); ++draw) {
      part.unit =
          named_units_.empty() ? by_cost.draw(random) : named_units_[index % named_units_.size()];
      part.sums = plan_.spot_check(part.unit, random(), stop);
    }
    part.seconds = clock.seconds();
    return part;
  }

  void compare(const Record& record, std::string_view method, bool is_news) {
    Finding finding{record.unit, record.subtotal, method, ledger_.records_of(record.unit)};
    std::erase_if(finding.wrong, [&](const Entry& own) { return own.subtotal == record.subtotal; });
    if (!finding.wrong.empty()) result_.differing_units.push_back(record.unit);
    if (listeners_.on_finding && (is_news || !finding.wrong.empty()))
      listeners_.on_finding(finding);
  }

  void compare(const PartRecord& part) {
    if (part.differs()) result_.differing_units.push_back(part.unit);
    if (listeners_.on_part) listeners_.on_part(part);
  }

  // What an earlier audit found still counts, whatever its sample and method were.
  void recall_faults() {
    const auto recall = [this](const Entry& entry) {
      const ledger::RunLine& line = kept().line_of(entry);
      if (!campaign_ ||
          (ledger_.conflicts().contains(entry.unit) && ledger::is_audit_method(line.method())))
        compare(entry.record(), line.method(), /*is_news=*/false);
    };
    for (const Entry& entry : kept().entries()) recall(entry);
    for (const auto& [unit, entry] : kept().conflicts()) recall(entry);
    for (const auto& [part, run] : kept().parts())
      if (part.differs()) compare(part);
  }

  // Audits share items only if an item means the same to them.
  std::string kind() const {
    if (method_ != kParts) return std::string(method_);
    std::uint64_t draw = *result_.seed;
    for (const Unit unit : named_units_) draw = draw * 0x9e3779b97f4a7c15 + unit + 1;
    return fmt::format("{}-{:x}", method_, draw);
  }

  void work(double share_done, const std::vector<Unit>& items, const UnitCost& cost,
            const ledger::Round& round, ledger::Listeners sinks) {
    if (listeners_.on_start) listeners_.on_start(result_, share_done);
    recall_faults();
    if (items.empty() && earlier_run_) credit_to(*earlier_run_, result_);
    auto line = ledger::RunLine::start(method_, job_, {request_.shard});
    if (result_.seed) line.add("seed", *result_.seed);
    if (!fills_time(request_)) line.add("chosen", result_.chosen);

    if (campaign_) {
      if (items.empty()) return;
      if (result_.seed && !request_.seed) line.add("sample", sample_name());
      std::vector<double> costs(std::ranges::max(items) + 1);
      for (const Unit item : items) costs[item] = cost(item);
      sinks.on_warning = request_.on_warning;
      return ledger::work_in_campaign(
          *campaign_,
          {ledger_.problem(), kind(), line, std::move(costs), plan_.batch(), job_.units_at_once()},
          round, sinks, stop_);
    }
    const auto keep_for = [this](const auto& listener) {
      return [this, &listener](const auto& result) {
        if (writer_) writer_->add(result);
        listener(result, {});
      };
    };
    const ledger::ItemQueue queue{each_of(items), keep_for(sinks.on_record),
                                  keep_for(sinks.on_part), sinks.on_advance};
    const ledger::Writer::Task task = [&](const std::stop_token& stop) { round(queue, stop); };
    if (writer_)
      writer_->run(ledger_.problem(), line, items.empty() ? nullptr : task, stop_);
    else if (!items.empty())
      task(stop_);
  }

  std::optional<ledger::Follower>& campaign_;
  const Ledger& ledger_;
  const Job& job_;
  const AuditRequest& request_;
  const TimeLimit& limit_;
  const AuditListeners& listeners_;
  AuditResult& result_;
  const Plan& plan_ = *job_.plan;
  const std::stop_token& stop_ = request_.stop;
  const std::string_view method_ = request_.method;
  const std::uint64_t sample_ = items_in_sample(request_, ledger_);
  std::vector<Unit> named_units_ = request_.units;  // each once, and rising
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

void check_audit_method(std::string_view text, std::string_view what) {
  if (std::ranges::count(kAuditMethods, text) == 0)
    refuse("{} must be plain, replay or parts, not {}", what, support::quote(text));
}

SampleSize parse_sample_size(std::string_view text, std::string_view what) {
  if (text == "all") return {.share = 1};
  if (text.ends_with('%')) return {.share = support::parse_percent(text, what)};
  const std::string number = fmt::format("{}, if not 'all' or a share,", what);
  return {.items = support::parse_number(text, number, 1, kMaxUnits)};
}

Audited read_to_audit(const std::string& path, const AuditRequest& request,
                      const ledger::Opener& open) {
  check_audit_method(request.method, "the method");
  if (request.method != kParts && !request.units.empty() && (request.sample || request.seed))
    refuse("the units are named, so leave out the sample and the seed");
  check_shard(request.shard, request.ledger.has_value());

  Audited audited{.results = request.ledger};
  if (!request.ledger && ledger::is_folder(path) && access(path.c_str(), W_OK) == 0)
    audited.campaign.emplace(path);
  std::deque<Ledger> plans = ledger::read_plans({path}, request.stop, open);
  audited.records = std::move(ledger::choose_plan(plans, request.plan));
  ledger::read_audit_files(audited.records, request.stop);
  if (!request.ledger && !audited.campaign)
    audited.results = ledger::new_audit_file(audited.records);
  return audited;
}

AuditResult audit(Audited& audited, const AuditRequest& request, const TimeLimit& limit,
                  const AuditListeners& listeners) {
  const support::Stopwatch clock;
  const Ledger& ledger = audited.records;
  Job job = job_for(ledger.problem(), ledger.sources().front().name,
                    {.isa = request.isa,
                     .threads = request.threads,
                     .memory = request.memory,
                     .on_warning = request.on_warning,
                     .device = request.device});
  if (!job.gpus.empty() && request.method != kReplay)
    refuse("the method {} runs on the CPU alone; a GPU audits by the method replay",
           request.method);
  if (request.method == kReplay) job.plan->change_route();
  if (request.method == kPlain) {
    require_memory_to_recount(job, request.memory);
    job.isa = support::choose_isa("scalar");  // it runs no kernel
  }
  check_against_ledger(request, ledger);

  AuditResult result;
  static_cast<Setting&>(result) = setting_of(job);
  result.total = judge_total(ledger);
  result.method = request.method;
  result.units_total = ledger.problem().units;
  result.conflicts = ledger.conflicts().size();
  result.ledger = audited.results;
  try {
    Audit audit(audited, job, request, limit, listeners, result);
    request.method == kParts ? audit.check_parts() : audit.recount_units();
    result.complete = result.items_done() >= result.chosen;
  } catch (const Stopped&) {
    result.complete = false;
  }
  if (fills_time(request) && limit.has_run_out() && result.parts_audited > 0)
    result.complete = true;

  std::vector<Unit>& differing = result.differing_units;
  std::ranges::sort(differing);
  differing.erase(std::ranges::unique(differing).begin(), differing.end());
  result.objection =
      differing.empty()
          ? result.total.objection
          : fmt::format("the audit differs in {}, first in unit {}",
                        support::format_quantity(differing.size(), "unit"), differing.front());
  result.passed = result.complete && result.objection.empty();
  result.seconds = clock.seconds();
  return result;
}

AuditResult audit(const std::string& path, const AuditRequest& request) try {
  const TimeLimit limit(request.time_limit, request.stop);
  AuditRequest timed = request;
  timed.stop = limit.token();
  Audited audited = read_to_audit(path, timed);
  if (!audited.results && !audited.campaign && request.on_warning)
    request.on_warning(
        "the audit's results will not be kept, as neither the ledger's folder nor the working one "
        "can be written; name a ledger for them");
  return audit(audited, timed, limit);
} catch (const Stopped&) {
  return {};
}

}  // namespace nqueens
