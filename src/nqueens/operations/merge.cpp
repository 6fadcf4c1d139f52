#include "nqueens/operations/merge.hpp"

#include <algorithm>
#include <filesystem>

#include "nqueens/ledger/audit_files.hpp"
#include "nqueens/operations/solvers.hpp"

namespace nqueens {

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
  return merge_paths(ledgers, options).total.accepted();
} catch (const Stopped&) {
  return std::nullopt;
}

}  // namespace nqueens
