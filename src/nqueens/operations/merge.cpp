#include "nqueens/operations/merge.hpp"

#include <algorithm>
#include <filesystem>

#include "nqueens/operations/solvers.hpp"
#include "support/lines.hpp"

namespace nqueens {

Total merge_records(ledger::Ledger& ledgers, const MergeOptions& options) try {
  job_to_read(ledgers.problem(), ledgers.sources().front().name);  // the header must be true
  if (!options.output) return judge_total(ledgers);

  ledger::File output(*options.output);
  const auto is_output = [&output](const ledger::Source& source) {
    std::error_code unknown;
    return source.name != "-" && std::filesystem::equivalent(source.name, output.path(), unknown);
  };
  if (std::ranges::none_of(ledgers.sources(), is_output)) output.read_into(ledgers, options.stop);
  if (!ledgers.conflicts().empty()) return judge_total(ledgers);
  output.complete_from(ledgers, options.on_warning, ledger::RunLine::start(ledger::kMerging));
  if (output.was_disturbed())
    support::refuse<support::FileFailure>("{} was removed or changed during the merge; merge again",
                                          support::quote(output.path()));
  return judge_total(ledgers);
} catch (const Stopped&) {
  return judge_total(ledgers.problem().board, ledgers.tally().sum, /*complete=*/false);
}

std::optional<Count> merge(const std::vector<std::string>& ledgers,
                           const MergeOptions& options) try {
  if (ledgers.empty()) support::refuse("there is no ledger to merge");
  ledger::Ledger records;
  for (const std::string& path : ledgers) {
    poll(options.stop);
    std::ifstream file = support::open_to_read(path);
    records.read(file, path, options.stop);
  }
  return merge_records(records, options).accepted();
} catch (const Stopped&) {
  return std::nullopt;
}

}  // namespace nqueens
