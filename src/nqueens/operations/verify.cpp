#include "nqueens/operations/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "nqueens/core/board.hpp"
#include "nqueens/known.hpp"
#include "nqueens/operations/breakdown.hpp"
#include "nqueens/run/runner.hpp"
#include "nqueens/run/share.hpp"
#include "nqueens/solutions/symmetry.hpp"
#include "nqueens/solvers/rows/rows.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

using Counts = std::vector<Count>;

// One question, and the answer that it must get. Both functions may throw Stopped.
struct Case {
  int size = 0;
  std::function<Counts()> expected, actual;
};

struct Check {
  std::string name, solver;
  support::Isa isa;
  int plan = 0;
  std::vector<Case> cases = {};  // by rising size
  std::string device = "cpu";
};

constexpr int kQuickSize = 11;  // every solver counts it in a blink

struct RowSet {
  int size;
  std::uint64_t black_rows;
  Count count;
};

// From bench/baselines/scalar_split.cpp, which shares no code with any solver.
constexpr std::array<RowSet, 11> kRowSets = {{
    {12, 0xa4d, 46},
    {13, 0x11ad, 74},
    {16, 0x187b, 836},
    {20, 0x7a079, 496624},
    {21, 0x1997c2, 1873520},
    {24, 0x637c68, 195206009},
    {24, 0xbab457, 105896998},
    {25, 0x1d2658b, 1383899112},
    {26, 0x19cf692, 3331436121},
    {27, 0x5f66884, 2673489262},
    {28, 0xa5f930c, 120543077284},
}};

// A row set is so small a part of its board that it takes as long as an open one this much smaller.
constexpr int kRowSetBonus = 5;

// The largest open board for a solver, such that all take roughly as long.
int reach(std::string_view solver, int max_size) {
  const int handicap = solver == "split" ? 0 : solver == "vector" ? 1 : solver == "bitmask" ? 2 : 4;
  return std::max(max_size - handicap, std::min(max_size, kQuickSize));
}

std::function<Counts()> answer(const Counts& counts) {
  return [counts] { return counts; };
}

// A queen off the middle, a blocked corner, and a broken diagonal: no symmetry is left.
Board constrained_board(int size) {
  Board board(size);
  board.place(size / 3, size / 2).block(size - 1, 0);
  for (int row = 0; row < size; row += 2) board.block(row, (row + 2) % size);
  return board;
}

// count() takes the best kernel of a family, and this must reach the others too.
Count count_with(const Solver& solver, const support::Isa& isa, const Board& board,
                 const VerifyOptions& options) {
  const auto plan = solver.make_plan(board, isa);
  const std::vector<Unit> units = all_units(*plan);
  Tally tally;
  const auto add = [&](const Record& record) { tally.add(record); };
  run_units(*plan, solver.threaded ? options.threads : 1, each_of(units), add, options.stop);
  poll(options.stop);
  return tally.sum;
}

void add_checks(const Solver& solver, const support::Isa& isa, const VerifyOptions& options,
                std::vector<Check>& checks) {
  const auto ask = [&](const Board& board, const std::function<Counts()>& expected) {
    return Case{board.size(), expected,
                [=] { return Counts{count_with(solver, isa, board, options)}; }};
  };
  const std::string name(solver.name);
  const int largest = reach(name, options.max_size);

  Check open{"known counts", name, isa, solver.plan_version};
  for (int size = 0; size <= largest; ++size)
    open.cases.push_back(ask(Board(size), answer({known_counts(size).all.value()})));

  Check row_sets{"black rows", name, isa, solver.plan_version};
  for (const auto& [size, rows, count] : kRowSets)
    if (size <= std::min(options.max_size, largest + kRowSetBonus))
      row_sets.cases.push_back(ask(with_black_rows(Board(size), rows), answer({count})));

  Check constrained{"constraints", name, isa, solver.plan_version};
  for (int size = 1; name != "reference" && size <= std::min(largest, kQuickSize + 1); ++size) {
    const Board board = constrained_board(size);
    constrained.cases.push_back(ask(
        board, [board, stop = options.stop] { return Counts{count_reference(board, {}, stop)}; }));
  }
  checks.insert(checks.end(), {open, row_sets, constrained});
}

constexpr support::Isa kCuda{"cuda", "cuda", 0};

// The subtotals of these units, or of all. A GPU that is retired has failed the check.
Counts count_by_split(int size, int plan, std::vector<Unit> units, const std::string& device,
                      const VerifyOptions& options) {
  std::string retirement;
  const Job job =
      job_for(Board(size), {.solver = "split",
                            .isa = std::string(options.isas.front().family),
                            .threads = options.threads,
                            .plan = plan,
                            .on_warning = [&](const std::string& text) { retirement = text; },
                            .device = device});
  if (units.empty()) units = all_units(*job.plan);
  Counts found(units.size());
  const auto keep = [&](const Record& record) {
    found[std::ranges::lower_bound(units, record.unit) - units.begin()] = record.subtotal;
  };
  try {
    job.run(each_of(units), keep, options.stop);
  } catch (const DeviceFailure&) {
    throw DeviceFailure(retirement.substr(0, retirement.find(';')));
  }
  poll(options.stop);
  return found;
}

void add_gpu_checks(const std::string& device, const VerifyOptions& options,
                    std::vector<Check>& checks) {
  for (const int plan : {1, 2}) {
    Check& check = checks.emplace_back(Check{"known counts", "split", kCuda, plan, {}, device});
    for (int size = 0; size <= options.max_size; ++size)
      check.cases.push_back({size, answer({known_counts(size).all.value()}), [=] {
                               const Counts all = count_by_split(size, plan, {}, device, options);
                               return Counts{std::reduce(all.begin(), all.end())};
                             }});
  }
}

void add_unit_checks(const std::string& device, const VerifyOptions& options,
                     std::vector<Check>& checks) {
  const support::Isa isa = device == "cpu" ? options.isas.front() : kCuda;
  for (const PinnedUnits& pinned : pinned_units()) {
    Counts subtotals;
    std::vector<Unit> units;
    for (const auto& [unit, subtotal] : pinned.units) {
      units.push_back(unit);
      subtotals.push_back(subtotal);
    }
    const auto count = [=] {
      return count_by_split(pinned.size, pinned.plan, units, device, options);
    };
    checks.push_back(
        {"units", "split", isa, pinned.plan, {{pinned.size, answer(subtotals), count}}, device});
  }
}

Counts parts_of(const CountInParts& result) {
  if (!result.total.count) throw Stopped();
  return result.parts;
}

std::string describe(const Counts& counts) {
  std::string text;
  for (const Count count : counts) text.append(text.empty() ? "" : " ").append(to_string(count));
  return text.empty() ? "nothing" : text;
}

void add_breakdown_checks(const VerifyOptions& options, std::vector<Check>& checks) {
  const support::Isa best = options.isas.front(), scalar = support::choose_isa("scalar");
  const CountOptions how{
      .isa = std::string(best.family), .threads = options.threads, .stop = options.stop};

  Check symmetric{"symmetric", "auto", scalar}, unique{"unique", "auto", best};
  for (int size = 0; size <= options.max_size; ++size) {
    const KnownCounts known = known_counts(size);
    symmetric.cases.push_back(
        {size, answer({known.half_turn.value(), known.quarter_turn.value()}), [=] {
           const SymmetricCounts turns = count_symmetric(size, how);
           return Counts{turns.half_turn, turns.quarter_turn};
         }});
    if (size > reach("bitmask", options.max_size) || !known.unique) continue;
    unique.cases.push_back({size, answer({*known.unique}), [=] {
                              const std::optional<Count> all = count(Board(size), how).count;
                              if (!all) throw Stopped();
                              const std::optional<Count> classes =
                                  count_unique(size, *all, count_symmetric(size, how));
                              return classes ? Counts{*classes} : Counts{};
                            }});
  }

  Check columns{"by column", "auto", best}, profile{"profile", "auto", scalar};
  const auto add = [&](Check& check, auto count_parts, int size, const Counts& parts) {
    if (size > options.max_size) return;
    check.cases.push_back(
        {size, answer(parts), [=] { return parts_of(count_parts(Board(size), how)); }});
  };
  // OEIS A059963 and A319284.
  add(columns, count_by_column, 8, {4, 8, 16, 18, 18, 16, 8, 4});
  add(columns, count_by_column, 11, {96, 219, 209, 295, 346, 350, 346, 295, 209, 219, 96});
  add(profile, count_profile, 8, {1, 8, 42, 140, 344, 568, 550, 312, 92});
  add(profile, count_profile, 12,
      {1, 12, 110, 756, 4080, 16852, 52856, 120104, 195270, 222720, 160964, 68264, 14200});

  checks.insert(checks.end(), {symmetric, unique, columns, profile});
}

std::optional<std::string> find_fault(const Check& check) try {
  for (const Case& question : check.cases) {
    const Counts expected = question.expected(), actual = question.actual();
    if (actual != expected)
      return fmt::format("N = {} gave {}, not {}", question.size, describe(actual),
                         describe(expected));
  }
  return std::nullopt;
} catch (const DeviceFailure& failure) {
  return failure.what();
}

}  // namespace

// Two different sets of kernels agree on each.
std::vector<PinnedUnits> pinned_units() {
  return {
      {25,
       1,
       {{1003, 3148}, {7749, 1581888}, {33163, 14532372}, {151080, 85884340}, {190274, 821040}}},
      {25, 2, {{8835, 34317596}, {190780, 669930}}},
      {26,
       1,
       {{240, 612326268},
        {57410, 204441480},
        {95009, 133719020},
        {95014, 117492800},
        {95020, 118886648}}},
      {26, 2, {{57310, 166876792}}},
      {27,
       1,
       {{1795, 20820},
        {14006, 40454564},
        {46180, 1604014032},
        {212506, 9631833872},
        {429431, 12477977180},
        {600260, 978898811148},
        {600271, 996221088888},
        {615642, 702180244}}},
      {27, 2, {{12842, 1580960}, {209085, 189752}, {613049, 67889936}}},
      {28, 1, {{106278, 801254772}, {268528, 470008120}, {340480, 695108}}},
      {28, 2, {{340500, 76088}}},
      {29, 1, {{462714, 2766423268}, {1118022, 81553396564}}},
      {29, 2, {{463662, 32445095880}}},
      {30, 1, {{111, 2493268500}, {1111393, 363223028}}},
      {30, 2, {{20, 1872507854}, {1111350, 35617720}}},
      {31, 1, {{987000, 33582124124}, {2785000, 230090646348}, {5410000, 145149691238}}},
      {31, 2, {{987000, 152302468716}, {2800000, 8556498759032}, {7719500, 19147911704}}},
      {32, 1, {{24, 10267253102}, {3346215, 3422523414}}},
      {32, 2, {{4, 42485905888}, {3346187, 16807780}}},
  };
}

VerifyReport verify(VerifyOptions options) {
  options.threads = support::resolve_threads(options.threads);
  const std::vector<support::Isa> scalar = {support::choose_isa("scalar")};
  std::vector<Check> checks;
  const Devices devices = choose_devices(options.device);
  if (devices.cpu) {
    for (const Solver& solver : options.solvers)
      for (const support::Isa& isa : solver.vectorised ? options.isas : scalar)
        add_checks(solver, isa, options, checks);
    add_breakdown_checks(options, checks);
    if (options.large) add_unit_checks("cpu", options, checks);
  }
  for (const Gpu& gpu : devices.gpus) {
    add_gpu_checks(gpu.device(), options, checks);
    if (options.large) add_unit_checks(gpu.device(), options, checks);
  }
  std::erase_if(checks, [](const Check& check) { return check.cases.empty(); });

  VerifyReport report{
      .outcome = Outcome::kDone, .threads = options.threads, .planned = checks.size()};
  try {
    for (const Check& check : checks) {
      poll(options.stop);
      const support::Stopwatch clock;
      const std::optional<std::string> fault = find_fault(check);
      report.checks.push_back({check.name, check.solver, check.plan, check.isa,
                               check.cases.front().size, check.cases.back().size, fault,
                               clock.seconds(), check.device});
      report.failed += fault.has_value();
      if (options.on_check) options.on_check(report);
    }
  } catch (const Stopped&) {
    report.outcome = Outcome::kIncomplete;
  }
  if (report.failed > 0) report.outcome = Outcome::kFailed;
  return report;
}

}  // namespace nqueens
