#include "nqueens/operations/count.hpp"

#include "nqueens/known.hpp"
#include "nqueens/ledger/writer.hpp"
#include "nqueens/operations/breakdown.hpp"
#include "support/format.hpp"
#include "support/stopwatch.hpp"

namespace nqueens {
namespace {

using support::refuse;

Job job_to_record(const ledger::Ledger& held, const Board& board, const CountRequest& request) {
  if (!held.has_problem()) return job_for(board, request.options, request.solvers);
  ledger::Problem wanted = held.problem();
  wanted.board = board;
  if (request.options.solver != "auto") wanted.solver = request.options.solver;
  held.require(wanted);
  return job_for(wanted, *request.ledger, request.options, request.solvers);
}

std::vector<Unit> share_of(const Job& job, const CountRequest& request) {
  const Unit all = job.plan->units();
  std::vector<Unit> share = units_of(request.shard, all);
  if (!request.units) return share;
  const UnitRange range = *request.units;
  if (range.last >= all)
    refuse("there is no unit {}: the solver {} cuts this board into {}, numbered from 0",
           range.last, job.solver->name, support::format_quantity(all, "unit"));
  std::erase_if(share, [range](Unit unit) { return unit < range.first || unit > range.last; });
  return share;
}

// Counts the units of the share that the ledger lacks, unless it holds a conflict. Returns whether
// it has them all. Throws Stopped while it reads.
bool count_into_ledger(const Board& board, const CountRequest& request, Executor& executor,
                       CountReport& report) {
  const CountOptions& options = request.options;
  ledger::Writer writer(*request.ledger, request.on_warning, options.stop);
  const ledger::Ledger& held = writer.ledger();
  const Job job = job_to_record(held, board, request);
  report.setting = setting_of(job);

  std::vector<Unit> missing = share_of(job, request);
  ProgressMeter meter(*job.plan, missing);
  for (const Unit unit : missing)
    if (held.find(unit)) meter.add(unit);
  std::erase_if(missing, [&held](Unit unit) { return held.find(unit) != nullptr; });
  if (request.on_resume) request.on_resume(held, meter.progress());

  if (held.conflicts().empty()) {
    std::stop_source halt;
    const auto request_halt = [&halt] { halt.request_stop(); };
    const std::stop_callback on_stop(options.stop, request_halt);
    const std::stop_callback on_failure(writer.failure_token(), request_halt);
    const auto keep = [&](const Record& record) {
      writer.add(record);
      meter.add(record.unit, options.on_progress);
    };
    writer.start(ledger::problem_of(job),
                 missing.empty() ? "" : ledger::run_text(job, request.shard, request.units));
    if (!missing.empty())
      report.setting.threads = executor.run(job, missing, keep, halt.get_token());
    writer.finish();
  }
  report.total = judge_total(held);
  report.ledger = held.coverage();
  return meter.progress().units_done == meter.progress().units_total;
}

// Parts of the count give its total too, and if there are two kinds they must agree.
void count_in_memory(const Board& board, const CountRequest& request, Executor& executor,
                     CountReport& report) {
  std::optional<CountResult> result;
  std::string contradiction;
  if (request.by_column) {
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
  report.setting = {result->solver, result->isa, result->threads};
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

void check_request(const Board& board, const CountRequest& request) {
  const Solver& solver = choose_solver(request.options.solver, board, request.solvers);
  if (request.shard.index >= request.shard.count || (request.shard.count > 1 && !request.ledger))
    refuse("a shard needs a ledger, and an index below the number of shards");
  if (request.units && (request.units->first > request.units->last || !request.ledger))
    refuse("a range of units needs a ledger, and must rise");
  if (request.unique && request.is_partial())
    refuse("unique solutions need the whole total, not {}; count them on the merged ledger",
           request.units ? "some units" : "a shard");
  if (request.unique && !board.is_open())
    refuse("unique solutions need an open board, since constraints break its symmetry");
  if (request.ledger && (request.by_column || request.profile))
    refuse("a ledger holds only the total, and no {}",
           request.by_column ? "counts by column" : "profile");
  if (request.ledger && solver.plan_version == 0)
    refuse("the solver {} keeps no ledger; choose another", solver.name);
  if (request.profile) choose_profile_solver(request.options.solver);
}

CountReport count_board(const Board& board, const CountRequest& request, Executor& executor) {
  check_request(board, request);
  const support::Stopwatch clock;
  CountReport report;
  try {
    if (request.ledger)
      report.share_complete = count_into_ledger(board, request, executor, report);
    else
      count_in_memory(board, request, executor, report);
    if (request.unique && report.total.outcome() == Outcome::kDone)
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
  if (report.outcome == Outcome::kIncomplete && report.share_complete && request.is_partial())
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
  const auto add = [&](const Record& record) {
    tally.add(record);
    meter.add(record.unit, options.on_progress);
  };
  const int threads = executor.run(job, units, add, options.stop);
  return {.count = tally.units_done == units.size() ? std::optional(tally.sum) : std::nullopt,
          .partial_count = tally.sum,
          .solver = std::string(job.solver->name),
          .isa = std::string(job.isa.family),
          .threads = threads,
          .seconds = clock.seconds()};
}

CountResult count(const Board& board, const CountOptions& options) {
  Executor this_process;
  return count_on(this_process, board, options, solvers());
}

}  // namespace nqueens
