#include "nqueens/measure/verify.hpp"

#include <memory>

#include "nqueens/cli/commands.hpp"
#include "support/cli/common.hpp"
#include "support/cli/interrupt.hpp"
#include "support/cli/json.hpp"
#include "support/cli/output.hpp"
#include "support/cli/progress.hpp"
#include "support/format.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens::cli {
namespace {

using namespace support::cli;
using measure::Check;

constexpr int kLargestKnownSize = 29;
constexpr char kRow[] = "{:<12}  {:<9}  {:<14}  {:<6}  {:>9}  {}\n";

struct Request {
  measure::VerifyOptions options;
  int threads = 0;
  std::string isa;  // empty for all
  bool json = false;
};

// Returns whether it passed.
bool run_check(const Check& check, int threads, bool json) {
  const support::Stopwatch clock;
  const std::optional<std::string> fault = find_fault(check);
  const int first = check.cases.front().size, last = check.cases.back().size;
  if (json) {
    Json()
        .set("check", check.name)
        .set("solver", check.solver)
        .set("isa", check.isa.family)
        .set("kernel", check.isa.kernel)
        .set("min_n", first)
        .set("max_n", last)
        .set("ok", !fault)
        .set("fault", fault ? Json(*fault) : Json())
        .set("threads", threads)
        .set("seconds", clock.seconds())
        .print();
  } else {
    print(kRow, check.name, check.solver, check.isa.kernel, fmt::format("{}..{}", first, last),
          support::format_duration(clock.seconds()), fault ? "FAILED: " + *fault : "ok");
  }
  flush();
  return !fault;
}

Exit run(const Request& request) {
  const Interrupt interrupt;
  measure::VerifyOptions options = request.options;
  options.threads = support::resolve_threads(request.threads);
  if (!request.isa.empty()) options.isas = {support::choose_isa(request.isa)};
  options.stop = interrupt.token();
  std::vector<Check> checks = solver_checks(solvers(), options);
  for (Check& check : breakdown_checks(options)) checks.push_back(std::move(check));

  if (!request.json) print(kRow, "check", "solver", "kernel", "N", "time", "result");
  double done = 0;
  int failed = 0;
  try {
    ProgressBar bar("verify", "checks");
    for (const Check& check : checks) {
      failed += !run_check(check, options.threads, request.json);
      ++done;
      bar.update(done / static_cast<double>(checks.size()), done);
    }
  } catch (const Stopped&) {
    error("{} after {} of {} checks", interrupt.cause(), done, checks.size());
    if (failed == 0) return Exit::kIncomplete;
  }
  if (failed > 0) {
    error("{} of {} checks FAILED: trust no count from this build on this machine", failed,
          checks.size());
    return Exit::kNo;
  }
  note("all {} checks passed", checks.size());
  return Exit::kDone;
}

}  // namespace

void add_verify_command(Program& program) {
  auto request = std::make_shared<Request>();
  Command command =
      program.command("verify", "Check every solver and instruction set on this machine",
                      {"nqueens verify", "nqueens verify --max-n 18 --isa avx2"});
  command.number("--max-n", "N",
                 "The largest board, up to 29; slow solvers stop short of it (default: 16)",
                 request->options.max_size, {0, kLargestKnownSize});
  add_isa_option(command, request->isa,
                 "Check only this instruction set (default: all that the CPU has)");
  add_threads_option(command, request->threads);
  add_json_flag(command, request->json);
  command.action([request] { return run(*request); });
}

}  // namespace nqueens::cli
