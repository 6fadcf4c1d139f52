// The commands `verify` and `estimate`.
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "harness/process.hpp"
#include "nqueens/operations/solvers.hpp"

namespace {

using harness::expect_refused;
using harness::run;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

std::vector<json> results_of(const std::string& command) {
  const harness::Outcome outcome = run(command + " --json -q");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_EQ(outcome.err, "");
  std::vector<json> results;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) results.push_back(json::parse(line));
  return results;
}

TEST(VerifyCommand, CoversEverySolverKernelAndKindOfValue) {
  const harness::Outcome outcome = run("nqueens verify --max-n 12");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.out, Not(HasSubstr("FAILED")));
  for (const nqueens::Solver& solver : nqueens::solvers())
    EXPECT_THAT(outcome.out, HasSubstr(std::string(solver.name)));
  for (const nqueens::support::Isa& isa : nqueens::support::supported_isas())
    EXPECT_THAT(outcome.out, HasSubstr(std::string(isa.kernel)));
  for (const char* check :
       {"black rows", "constraints", "unique", "symmetric", "by column", "profile"})
    EXPECT_THAT(outcome.out, HasSubstr(check));
}

TEST(VerifyCommand, KeepsToItsOptions) {
  const std::vector<json> checks = results_of("nqueens verify --max-n 0 --isa scalar");
  ASSERT_FALSE(checks.empty());
  for (const json& check : checks) {
    EXPECT_EQ(check["ok"], true);
    EXPECT_EQ(check["max_n"], 0);
    EXPECT_EQ(check["isa"], "scalar");
  }
}

TEST(EstimateCommand, ServesEverySolver) {
  for (const nqueens::Solver& solver : nqueens::solvers()) {
    const json result =
        results_of("nqueens estimate 13 --seconds 0.1 --solver " + std::string(solver.name)).at(0);
    EXPECT_EQ(result["solver"], solver.name);
    EXPECT_GT(result["core_seconds"], 0);
    EXPECT_LE(result["core_seconds_low"], result["core_seconds"]);
    EXPECT_GE(result["core_seconds_high"], result["core_seconds"]);
    EXPECT_LE(result["wall_seconds"], result["core_seconds"]);
    EXPECT_TRUE(result["count_estimate"].is_string());
    EXPECT_TRUE(result["memory_bytes"].is_number());
  }
}

// Its samples are so quick that their number, and not the clock, ends them.
TEST(EstimateCommand, ComesCloseToTheCount) {
  const json result = results_of("nqueens estimate 11 --solver vector --seconds 10m").at(0);
  EXPECT_NEAR(std::stod(result["count_estimate"].get<std::string>()), 2680, 100);
}

TEST(EstimateCommand, SaysWhatItCannotKeepTo) {
  const harness::Outcome outcome =
      run("nqueens estimate 20 --solver vector --seconds 0.0001 -t 4096");
  EXPECT_THAT(outcome.out, HasSubstr("95%"));
  EXPECT_THAT(outcome.err, HasSubstr("overran --seconds"));
  EXPECT_THAT(outcome.err, HasSubstr("4096 cores like these"));
}

TEST(MeasuringCommands, ExitThreeWhenInterrupted) {
  for (const std::string command :
       {"estimate 28 --solver vector --seconds 1h -t 1", "bench 24 --solvers vector -t 1"}) {
    harness::Process process("exec nqueens " + command);
    ASSERT_TRUE(process.await_message("%"));
    process.send(SIGTERM);
    const harness::Outcome outcome = process.wait();
    EXPECT_EQ(outcome.exit, 3);
    EXPECT_EQ(outcome.out, "");
  }
}

TEST(MeasuringCommands, RefuseBadInput) {
  expect_refused("nqueens verify --max-n 30", "--max-n");
  expect_refused("nqueens verify --isa mmx", "mmx");
  expect_refused("nqueens verify --max-n 4 > /dev/full", "standard output");
  expect_refused("nqueens estimate", "N");
  expect_refused("nqueens estimate 33", "32");
  expect_refused("nqueens estimate 20 --seconds 0", "--seconds");
  expect_refused("nqueens estimate 20 --seed 1x", "--seed");
}

}  // namespace
