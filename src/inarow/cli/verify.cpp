#include "inarow/exact/verify.hpp"

#include <memory>

#include "inarow/cli/commands.hpp"
#include "support/cli/common.hpp"
#include "support/cli/json.hpp"
#include "support/cli/output.hpp"
#include "support/cli/progress.hpp"

namespace inarow::cli {
namespace {

using namespace support::cli;

struct Request {
  std::string isa;  // empty: all of them
  bool json = false;
};

Exit run(const Request& request) {
  const std::vector<Check> checks =
      list_checks(request.isa.empty() ? support::supported_isas()
                                      : std::vector{support::choose_isa(request.isa)});
  ProgressBar bar("verifying", "checks");
  double done = 0;
  int failures = 0;
  for (const Check& check : checks) {
    const bool holds = check.holds();
    failures += holds ? 0 : 1;
    if (request.json) {
      Json().set("subject", check.subject).set("check", check.claim).set("ok", holds).print();
    } else {
      print("{:<6} {:<31} {}\n", holds ? "ok" : "FAILED", check.subject, check.claim);
    }
    flush();
    ++done;
    bar.update(done / static_cast<double>(checks.size()), done);
  }
  if (failures == 0) return Exit::kDone;
  error("{} of {} checks failed; do not trust this build on this machine", failures, checks.size());
  return Exit::kNo;
}

}  // namespace

void add_verify_command(Program& program) {
  const auto request = std::make_shared<Request>();
  Command command = program.command(
      "verify", "Check the detectors and engines against each other and the known counts",
      {"inarow verify"});
  add_isa_option(command, request->isa,
                 "Check only this instruction set (default: all that the CPU has)");
  add_json_flag(command, request->json);
  command.action([request] { return run(*request); });
}

}  // namespace inarow::cli
