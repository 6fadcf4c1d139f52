// `verify` prints a row for each check of a solver and a kernel on this machine.
#include "nqueens/operations/verify.hpp"

#include "nqueens/app/options.hpp"
#include "nqueens/app/report.hpp"

namespace nqueens::app {
namespace {

constexpr int kLargestKnownSize = 29;
constexpr char kRow[] = "{:<12}  {:<9}  {:<14}  {:<6}  {:>9}  {}\n";

struct VerifyArguments {
  VerifyOptions options;
  std::string isa;  // empty for all
  bool json = false;
};

void print_check(const CheckResult& check, int threads, bool json) {
  if (!json)
    return print(kRow, check.name,
                 check.plan > 1 ? fmt::format("{} {}", check.solver, check.plan) : check.solver,
                 check.device == "cpu" ? check.isa.kernel : std::string_view(check.device),
                 fmt::format("{}..{}", check.min_size, check.max_size),
                 support::format_duration(check.seconds),
                 check.fault ? "FAILED: " + *check.fault : "ok");
  Json()
      .set("check", check.name)
      .set("solver", check.solver)
      .set("plan", check.plan)
      .set("device", check.device)
      .set("isa", check.isa.family)
      .set("kernel", check.isa.kernel)
      .set("min_n", check.min_size)
      .set("max_n", check.max_size)
      .set("ok", !check.fault)
      .set("fault", check.fault ? Json(*check.fault) : Json())
      .set("threads", threads)
      .set("seconds", check.seconds)
      .print();
}

Exit run_verify(const VerifyArguments& given) {
  const Interrupt interrupt;
  VerifyOptions options = given.options;
  if (!given.isa.empty()) options.isas = {support::choose_isa(given.isa)};
  options.stop = interrupt.token();
  if (!given.json) print(kRow, "check", "solver", "kernel", "N", "time", "result");
  std::optional<ProgressBar> bar(std::in_place, "verify", "checks");
  options.on_check = [&](const VerifyReport& now) {
    print_check(now.checks.back(), now.threads, given.json);
    flush();
    const auto done = static_cast<double>(now.checks.size());
    bar->update(done / static_cast<double>(now.planned), done);
  };
  const VerifyReport report = verify(options);
  bar.reset();

  if (report.checks.size() < report.planned)
    error("{} after {} of {} checks", interrupt.cause(), report.checks.size(), report.planned);
  if (report.failed > 0)
    error("{} of {} checks FAILED: trust no count from this build on this machine", report.failed,
          report.planned);
  if (report.outcome == Outcome::kDone) note("all {} checks passed", report.planned);
  return exit_for(report.outcome);
}

}  // namespace

void add_verify_command(Program& program) {
  auto given = std::make_shared<VerifyArguments>();
  Command command =
      program.command("verify", "Check every solver and instruction set on this machine",
                      {"nqueens verify", "nqueens verify --max-n 18 --isa avx2"});
  command.number("--max-n", "N",
                 "The largest board, up to 29; slow solvers stop short of it (default: 16)",
                 given->options.max_size, {0, kLargestKnownSize});
  command.flag("--large", "Also count some units of each N from 25 to 32, which takes minutes",
               given->options.large);
  add_isa_option(command, given->isa,
                 "Check only this instruction set (default: all that the CPU has)");
  add_device_option(command, given->options.device);
  add_threads_option(command, given->options.threads);
  add_json_flag(command, given->json);
  command.action([given] { return run_verify(*given); });
}

}  // namespace nqueens::app
