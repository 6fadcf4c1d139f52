// Holds a sum against the published counts, their trend and its own records; and merges ledgers.
#include "nqueens/operations/total.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>

#include "nqueens/known.hpp"
#include "nqueens/ledger/writer.hpp"
#include "nqueens/operations/solvers.hpp"

namespace nqueens {
namespace {

// Q(N) is about (0.143 N)^N (Simkin), so Q(N) / Q(N - 1) is about 0.143 e N. Carried three sizes on
// from any known count of N = 16 or more, that is off by under 2%.
double trend(int size) {
  const std::optional<Count> known = known_counts(size).all;
  return known ? static_cast<double>(*known) : 0.389 * size * trend(size - 1);
}

// Of a sum that is not complete, only that it is too large can be told.
Verdict verdict_on(const Board& board, Count sum, bool complete) {
  const KnownCounts known = known_counts(board.size());
  if (!complete || !board.is_open() || !known.half_turn)
    return sum > most_solutions(board) ? Verdict::kTooLarge : Verdict::kUnchecked;
  if (known.all) return sum == *known.all ? Verdict::kMatch : Verdict::kMismatch;
  const auto [least, most] = plausible_totals(board.size());
  if (sum < least || sum > most) return Verdict::kOffTrend;
  // That sum is 8 times the number of unique solutions.
  return (sum + *known.half_turn + 2 * *known.quarter_turn) % 8 == 0 ? Verdict::kPassesWeakChecks
                                                                     : Verdict::kFailsModulo8;
}

std::string_view known_count_name(int size) {
  if (size == 28) return "the count that two projects reported in 2026 (not seen in the OEIS)";
  if (size == 29) return "the count that one project reported in 2026 (not seen in the OEIS)";
  return "the known count";
}

// Empty for a verdict that is not against the sum.
std::string reason_against(Verdict verdict, const Board& board) {
  const int size = board.size();
  switch (verdict) {
    case Verdict::kUnchecked:
    case Verdict::kMatch:
    case Verdict::kPassesWeakChecks: break;
    case Verdict::kMismatch:
      return fmt::format("{} is {}", known_count_name(size), *known_counts(size).all);
    case Verdict::kTooLarge:
      return fmt::format("this board cannot have more than {}", most_solutions(board));
    case Verdict::kOffTrend: {
      const auto [least, most] = plausible_totals(size);
      return fmt::format("the trend of the known counts puts it between {:.2g} and {:.2g}",
                         static_cast<double>(least), static_cast<double>(most));
    }
    case Verdict::kFailsModulo8:
      return "the symmetric counts rule that out, by the weak check modulo 8";
  }
  return "";
}

// `ledgers` has read every input, and gains the records of the output and the audit files.
Total merge_records(ledger::Ledger& ledgers, const MergeOptions& options) try {
  job_to_read(ledgers.problem(), ledgers.sources().front().name);  // the header must be true
  if (!options.output) {
    ledger::read_audit_files(ledgers, options.stop);
    return judge_total(ledgers);
  }

  ledger::File output(*options.output);
  const auto is_output = [&output](const ledger::Source& source) {
    std::error_code unknown;
    return source.name != "-" && std::filesystem::equivalent(source.name, output.path(), unknown);
  };
  if (std::ranges::none_of(ledgers.sources(), is_output)) output.read_into(ledgers, options.stop);
  ledger::read_audit_files(ledgers, options.stop);
  if (!ledgers.conflicts().empty()) return judge_total(ledgers);
  output.complete_from(ledgers, options.on_warning, ledger::RunLine::start(ledger::kMerging));
  if (output.was_disturbed())
    support::refuse<support::FileFailure>("{} was removed or changed during the merge; merge again",
                                          support::quote(output.path()));
  return judge_total(ledgers);
} catch (const Stopped&) {
  return judge_total(ledgers.problem().board, ledgers.tally().sum, /*complete=*/false);
}

}  // namespace

Band plausible_totals(int size) {
  if (const std::optional<Count> known = known_counts(size).all) return {*known, *known};
  return {static_cast<Count>(trend(size) / 2), static_cast<Count>(trend(size) * 2)};
}

Count most_solutions(const Board& board) {
  const int size = board.size();
  // N!, or less where rows have few squares.
  Count most = 1;
  for (int row = 0; row < size; ++row) {
    const int choices = std::min(std::popcount(board.allowed(row)), size - row);
    if (__builtin_mul_overflow(most, choices, &most)) most = ~Count{0};
  }
  return size <= kLargestProjected ? std::min(most, plausible_totals(size).most) : most;
}

Total judge_total(const Board& board, Count sum, bool complete, const std::string& contradiction) {
  Total total{{}, sum, board.size(), complete, verdict_on(board, sum, complete)};
  const std::string reason = reason_against(total.verdict, board);
  if (!contradiction.empty()) {
    total.objection = fmt::format("there is no count for N = {}: {}", total.size, contradiction);
    if (reason.empty()) total.verdict = Verdict::kUnchecked;
  } else if (!reason.empty()) {
    total.objection = fmt::format("the {} for N = {} is {}, but {}",
                                  complete ? "total" : "sum so far", total.size, sum, reason);
  } else if (complete) {
    total.count = sum;
  }
  return total;
}

Total judge_total(const ledger::Ledger& ledger) {
  const auto& conflicts = ledger.conflicts();
  std::string contradiction;
  for (const auto& [part, run] : ledger.parts())
    if (part.differs())
      contradiction =
          fmt::format("an audit found that the kernels miscount a part of unit {}", part.unit);
  if (!conflicts.empty())
    contradiction = fmt::format("records are in conflict ({} in all)", conflicts.size());
  Total total =
      judge_total(ledger.problem().board, ledger.tally().sum, ledger.is_complete(), contradiction);
  if (!conflicts.empty()) total.conflict = conflicts.begin()->first;
  return total;
}

std::optional<bool> plans_agree(const std::vector<const ledger::Ledger*>& plans) {
  std::vector<Count> sums;
  for (const ledger::Ledger* plan : plans)
    if (plan->is_complete() && !plan->is_disputed()) sums.push_back(plan->tally().sum);
  if (sums.size() < 2) return std::nullopt;
  return std::ranges::min(sums) == std::ranges::max(sums);
}

Total judge_total(const ledger::Ledger& ledger, const std::vector<const ledger::Ledger*>& plans) {
  Total total = judge_total(ledger);
  if (total.outcome() != Outcome::kDone || plans_agree(plans).value_or(true)) return total;
  std::string sums;
  for (const ledger::Ledger* plan : plans)
    if (plan->is_complete())
      sums += fmt::format("{} plan {} of {} gives {}", sums.empty() ? "" : ", and",
                          plan->problem().plan_version, plan->problem().solver, plan->tally().sum);
  return judge_total(ledger.problem().board, total.partial_count, true,
                     "the plans disagree:" + sums);
}

Total judge_total(const ledger::Ledger& ledger, const std::deque<ledger::Ledger>& plans) {
  std::vector<const ledger::Ledger*> all;
  all.reserve(plans.size());
  for (const ledger::Ledger& plan : plans) all.push_back(&plan);
  return judge_total(ledger, all);
}

void credit_to(const ledger::RunLine& line, Setting& setting) {
  setting.isa = line.value("isa");
  setting.threads = static_cast<int>(line.number("threads").value_or(0));
}

std::string time_text(const DeviceTime& time) {
  std::string cores = support::format_duration(time.core_seconds) + " of core time";
  if (time.gpu_seconds == 0) return cores;
  return fmt::format("{}{} of GPU time", time.core_seconds > 0 ? cores + " and " : "",
                     support::format_duration(time.gpu_seconds));
}

std::string checks_passed(const Total& total) {
  if (total.verdict == Verdict::kMatch)
    return fmt::format("; it matches {}", known_count_name(total.size));
  if (total.verdict == Verdict::kPassesWeakChecks)
    return "; no count is known, and it passes the weak checks: near the trend, and right modulo 8";
  return "";
}

Merged merge_paths(const std::vector<std::string>& paths, const MergeOptions& options,
                   const ledger::Opener& open) {
  if (paths.empty()) support::refuse("there is no ledger to merge");
  std::deque<ledger::Ledger> plans = ledger::read_plans(paths, options.stop, open);
  const auto whole = std::ranges::find_if(plans, &ledger::Ledger::is_complete);
  ledger::Ledger& chosen =
      options.plan == 0 && whole != plans.end() ? *whole : ledger::choose_plan(plans, options.plan);
  Total total = merge_records(chosen, options);
  if (total.outcome() == Outcome::kDone) total = judge_total(chosen, plans);
  return {std::move(chosen), total};
}

std::optional<Count> merge(const std::vector<std::string>& ledgers,
                           const MergeOptions& options) try {
  const Total total = merge_paths(ledgers, options).total;
  if (!total.objection.empty()) throw Mismatch(total.objection);
  return total.count;
} catch (const Stopped&) {
  return std::nullopt;
}

}  // namespace nqueens
