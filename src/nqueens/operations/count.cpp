// Counts the units of a board, or those that its ledger lacks, and judges their total.
#include "nqueens/operations/count.hpp"

#include "nqueens/known.hpp"
#include "nqueens/ledger/folder.hpp"
#include "nqueens/ledger/writer.hpp"
#include "nqueens/operations/breakdown.hpp"
#include "nqueens/solutions/symmetry.hpp"
#include "support/machine.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

using support::refuse;

Total& total_of(CountResult& result) { return result; }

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
                       const std::stop_token& stop, CountResult& result) {
  std::optional<ledger::Ledger> copy;  // so that the writer keeps only its own records
  if (held.is_disputed() || !ledger::unread_audit_files(held).empty())
    ledger::read_audit_files(copy.emplace(held), stop);
  const ledger::Ledger& audited = copy ? *copy : held;
  total_of(result) = judge_total(audited);
  if (audited.is_disputed() && request.on_dispute) request.on_dispute(audited);
  return audited.is_disputed();
}

// Counts the units of the share that the ledger lacks, unless it is disputed. Throws Stopped
// while it reads.
void count_into_ledger(const Board& board, const CountRequest& request, Executor& executor,
                       CountResult& result) {
  const CountOptions& options = request.options;
  ledger::Writer writer(*options.ledger, options.on_warning, options.stop);
  const ledger::Ledger& held = writer.ledger();
  const Job job = job_to_record(held, board, request);
  Setting& setting = result;
  setting = setting_of(job);
  result.devices = devices_of(job);

  std::vector<Unit> missing = units_to_count(job, request.share());
  result.share.units_total = missing.size();
  ProgressMeter meter(costs_until(*job.plan, options.stop), missing);
  const auto credit = [&](Unit unit) {
    ++result.share.units_done;
    meter.finish(unit);
  };
  const ledger::Entry* latest = nullptr;
  for (const Unit unit : missing) {
    const ledger::Entry* entry = held.find(unit);
    if (!entry) continue;
    held.add_time(*entry, result.share);
    credit(unit);
    if (!latest || entry->line > latest->line) latest = entry;
  }
  std::erase_if(missing, [&held](Unit unit) { return held.find(unit) != nullptr; });
  result.was_done = latest != nullptr && missing.empty();
  if (result.was_done) credit_to(held.line_of(*latest), setting);
  if (request.on_resume) request.on_resume(held, result.share, meter.progress().fraction);
  meter.report_to(options.on_progress);

  const auto keep = [&](const Record& record) {
    writer.add(record);
    credit_device(record, result.devices);
    (record.gpu ? result.share.gpu_seconds : result.share.core_seconds) += record.seconds;
    credit(record.unit);
  };
  const ledger::Writer::Task work = [&](const std::stop_token& stop) {
    setting.threads = executor.run(job, missing, keep, stop, meter.advance_sink());
  };
  auto line = ledger::RunLine::start(ledger::kCounting, job, request.share());
  if (executor.processes() > 1) line.add("ranks", executor.processes());
  ledger::Ledger unborn;
  if (!held.has_problem()) unborn.adopt(ledger::problem_of(job), *options.ledger);
  if (!judge_with_audits(held.has_problem() ? held : unborn, request, options.stop, result)) {
    writer.watch(job.all_gpus());
    writer.run(ledger::problem_of(job), line, missing.empty() ? nullptr : work, options.stop);
    // An audit may have ended meanwhile.
    if (!missing.empty()) judge_with_audits(held, request, {}, result);
  }
  result.ledger = held.coverage();
  result.ledger->units_total = job.plan->units();
}

// The counts by column and the profile give the total too, and if there are both they must agree.
void count_in_memory(const Board& board, const CountRequest& request, Executor& executor,
                     CountResult& result) {
  const CountOptions& options = request.options;
  std::string contradiction;
  if (!options.by_column && !request.profile)
    result = count_on(executor, board, options, request.solvers);
  if (options.by_column) {
    const auto [total, columns] = count_by_column(board, options);
    result = total;
    result.by_column = columns;
  }
  if (request.profile && (!options.by_column || result.count)) {
    auto [total, depths] = count_profile(board, options);
    if (result.count && total.count && result.count != total.count)
      contradiction = "the counts by column and the profile give different totals";
    total.by_column = result.by_column;
    result = total;
    result.profile = depths;
  }
  result.plan = choose_solver(result.solver, board, request.solvers, options.plan).plan_version;
  total_of(result) =
      judge_total(board, result.partial_count, result.count.has_value(), contradiction);
}

// The unique solutions test the total once more. Throws Stopped.
void add_unique_count(const Board& board, const CountOptions& options, CountResult& result) {
  const SymmetricCounts symmetric = count_symmetric(board.size(), options);
  result.unique = count_unique(board.size(), result.partial_count, symmetric);
  result.half_turn = symmetric.half_turn;
  result.quarter_turn = symmetric.quarter_turn;
  const KnownCounts known = known_counts(board.size());
  std::string contradiction;
  if (!result.unique)
    contradiction = "the total and the symmetric counts give no whole number of classes";
  if (known.half_turn != result.half_turn || known.quarter_turn != result.quarter_turn)
    contradiction =
        fmt::format("the half-turn and quarter-turn counts, {} and {}, are not the known ones",
                    symmetric.half_turn, symmetric.quarter_turn);
  total_of(result) = judge_total(board, result.partial_count, true, contradiction);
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
  if (!choose_devices(options.device).gpus.empty() && (options.by_column || request.profile))
    refuse("a GPU counts only the total; choose the device cpu");
  if (keeps_work && solver.plan_version == 0)
    refuse("the solver {} keeps no ledger; choose another", solver.name);
}

CountResult count_board(const Board& board, const CountRequest& request, Executor& executor) {
  check_request(board, request);
  const support::Stopwatch clock;
  CountResult result;
  if (request.options.campaign && executor.processes() > 1)
    refuse("a campaign needs no MPI; start plain nqueens on each machine");
  try {
    if (request.options.campaign)
      count_in_campaign(board, request, result);
    else if (request.options.ledger)
      count_into_ledger(board, request, executor, result);
    else
      count_in_memory(board, request, executor, result);
    if (request.options.unique && result.count) add_unique_count(board, request.options, result);
  } catch (const Stopped&) {
    total_of(result) = judge_total(board, result.partial_count, /*complete=*/false);
  }
  if (!result.count) {
    result.unique = result.half_turn = result.quarter_turn = std::nullopt;
    result.by_column = result.profile = {};
  }
  const bool has_its_share =
      request.share().is_partial() && result.ledger && result.share.is_whole();
  result.share_complete = result.objection.empty() && (result.complete || has_its_share);
  result.seconds = clock.seconds();
  return result;
}

CountResult count_on(Executor& executor, const Board& board, const CountOptions& options,
                     SolverTable table) {
  const support::Stopwatch clock;
  const Job job = job_for(board, options, table);
  const std::vector<Unit> units = all_units(*job.plan);
  Tally tally;
  ProgressMeter meter(costs_until(*job.plan, options.stop), units);
  meter.report_to(options.on_progress);
  CountResult result{{}, setting_of(job)};
  result.devices = devices_of(job);
  const auto add = [&](const Record& record) {
    tally.add(record);
    credit_device(record, result.devices);
    meter.finish(record.unit);
  };
  result.threads = executor.run(job, units, add, options.stop, meter.advance_sink());
  result.partial_count = tally.sum;
  if (tally.units_done == units.size()) result.count = tally.sum;
  result.seconds = clock.seconds();
  return result;
}

std::vector<DeviceWork> devices_of(const Job& job) {
  std::vector<DeviceWork> devices;
  if (job.threads > 0) devices.push_back({"cpu"});
  for (const auto& worker : job.gpus) devices.push_back({worker->gpu().device()});
  return devices;
}

void credit_device(const Record& record, std::vector<DeviceWork>& devices) {
  std::string name = record.gpu ? record.gpu->device() : "cpu";
  if (record.gpu && record.gpu->host != support::host_name()) name = record.gpu->host + ':' + name;
  auto device = std::ranges::find(devices, name, &DeviceWork::name);
  if (device == devices.end()) device = devices.insert(device, {name});
  ++device->units;
  device->seconds += record.seconds;
}

CountResult count(const Board& board, const CountOptions& options) {
  const auto resume = [&](const ledger::Ledger&, const Coverage& own, double done) {
    if (options.on_progress && done > 0)
      options.on_progress({done, own.units_done, own.units_total});
  };
  Executor this_process;
  CountResult result = count_board(board, {.options = options, .on_resume = resume}, this_process);
  if (!result.objection.empty()) throw Mismatch(result.objection);
  return result;
}

}  // namespace nqueens
