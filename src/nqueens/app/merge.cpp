#include "nqueens/operations/merge.hpp"

#include "nqueens/app/report.hpp"

namespace nqueens::app {
namespace {

struct Arguments {
  std::vector<std::string> inputs;
  std::optional<std::string> output;
  bool json = false;
};

std::string_view way_to_finish(const Arguments& given) {
  if (given.output) return "finish the shards, or run 'count' on the merged ledger";
  if (given.inputs.size() == 1) return "'count' with this ledger goes on from here";
  return "finish the shards, or merge with -o and 'count' on that";
}

Exit run(const Arguments& given) {
  ledger::Ledger merged;
  for (const std::string& path : given.inputs) read_ledger(path, merged);
  const Total total = merge_records(merged, {.output = given.output, .on_warning = warn});
  report_faults(merged);

  const std::string& solver = merged.problem().solver;
  const ledger::Coverage coverage = merged.coverage();
  if (given.json)
    add_keys(to_json(total).set("solver", solver).set("plan", merged.problem().plan_version),
             coverage)
        .print();
  else if (total.outcome() == Outcome::kDone)
    print("{}\n", total.sum);
  flush();

  const std::string status =
      fmt::format("N = {} by {}: {}", total.size, solver, describe(coverage));
  if (total.outcome() == Outcome::kFailed)
    explain_rejection(total);
  else if (total.complete)
    note("{}{}", status, checks_passed(total));
  else
    error("{}; with {} missing there is no count; {}", status,
          coverage.units - coverage.tally.units_done, way_to_finish(given));
  return exit_for(total.outcome());
}

}  // namespace

void add_merge_command(Program& program) {
  auto given = std::make_shared<Arguments>();
  Command command =
      program.command("merge", "Add up ledgers",
                      {"nqueens merge q26/*.ledger", "nqueens merge q26/*.ledger -o q26.ledger"});
  command
      .option(
          "LEDGER", "", "Ledgers of one count, of any shards; they may be in use",
          [given](const std::string& path) { given->inputs.push_back(path); }, Times::kAtLeastOnce)
      .text("-o,--output", "FILE", "Put all the records in one ledger, which count can finish",
            given->output);
  add_json_flag(command, given->json);
  command.action([given] { return run(*given); });
}

}  // namespace nqueens::app
