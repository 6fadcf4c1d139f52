// The functions of nqueens.h for N-queens boards and their ledgers.
#include <fmt/format.h>

#include "bindings/c/call.hpp"
#include "nqueens/audit.hpp"
#include "nqueens/core/board.hpp"
#include "nqueens/estimate.hpp"
#include "nqueens/ledgers.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/solutions/find.hpp"

using namespace nqueens;
using namespace nqueens::c;

namespace {

Puzzle puzzle_of(const nqueens_board* given) {
  const nqueens_board board = read(given, "board");
  Puzzle puzzle{board.n};
  for (const auto [row, column] : items(board.placed, board.placed_count, "placed"))
    puzzle.queens.push_back({row, column});
  for (const auto [row, column] : items(board.blocked, board.blocked_count, "blocked"))
    puzzle.blocked.push_back({row, column});
  for (int row = 0; board.allowed != nullptr && row < board.n; ++row)
    for (int column = 0; column < board.n; ++column)
      if (board.allowed[static_cast<std::size_t>(row) * board.n + column] == 0)
        puzzle.blocked.push_back({row, column});
  return puzzle;
}

std::optional<std::string> text_of(const char* pointer) {
  return pointer != nullptr ? std::optional<std::string>(pointer) : std::nullopt;
}

CountOptions count_options(Call& call) {
  const nqueens_options& given = call.options;
  const auto warn = [&call](const std::string& text) {
    const std::scoped_lock lock(call.callbacks());
    if (call.options.warning != nullptr) call.options.warning(text.c_str(), call.options.context);
  };
  return {.solver = Call::or_auto(given.solver),
          .isa = Call::or_auto(given.isa),
          .threads = given.threads,
          .memory = given.memory,
          .stop = call.stop(),
          .on_progress = [&call](const Progress& now) { call.reach(now.fraction); },
          .plan = given.plan,
          .unique = given.unique != 0,
          .ledger = text_of(given.ledger),
          .shard = {given.shard_index, std::max(given.shard_count, 1U)},
          .on_warning = warn,
          .campaign = text_of(given.campaign),
          .device = Call::or_auto(given.device)};
}

std::vector<std::string> paths_of(const char* const* paths, std::size_t count) {
  std::vector<std::string> all;
  for (const char* path : items(paths, count, "paths"))
    all.emplace_back(required(path, "paths[i]"));
  return all;
}

nqueens_total halves_of(Count count) {
  return {static_cast<std::uint64_t>(count >> 64), static_cast<std::uint64_t>(count)};
}

nqueens_code hand_over(const std::optional<Count>& count, nqueens_total* total) {
  if (!count) return NQUEENS_INCOMPLETE;
  *total = halves_of(*count);
  return NQUEENS_OK;
}

nqueens_standing standing_of(const Status& found) {
  const auto running = std::ranges::count(found.ledgers, true, &Status::Ledger::running);
  return {.struct_size = 0,
          .n = found.size,
          .plan = found.plan,
          .has_count = found.count.has_value(),
          .plans_agree = found.plans_agree ? *found.plans_agree : -1,
          .count = halves_of(found.count.value_or(0)),
          .units_done = found.units_done,
          .units_total = found.units_total,
          .units_confirmed = found.units_confirmed,
          .ledgers = found.ledgers.size(),
          .ledgers_running = static_cast<std::uint64_t>(running),
          .core_seconds = found.core_seconds,
          .core_seconds_left = found.core_seconds_left.value_or(-1),
          .seconds_left = found.seconds_left.value_or(-1),
          .gpu_seconds = found.gpu_seconds};
}

AuditRequest audit_request(const nqueens_sample* pointer, Call& call) {
  const nqueens_sample given = pointer != nullptr ? read(pointer, "sample") : nqueens_sample{};
  const std::span units = items(given.units, given.unit_count, "units");
  const CountOptions how = count_options(call);
  return {.method = text_of(given.method).value_or("plain"),
          .sample = text_of(given.size),
          .seed = given.seed != nullptr ? std::optional(*given.seed) : std::nullopt,
          .units = {units.begin(), units.end()},
          .plan = how.plan,
          .ledger = how.ledger,
          .shard = how.shard,
          .time_limit = call.time_limit(),
          .isa = how.isa,
          .threads = how.threads,
          .memory = how.memory,
          .stop = how.stop,
          .on_progress = how.on_progress,
          .on_warning = how.on_warning,
          .device = how.device};
}

nqueens_findings findings_of(const AuditResult& found) {
  return {.struct_size = 0,
          .units_audited = found.units_audited,
          .parts_audited = found.parts_audited,
          .units_total = found.units_total,
          .audited_count = halves_of(found.audited_count),
          .units_differing = found.differing_units.size(),
          .first_differing_unit = found.differing_units.empty() ? 0 : found.differing_units[0],
          .seed = found.seed.value_or(0)};
}

}  // namespace

char* nqueens_total_text(nqueens_total total, char* text) {
  if (text != nullptr) *fmt::format_to(text, "{}", Count{total.high} << 64 | total.low) = '\0';
  return text;
}

nqueens_code nqueens_count(const nqueens_board* board, const nqueens_options* options,
                           nqueens_total* total) {
  return guard([=] {
    Call call(options);
    const Board allowed = puzzle_of(board).board();
    required(total, "total");
    const CountOptions how = count_options(call);
    CountResult result;
    const nqueens_code code = call.run([&] {
      result = count(allowed, how);
      return result.share_complete;
    });
    return code == NQUEENS_OK ? hand_over(how.unique ? result.unique : result.count, total) : code;
  });
}

nqueens_code nqueens_solutions(const nqueens_board* board, const nqueens_options* options,
                               nqueens_visitor visit) {
  return guard([=] {
    Call call(options);
    const Board allowed = puzzle_of(board).board();
    required(visit, "visit");
    const std::span after(call.options.after, call.options.after != nullptr ? allowed.size() : 0);
    const ListOptions how = {.solver = Call::or_auto(call.options.solver),
                             .unique = call.options.unique != 0,
                             .threads = call.options.threads,
                             .stop = call.stop(),
                             .on_progress = [&](double fraction) { call.reach(fraction); },
                             .after = {after.begin(), after.end()}};
    const auto pass_on = [&](std::span<const int> columns) {
      const std::scoped_lock lock(call.callbacks());
      return visit(columns.data(), allowed.size(), call.options.context) == 0;
    };
    return call.run([&] { return for_each_solution(allowed, pass_on, how); });
  });
}

nqueens_code nqueens_solve(const nqueens_board* board, const nqueens_options* options,
                           int* columns) {
  return guard([=] {
    Call call(options);
    const Puzzle puzzle = puzzle_of(board);
    if (puzzle.size > 0) required(columns, "columns");
    SolveResult found;
    const nqueens_code code = call.run([&] {
      found = solve(puzzle, {.threads = call.options.threads,
                             .stop = call.stop(),
                             .on_progress = [&](double fraction) { call.reach(fraction); }});
      return found.complete;
    });
    if (code != NQUEENS_OK) return code;
    if (!found.columns) return NQUEENS_NO_SOLUTION;
    std::ranges::copy(*found.columns, columns);
    return NQUEENS_OK;
  });
}

nqueens_code nqueens_check(const int* columns, int n, std::size_t count, std::uint8_t* verdicts) {
  return guard([=] {
    if (n < 0) support::refuse("a board's size must be at least 0, not {}", n);
    const std::span all = items(columns, count * n, "columns");
    for (std::size_t i = 0; std::uint8_t& verdict : items(verdicts, count, "verdicts"))
      verdict = is_solution(all.subspan(i++ * n, n));
    return NQUEENS_OK;
  });
}

int nqueens_gpus() {
  int gpus = 0;
  guard([&gpus] {
    gpus = static_cast<int>(gpu_names().size());
    return NQUEENS_OK;
  });
  return gpus;
}

nqueens_code nqueens_estimate(const nqueens_board* board, double seconds,
                              const nqueens_options* options, nqueens_forecast* forecast) {
  return guard([=] {
    Call call(options);
    const Board allowed = puzzle_of(board).board();
    common_size(forecast, "forecast");
    const auto plain = [](const Interval& of) {
      return nqueens_interval{of.value, of.low, of.high};
    };
    return call.run([&] {
      const std::optional<Estimate> found = estimate(allowed, seconds, count_options(call));
      if (found)
        write(forecast,
              {0, plain(found->core_seconds), plain(found->wall_seconds), plain(found->count),
               found->memory, found->units_total, plain(found->gpu_seconds)});
      return found.has_value();
    });
  });
}

nqueens_code nqueens_merge(const char* const* paths, std::size_t path_count,
                           const nqueens_options* options, nqueens_total* total) {
  return guard([=] {
    Call call(options);
    required(total, "total");
    const CountOptions how = count_options(call);
    std::optional<Count> found;
    const nqueens_code code = call.run([&] {
      found = merge(
          paths_of(paths, path_count),
          {.output = how.ledger, .stop = how.stop, .on_warning = how.on_warning, .plan = how.plan});
      return found || !how.stop.stop_requested();
    });
    return code == NQUEENS_OK ? hand_over(found, total) : code;
  });
}

nqueens_code nqueens_status(const char* const* paths, std::size_t path_count,
                            const nqueens_options* options, nqueens_standing* standing) {
  return guard([=] {
    Call call(options);
    common_size(standing, "standing");
    return call.run([&] {
      const std::optional<Status> found = status(paths_of(paths, path_count), call.stop());
      if (!found) return false;
      write(standing, standing_of(*found));
      if (!found->objection.empty()) throw Mismatch(found->objection);
      return true;
    });
  });
}

nqueens_code nqueens_audit(const char* path, const nqueens_sample* sample,
                           const nqueens_options* options, nqueens_findings* findings) {
  return guard([=] {
    Call call(options);
    const AuditRequest request = audit_request(sample, call);
    if (findings != nullptr) common_size(findings, "findings");
    const auto work = [&] {
      const AuditResult found = audit(required(path, "path"), request);
      if (findings != nullptr) write(findings, findings_of(found));
      if (!found.objection.empty()) throw Mismatch(found.objection);
      return found.passed;
    };
    return call.run(work, /*work_keeps_time=*/true);
  });
}
