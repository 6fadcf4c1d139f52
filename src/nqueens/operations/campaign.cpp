// Counts a board as one worker of a campaign, and counts again the units that are in doubt.
#include <filesystem>

#include "nqueens/ledger/folder.hpp"
#include "nqueens/ledger/worker.hpp"
#include "nqueens/operations/count.hpp"

namespace nqueens {
namespace {

using ledger::Entry;
using ledger::Ledger;
using support::quote;
using support::refuse;

// The solver is the one that the folder has for that plan. Two would only do all the work twice.
Job job_in(const std::deque<Ledger>& plans, const Board& board, const CountRequest& request) {
  const CountOptions& options = request.options;
  const std::string folder = quote(*options.campaign);
  if (!plans.empty() && plans.front().problem().board != board)
    refuse<BadFile>("the campaign {} is for another board: {}; name another folder", folder,
                    difference(plans.front().problem(), {.board = board, .solver = ""}));
  const int first =
      request.takes_campaigns_plan && !plans.empty() ? plans.front().problem().plan_version : 1;
  const Ledger* other_solver = nullptr;
  for (const Ledger& plan : plans) {
    if (plan.problem().plan_version != (options.plan == 0 ? first : options.plan)) continue;
    if (options.solver == "auto" || options.solver == plan.problem().solver)
      return job_for(plan.problem(), plan.sources().front().name, options, request.solvers);
    other_solver = &plan;
  }
  if (other_solver)
    refuse<BadFile>("the campaign {} counts with the solver {}, not {}; name another folder",
                    folder, other_solver->problem().solver, options.solver);
  return job_for(board, options, request.solvers);
}

bool answers_to(const Ledger& held, const ledger::Run& run, const std::string& name) {
  const ledger::RunLine& line = held.line_of(run);
  const std::filesystem::path file = held.sources()[run.source].name, named = name;
  return named.filename() == file.filename() || name == file.stem() ||
         name == line.value("worker") || name == line.value("host") || name == line.device() ||
         name == fmt::format("{}:{}", line.value("host"), line.device());
}

// A suspect's unit that has been recounted is left out, so the same command resumes or joins it.
std::vector<Unit> units_to_recount(const Ledger& held, const std::string& whose) {
  std::set<Unit> units;
  if (whose == kDisputed) {
    for (const auto& [unit, entry] : held.conflicts()) units.insert(unit);
    return {units.begin(), units.end()};
  }
  std::vector<bool> is_suspect;
  for (const ledger::Run& run : held.runs())
    is_suspect.push_back(!whose.empty() && answers_to(held, run, whose) &&
                         held.line_of(run).method() == ledger::kCounting);
  if (std::ranges::count(is_suspect, true) == 0)
    refuse("no worker, host or device of this plan is called {}; 'status' lists them",
           quote(whose));
  for (const Entry& entry : held.entries())
    if (is_suspect[entry.run]) units.insert(entry.unit);
  for (const Entry& entry : held.entries())
    if (held.line_of(entry).method() == ledger::kRecounting) units.erase(entry.unit);
  for (const auto& [unit, entry] : held.conflicts()) units.erase(unit);  // those are kDisputed
  return {units.begin(), units.end()};
}

class CampaignCount {
 public:
  CampaignCount(const Board& board, const CountRequest& request, CountResult& result)
      : board_(board), request_(request), result_(result) {}

  void run() {
    read(stop_);
    result_.was_done = held_->is_complete();
    if (result_.was_done && !held_->entries().empty())
      credit_to(held_->line_of(held_->entries().back()), setting_);
    if (request_.recount) recount(units_to_recount(*held_, *request_.recount));
    // A second turn is for ledgers that were removed meanwhile.
    for (bool is_first = true; is_first || can_go_on(); is_first = false) count(is_first);
    if (held_->is_disputed() && request_.on_dispute) request_.on_dispute(*held_);
  }

 private:
  // Every total comes from here: a whole reading of the folder as it is now.
  void read(const std::stop_token& stop) {
    follower_.emplace(folder_);
    plans_.clear();
    if (ledger::is_campaign(folder_)) plans_ = ledger::read_plans({folder_}, stop);
    if (!job_) {
      job_ = job_in(plans_, board_, request_);
      setting_ = setting_of(*job_);
      result_.devices = devices_of(*job_);
    }
    const ledger::Problem problem = ledger::problem_of(*job_);
    if (plans_.empty()) ledger::found_campaign(folder_, problem);
    held_ = &ledger::plan_for(plans_, problem, std::identity());
    if (!held_->has_problem()) held_->adopt(problem, folder_);
    held_->require(problem);
    ledger::read_audit_files(*held_, stop);
    total_ = judge_total(*held_, plans_);
    result_.ledger = result_.share = held_->coverage();
  }

  // A conflict concerns one unit, but a part that differs puts the kernels in doubt.
  bool can_go_on() const {
    const auto differs = [](const auto& part) { return part.first.differs(); };
    return !held_->is_complete() && !stop_.stop_requested() &&
           std::ranges::none_of(held_->parts(), differs);
  }

  void count(bool is_first) {
    std::vector<Unit> missing = all_units(*job_->plan);
    ProgressMeter meter(costs_until(*job_->plan, stop_), missing);
    for (const Unit unit : missing)
      if (held_->find(unit)) meter.finish(unit);
    if (is_first && request_.on_resume)
      request_.on_resume(*held_, result_.share, meter.progress().fraction);
    if (!can_go_on()) return;
    std::erase_if(missing, [this](Unit unit) { return held_->find(unit) != nullptr; });
    work(ledger::kCounting, missing, meter, result_.units_counted);
  }

  void recount(const std::vector<Unit>& units) {
    if (units.empty()) return;
    result_.was_done = false;
    setting_ = setting_of(*job_);
    ProgressMeter meter(costs_until(*job_->plan, stop_), units);
    work(ledger::kRecounting, units, meter, result_.units_recounted);
    if (!meter.is_done() && total_.outcome() == Outcome::kDone) throw Stopped();
  }

  void work(std::string_view method, const std::vector<Unit>& units, ProgressMeter& meter,
            std::uint64_t& own_units) {
    const Plan& plan = *job_->plan;
    ledger::Assignment assignment{held_->problem(),
                                  std::string(method),
                                  ledger::RunLine::start(method, *job_, {}),
                                  std::vector<double>(plan.units()),
                                  plan.batch(),
                                  job_->units_at_once(),
                                  job_->all_gpus()};
    const UnitCost cost = costs_until(plan, stop_);
    for (const Unit unit : units) assignment.costs[unit] = cost(unit);
    plans_.clear();  // the count has better use for the memory
    meter.report_to(request_.options.on_progress);
    const auto credit = [&](const Record& record, ledger::Origin origin) {
      own_units += origin.is_own;
      if (origin.is_own) credit_device(record, result_.devices);
      if (origin.is_first) meter.finish(record.unit);
    };
    const auto round = [&](const ledger::ItemQueue& queue, const std::stop_token& stop) {
      job_->run(queue.next, queue.keep_record, stop, queue.advance);
    };
    ledger::work_in_campaign(*follower_, assignment, round,
                             {.on_record = credit,
                              .on_advance = meter.advance_sink(),
                              .on_warning = request_.options.on_warning},
                             stop_);
    read({});
  }

  const Board& board_;
  const CountRequest& request_;
  CountResult& result_;
  Total& total_ = result_;
  Setting& setting_ = result_;
  const std::string& folder_ = *request_.options.campaign;
  const std::stop_token& stop_ = request_.options.stop;
  std::optional<Job> job_;
  std::optional<ledger::Follower> follower_;
  std::deque<Ledger> plans_;
  Ledger* held_ = nullptr;  // the job's, among them
};

}  // namespace

void count_in_campaign(const Board& board, const CountRequest& request, CountResult& result) {
  CampaignCount(board, request, result).run();
}

}  // namespace nqueens
