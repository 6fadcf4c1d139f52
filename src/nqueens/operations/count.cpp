#include "nqueens/operations/count.hpp"

#include "nqueens/known.hpp"
#include "nqueens/ledger/audit_files.hpp"
#include "nqueens/ledger/writer.hpp"
#include "nqueens/operations/breakdown.hpp"
#include "nqueens/operations/campaign.hpp"
#include "nqueens/run/progress_meter.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

using support::refuse;

Job job_to_record(const ledger::Ledger& held, const Board& board, const CountRequest& request) {
  if (!held.has_problem()) return job_for(board, request.options, request.solvers);
  ledger::Problem wanted = held.problem();
  wanted.board = board;
  if (request.options.solver != "auto") wanted.solver = request.options.solver;
  if (request.options.plan != 0) wanted.plan_version = request.options.plan;
  held.require(wanted);
  return job_for(wanted, *request.options.ledger, request.options, request.solvers);
}

std::vector<Unit> units_to_count(const Job& job, const Share& share) {
  const Unit all = job.plan->units();
  if (share.range && share.range->last >= all)
    refuse("there is no unit {}: the solver {} cuts this board into {}, numbered from 0",
           share.range->last, job.solver->name, support::format_quantity(all, "unit"));
  return units_of(share, all);
}

// Judges what a ledger holds, in the light of the audit files. Returns whether it is disputed.
bool judge_with_audits(const ledger::Ledger& held, const CountRequest& request,
                       const std::stop_token& stop, CountReport& report) {
  std::optional<ledger::Ledger> copy;  // so that the writer keeps only its own records
  if (held.is_disputed() || !ledger::unread_audit_files(held).empty())
    ledger::read_audit_files(copy.emplace(held), stop);
  const ledger::Ledger& audited = copy ? *copy : held;
  report.total = judge_total(audited);
  if (audited.is_disputed() && request.on_dispute) request.on_dispute(audited);
  return audited.is_disputed();
}

// Counts the units of the share that the ledger lacks, unless it is disputed. Throws Stopped
// while it reads.
void count_into_ledger(const Board& board, const CountRequest& request, Executor& executor,
                       CountReport& report) {
  const CountOptions& options = request.options;
  ledger::Writer writer(*options.ledger, options.on_warning, options.stop);
  const ledger::Ledger& held = writer.ledger();
  const Job job = job_to_record(held, board, request);
  report.setting = setting_of(job);

  std::vector<Unit> missing = units_to_count(job, request.share());
  report.share.units = static_cast<Unit>(missing.size());
  ProgressMeter meter(*job.plan, missing);
  const auto credit = [&](const Record& record) {
    report.share.tally.add(record);
    meter.finish(record.unit);
  };
  const ledger::Entry* latest = nullptr;
  for (const Unit unit : missing) {
    const ledger::Entry* entry = held.find(unit);
    if (!entry) continue;
    credit(entry->record());
    if (!latest || entry->line > latest->line) latest = entry;
  }
  std::erase_if(missing, [&held](Unit unit) { return held.find(unit) != nullptr; });
  report.was_done = latest != nullptr && missing.empty();
  if (report.was_done) credit_to(held.line_of(*latest), report.setting);
  if (request.on_resume) request.on_resume(held, report.share, meter.progress().fraction);
  meter.report_to(options.on_progress);

  const auto keep = [&](const Record& record) {
    writer.add(record);
    credit(record);
  };
  const ledger::Writer::Task work = [&](const std::stop_token& stop) {
    report.setting.threads = executor.run(job, missing, keep, stop, meter.advance_sink());
  };
  auto line = ledger::RunLine::start(ledger::kCounting, job, request.share());
  if (executor.processes() > 1) line.add("ranks", executor.processes());
  ledger::Ledger unborn;
  if (!held.has_problem()) unborn.adopt(ledger::problem_of(job), *options.ledger);
  if (!judge_with_audits(held.has_problem() ? held : unborn, request, options.stop, report)) {
    writer.run(ledger::problem_of(job), line, missing.empty() ? nullptr : work, options.stop);
    // An audit may have ended meanwhile.
    if (!missing.empty()) judge_with_audits(held, request, {}, report);
  }
  report.ledger = {held.tally(), job.plan->units()};
}

// Parts of the count give its total too, and if there are two kinds they must agree.
void count_in_memory(const Board& board, const CountRequest& request, Executor& executor,
                     CountReport& report) {
  std::optional<CountResult> result;
  std::string contradiction;
  if (request.options.by_column) {
    auto [total, parts] = count_by_column(board, request.options);
    result = total;
    report.by_column = std::move(parts);
  }
  if (request.profile && (!result || result->count)) {
    auto [total, parts] = count_profile(board, request.options);
    if (result && total.count && result->count != total.count)
      contradiction = "the counts by column and the profile give different totals";
    result = total;
    report.profile = std::move(parts);
  }
  if (!result) result = count_on(executor, board, request.options, request.solvers);
  const Solver& solver =
      choose_solver(result->solver, board, request.solvers, request.options.plan);
  report.setting = {result->solver, result->isa, result->threads, solver.plan_version};
  report.total =
      judge_total(board, result->partial_count, result->count.has_value(), contradiction);
}

// The classes test the total once more. Throws Stopped.
void count_classes(const Board& board, const CountOptions& options, CountReport& report) {
  const auto [half_turn, quarter_turn] =
      report.symmetric.emplace(count_symmetric(board.size(), options));
  report.unique = count_unique(board.size(), report.total.sum, *report.symmetric);
  const KnownCounts known = known_counts(board.size());
  std::string contradiction;
  if (!report.unique)
    contradiction = "the total and the symmetric counts give no whole number of classes";
  if (known.half_turn != half_turn || known.quarter_turn != quarter_turn)
    contradiction =
        fmt::format("the half-turn and quarter-turn counts, {} and {}, are not the known ones",
                    half_turn, quarter_turn);
  report.total = judge_total(board, report.total.sum, true, contradiction);
}

}  // namespace

std::optional<Board> board_of_ledger(const std::string& path) {
  const ledger::File file(path);
  std::optional<Board> board;
  if (file.exists())
    file.read([&](std::istream& content) { board = ledger::Opened(content, path).problem.board; });
  return board;
}

void check_request(const Board& board, const CountRequest& request) {
  const CountOptions& options = request.options;
  const Solver& solver =
      choose_solver(request.profile ? choose_profile_solver(options.solver) : options.solver, board,
                    request.solvers, options.plan);
  if (options.campaign && (options.ledger || request.share().is_partial()))
    refuse("a campaign deals out the units itself, so it takes no ledger, shard or range of units");
  if (request.recount && !options.campaign) refuse("a recount needs a campaign");
  const bool keeps_work = options.ledger || options.campaign;
  check_shard(options.shard, options.ledger.has_value());
  const std::optional<UnitRange>& range = request.units;
  if (range && (range->first > range->last || !options.ledger))
    refuse("a range of units needs a ledger, and must rise");
  if (options.unique && request.share().is_partial())
    refuse("unique solutions need the whole total, not {}; count them on the merged ledger",
           range ? "some units" : "a shard");
  if (options.unique && !board.is_open())
    refuse("unique solutions need an open board, since constraints break its symmetry");
  if (keeps_work && (options.by_column || request.profile))
    refuse("a ledger holds only the total, and no {}",
           options.by_column ? "counts by column" : "profile");
  if (keeps_work && solver.plan_version == 0)
    refuse("the solver {} keeps no ledger; choose another", solver.name);
}

CountReport count_board(const Board& board, const CountRequest& request, Executor& executor) {
  check_request(board, request);
  const support::Stopwatch clock;
  CountReport report;
  if (request.options.campaign && executor.processes() > 1)
    refuse("a campaign needs no MPI; start plain nqueens on each machine");
  try {
    if (request.options.campaign)
      count_in_campaign(board, request, report);
    else if (request.options.ledger)
      count_into_ledger(board, request, executor, report);
    else
      count_in_memory(board, request, executor, report);
    if (request.options.unique && report.total.outcome() == Outcome::kDone)
      count_classes(board, request.options, report);
  } catch (const Stopped&) {
    report.total = judge_total(board, report.total.sum, /*complete=*/false);
  }
  report.outcome = report.total.outcome();
  if (report.outcome != Outcome::kDone) {
    report.unique.reset();
    report.symmetric.reset();
    report.by_column = report.profile = std::nullopt;
  }
  if (report.outcome == Outcome::kIncomplete && request.share().is_partial() && report.ledger &&
      report.share.is_complete())
    report.outcome = Outcome::kDone;
  report.seconds = clock.seconds();
  return report;
}

CountResult count_on(Executor& executor, const Board& board, const CountOptions& options,
                     SolverTable table) {
  const support::Stopwatch clock;
  const Job job = job_for(board, options, table);
  const std::vector<Unit> units = all_units(*job.plan);
  Tally tally;
  ProgressMeter meter(*job.plan, units);
  meter.report_to(options.on_progress);
  const auto add = [&](const Record& record) {
    tally.add(record);
    meter.finish(record.unit);
  };
  const int threads = executor.run(job, units, add, options.stop, meter.advance_sink());
  return {.count = tally.units_done == units.size() ? std::optional(tally.sum) : std::nullopt,
          .partial_count = tally.sum,
          .solver = std::string(job.solver->name),
          .isa = std::string(job.isa.family),
          .threads = threads,
          .seconds = clock.seconds()};
}

CountResult count(const Board& board, const CountOptions& options) {
  const auto resume = [&](const ledger::Ledger&, const ledger::Coverage& own, double done) {
    if (options.on_progress && done > 0)
      options.on_progress({done, own.tally.units_done, own.units});
  };
  Executor this_process;
  const CountReport report =
      count_board(board, {.options = options, .on_resume = resume}, this_process);
  return {.count = report.total.accepted(),
          .partial_count = report.total.sum,
          .solver = report.setting.solver,
          .isa = report.setting.isa,
          .threads = report.setting.threads,
          .seconds = report.seconds,
          .unique = report.unique,
          .by_column = report.by_column.value_or(std::vector<Count>()),
          .share_complete = report.outcome == Outcome::kDone};
}

}  // namespace nqueens
