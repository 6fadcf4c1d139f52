// `merge` prints the total of some ledgers, and may put their records in one.
#include "nqueens/app/report.hpp"

namespace nqueens::app {
namespace {

struct MergeArguments {
  std::vector<std::string> inputs;
  std::optional<std::string> output;
  int plan = 0;
  bool json = false;

  bool has_folder() const { return std::ranges::any_of(inputs, ledger::is_folder); }
};

std::string_view way_to_finish(const MergeArguments& given) {
  if (given.has_folder()) return "'count --campaign' goes on from here";
  if (given.output) return "finish the shards, or run 'count' on the merged ledger";
  if (given.inputs.size() == 1) return "'count' with this ledger goes on from here";
  return "finish the shards, or merge with -o and 'count' on that";
}

Exit run_merge(const MergeArguments& given) {
  const Merged result = merge_paths(
      given.inputs, {.output = given.output, .on_warning = warn, .plan = given.plan}, open_input);
  const auto& [merged, total] = result;
  report_faults(merged);

  const std::string& solver = merged.problem().solver;
  const Coverage coverage = merged.coverage();
  if (given.json)
    to_json(result).print();
  else if (total.outcome() == Outcome::kDone)
    print("{}\n", total.partial_count);
  flush();

  const std::string status =
      fmt::format("N = {} by {}: {}", total.size, solver, describe(coverage));
  if (total.outcome() == Outcome::kFailed)
    explain_rejection(total, given.has_folder());
  else if (total.complete)
    note("{}{}", status, checks_passed(total));
  else
    error("{}; with {} missing there is no count; {}", status,
          coverage.units_total - coverage.units_done, way_to_finish(given));
  return exit_for(total.outcome());
}

}  // namespace

void add_merge_command(Program& program) {
  auto given = std::make_shared<MergeArguments>();
  Command command =
      program.command("merge", "Add up ledgers",
                      {"nqueens merge a.ledger b.ledger", "nqueens merge q26 -o q26.ledger"});
  command
      .option(
          "LEDGER", "", "A campaign's folder, or ledgers of one count; they may be in use",
          [given](const std::string& path) { given->inputs.push_back(path); }, Times::kAtLeastOnce)
      .text("-o,--output", "FILE", "Put all the records in one ledger, which count can finish",
            given->output);
  command.number("--plan", "V",
                 "The plan to take from a campaign (default: the first that is whole)", given->plan,
                 {1, UINT16_MAX});
  add_json_flag(command, given->json);
  command.action([given] { return run_merge(*given); });
}

}  // namespace nqueens::app
