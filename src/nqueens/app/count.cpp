// `count` prints the number of solutions of a board, or of each in a range of sizes.
#include "nqueens/operations/count.hpp"

#include <algorithm>

#include "nqueens/app/arguments.hpp"
#include "nqueens/app/options.hpp"
#include "nqueens/app/report.hpp"
#include "nqueens/core/board.hpp"
#include "nqueens/ledger/folder.hpp"

namespace nqueens::app {
namespace {

using support::refuse;

struct CountArguments {
  std::optional<int> size, last_size;  // the latter of a range
  BoardOptions constraints;
  std::optional<std::uint64_t> black_rows;
  CountRequest request;
  std::optional<double> time_limit;
  std::optional<Shard> shard;
  bool json = false;
};

// The ledger or the campaign that keeps the work.
const std::optional<std::string>& store_of(const CountRequest& request) {
  return request.options.campaign ? request.options.campaign : request.options.ledger;
}

// Without N that gives the size, and the constraints too unless there are others.
Board first_board(const CountArguments& arguments) {
  const BoardOptions& constraints = arguments.constraints;
  const std::optional<std::string>& path = store_of(arguments.request);
  if (arguments.size || constraints.file || !path) return constraints.board(arguments.size);
  const std::optional<Board> recorded = arguments.request.options.campaign
                                            ? ledger::board_of_campaign(*path)
                                            : board_of_ledger(*path);
  if (!recorded)
    refuse("there is no ledger {} yet; give the board's size N", support::quote(*path));
  const bool has_own = constraints.given() || arguments.black_rows;
  return has_own ? constraints.board(recorded->size()) : *recorded;
}

// In order. Refuses arguments that do not fit together, or do not suit one of them.
std::vector<Board> boards_of(const CountArguments& arguments) {
  const CountRequest& request = arguments.request;
  const bool is_range = arguments.size < arguments.last_size;
  if (request.options.campaign && (request.options.ledger || arguments.shard || request.units))
    refuse("--campaign deals out the units itself; leave out --ledger, --shard and --units");
  if (request.recount && !request.options.campaign) refuse("--recount needs --campaign DIR");
  if (is_range && request.options.campaign) refuse("a campaign needs a single N, not a range");
  if (arguments.shard && !request.options.ledger)
    refuse("--shard needs --ledger FILE, to keep its share for 'merge'");
  if (request.units && !request.options.ledger)
    refuse("--units needs --ledger FILE, to keep their subtotals");
  if (is_range && request.options.ledger) refuse("a ledger needs a single N, not a range");

  if (!arguments.json && request.options.unique + request.options.by_column + request.profile > 1)
    refuse(
        "--unique, --by-column and --profile print different things; give one of them, or add "
        "--json");

  std::vector<Board> boards = is_range
                                  ? arguments.constraints.boards(arguments.size.value_or(0),
                                                                 arguments.last_size.value_or(0))
                                  : std::vector{first_board(arguments)};
  for (Board& board : boards) {
    if (arguments.black_rows) board = with_black_rows(board, *arguments.black_rows);
    check_request(board, request);
  }
  return boards;
}

void print_lines(const CountResult& result, const CountRequest& request,
                 const std::string& prefix) {
  if (!request.options.by_column && !request.profile)
    return print("{}{}\n", prefix, result.unique.value_or(result.partial_count));
  const std::vector<Count>& counts = request.profile ? result.profile : result.by_column;
  for (std::size_t i = 0; i < counts.size(); ++i) print("{}{}\t{}\n", prefix, i, counts[i]);
}

std::string holdings(const CountRequest& request, const Coverage& share) {
  return fmt::format("{} holds {}{}", support::quote(*store_of(request)), describe(share),
                     request.share().is_partial() ? " for " + describe(request.share()) : "");
}

void explain(const Board& board, const CountRequest& request, const CountResult& result,
             std::string_view cause) {
  const auto& [solver, isa, threads, plan] = static_cast<const Setting&>(result);
  const std::string method = plan > 1 ? fmt::format("{}, plan {}", solver, plan) : solver;
  std::string means = method;
  if (threads > 0)
    means += fmt::format(", {}, {}", isa, support::format_quantity(threads, "thread"));
  if (const auto gpus = std::ranges::count_if(
          result.devices, [](const DeviceWork& device) { return device.name != "cpu"; }))
    means += ", " + support::format_quantity(gpus, "GPU");
  const std::string how =
      result.was_done ? fmt::format("from the ledger ({}, counted earlier)", method)
                      : fmt::format("in {} ({})", support::format_duration(result.seconds), means);
  if (!result.objection.empty())
    return explain_rejection(result, request.options.campaign.has_value());
  if (result.complete && request.options.campaign && !result.was_done)
    return note("N = {} {}, of whose {} units this worker counted {}{}", board.size(), how,
                result.share.units_total, result.units_counted + result.units_recounted,
                checks_passed(result));
  if (result.complete) return note("N = {} {}{}", board.size(), how, checks_passed(result));
  if (result.share_complete && result.share.units_total == 0)
    return note("{} is done: it gets none of the {} units", describe(request.share()),
                result.ledger->units_total);
  if (result.share_complete)
    return note("{} is done, {}: {} holds its {}; 'nqueens merge' adds up the {}",
                describe(request.share()), how, support::quote(*request.options.ledger),
                support::format_quantity(result.share.units_total, "unit"),
                request.units ? "ledgers" : "shards");

  std::string way_out = "a run with --ledger FILE can be resumed";
  if (request.options.by_column || request.profile || plan == 0) way_out = "give it more time";
  if (result.ledger)
    way_out = holdings(request, result.share) + ", and the same command resumes it";
  if (request.share().is_partial()) return error("{}: {}", cause, way_out);
  error("{}: N = {} is not finished, so there is no count; {}", cause, board.size(), way_out);
}

CountResult count_with_bar(const Board& board, CountRequest request, Executor& executor) {
  const Share share = request.share();
  ProgressBar bar(
      fmt::format("N = {}{}", board.size(), share.is_partial() ? ", " + describe(share) : ""),
      "units", ProgressBar::Pace::kUneven);
  std::uint64_t units_before = 0;
  request.options.on_progress = [&](const Progress& now) {
    bar.update(now.fraction, static_cast<double>(now.units_done - units_before));
  };
  request.on_resume = [&](const ledger::Ledger& held, const Coverage& own, double done) {
    report_damage(held);
    if (!held.entries().empty())
      note("{}: {}", request.options.campaign ? "joining" : "resuming", holdings(request, own));
    if (const Share last = held.last_run().share();
        !request.options.campaign && last.is_partial() && !share.is_partial() && !own.is_whole())
      note("its last run took only {}, and this one takes all units", describe(last));
    units_before = own.units_done;
    bar.start_from(done);
  };
  request.on_dispute = report_disputes;
  request.options.on_warning = warn;
  return count_board(board, request, executor);
}

Exit run_count(const CountArguments& arguments, Executor& executor) {
  const Interrupt interrupt(arguments.time_limit);
  const std::vector<Board> boards = boards_of(arguments);
  CountRequest request = arguments.request;
  request.options = executor.local_options(request.options);
  request.options.stop = interrupt.token();
  request.takes_campaigns_plan = !arguments.size && !arguments.constraints.file;
  // Too little memory for the end of a range is refused before its start.
  if (boards.size() > 1 && !request.profile) job_for(boards.back(), request.options);

  for (const Board& board : boards) {
    const CountResult result = count_with_bar(board, request, executor);
    if (store_of(request) && !result.ledger) {
      error("{}: the ledger was still being read, and is unchanged", interrupt.cause());
      return Exit::kIncomplete;
    }
    if (arguments.json)
      to_json(result, request.options).print();
    else if (result.count)
      print_lines(result, request, arguments.last_size ? fmt::format("{}\t", board.size()) : "");
    flush();
    explain(board, request, result, interrupt.cause());
    if (!result.share_complete) return result.objection.empty() ? Exit::kIncomplete : Exit::kNo;
  }
  return Exit::kDone;
}

}  // namespace

void add_count_command(Program& program, Executor& executor, const std::string& launcher) {
  using Text = const std::string&;
  auto given = std::make_shared<CountArguments>();
  CountRequest& request = given->request;
  Command command = program.command(
      "count", "Count the solutions",
      {launcher + " count 20", launcher + " count 4..16 --json", launcher + " count 12 --place 0,3",
       launcher + " count 24 --ledger q24.ledger --time-limit 8h",
       launcher + " count 26 --campaign q26"});
  command.option(
      "N", "",
      "The board's size, or a range A..B; up to 32, or with constraints 64 (default: the ledger's)",
      [given](Text text) { std::tie(given->size, given->last_size) = parse_sizes(text); });
  add_solver_option(command, request.options.solver);
  add_plan_option(command, request.options.plan, "the ledger's, or 1");
  add_device_option(command, request.options.device);
  add_threads_option(command, request.options.threads);
  add_isa_option(command, request.options.isa);
  add_json_flag(command, given->json);
  given->constraints.add_to(command);
  command
      .option("--black-rows", "HEX",
              "Demand a queen on black (row + column even) in exactly these rows",
              [given](Text text) { given->black_rows = support::parse_hex(text, "--black-rows"); })
      .flag("--unique", "Count up to rotation and reflection", request.options.unique)
      .flag("--by-column", "Count for each column of the first-row queen",
            request.options.by_column)
      .flag("--profile", "Count the nodes at each depth of the plain search tree", request.profile);
  add_memory_option(command, request.options.memory);
  command.text("--ledger", "FILE", "Keep finished work in this file, and resume from it",
               request.options.ledger);
  command
      .text("--campaign", "DIR",
            "Count in this folder, together with any other processes and machines that do",
            request.options.campaign)
      .text("--recount", "WHAT",
            "In a campaign, first count again the units that are 'disputed', or all those of a "
            "worker, a host or a device",
            request.recount);
  add_shard_option(command, given->shard, "Count");
  command.option("--units", "A..B", "Count only the units A to B, from 0; needs --ledger",
                 [&request](Text text) { request.units = parse_units(text); });
  add_time_limit_option(command, given->time_limit);
  command.action([given, &executor] {
    given->request.options.shard = given->shard.value_or(Shard{});
    return run_count(*given, executor);
  });
}

}  // namespace nqueens::app
