// `status` prints how a count stands, and the evidence for its total.
#include "nqueens/operations/status.hpp"

#include "nqueens/app/report.hpp"

namespace nqueens::app {
namespace {

struct StatusArguments {
  std::vector<std::string> inputs;
  bool json = false;
};

Exit run_status(const StatusArguments& given) {
  const Status found = status_of(given.inputs, {}, open_input, report_faults);
  given.json ? to_json(found).print() : print("{}", report(found));
  flush();
  for (const PlanStatus& plan : found.plans) {
    if (plan.objection.empty()) continue;
    explain_rejection(plan, std::ranges::any_of(given.inputs, ledger::is_folder));
    return Exit::kNo;
  }
  return Exit::kDone;
}

}  // namespace

void add_status_command(Program& program) {
  auto given = std::make_shared<StatusArguments>();
  Command command =
      program.command("status", "Show how a count stands, and the evidence for its total",
                      {"nqueens status q26", "nqueens status q24.ledger second.ledger"});
  command.option(
      "LEDGER", "",
      "A campaign's folder, or ledgers of one board and of its audits; they may be in use",
      [given](const std::string& path) { given->inputs.push_back(path); }, Times::kAtLeastOnce);
  add_json_flag(command, given->json);
  command.action([given] { return run_status(*given); });
}

}  // namespace nqueens::app
