// The program on emulated GPUs, some of which have the faults of tests/gpu/emulator.cpp.
#include <csignal>
#include <nlohmann/json.hpp>

#include "ledger_fixture.hpp"

namespace nqueens::ledger {
namespace {

class Gpus : public LedgerTest {
 protected:
  void SetUp() override {
    if (run("command -v nqueens-emulated").exit != 0) GTEST_SKIP() << "it needs Boost.Context";
  }

  // The first stripe is that of the self-test.
  static std::string on(int gpus, const std::string& arguments, const std::string& fault = "") {
    return fmt::format("exec env EMULATED_GPUS={} EMULATED_FAULT='{}' nqueens-emulated {}", gpus,
                       fault, arguments);
  }

  // The sound GPU waits for the fault, or it might finish the count before that strikes.
  static std::string on_two_with_fault(const std::string& arguments, const std::string& fault) {
    return "rm -f go; export EMULATED_HOLD='1 go'; " + on(2, arguments, fault);
  }

  nlohmann::json json_of(const std::string& command) const {
    return nlohmann::json::parse(harness::output_of(here(command + " --json")));
  }
};

TEST_F(Gpus, AreListedAndTakenOnlyWhenAskedFor) {
  EXPECT_EQ(json_of(on(2, "info"))["gpus"].dump(),
            R"([{"index":0,"name":"Emulated GPU"},{"index":1,"name":"Emulated GPU"}])");
  EXPECT_EQ(json_of("nqueens-emulated info")["gpus"].dump(), "[]");
  const auto names = [this](const std::string& device) {
    std::string all;
    const nlohmann::json result = json_of(on(3, "count 8 --device " + device));
    for (const auto& row : result["devices"]) all += row["name"].get<std::string>() + ' ';
    EXPECT_EQ(result["count"], "92");
    return all;
  };
  EXPECT_EQ(names("auto"), "cpu ");
  EXPECT_EQ(names("gpu"), "gpu:0 gpu:1 gpu:2 ");
  EXPECT_EQ(names("gpu:2,0"), "gpu:0 gpu:2 ");
  EXPECT_EQ(names("all"), "cpu gpu:0 gpu:1 gpu:2 ");
}

TEST_F(Gpus, WhatTheyCannotServeIsRefusedWithTheCause) {
  expect_refused("nqueens-emulated count 8 --device gpu", "no NVIDIA driver");
  expect_refused(on(0, "count 8 --device all"), "there is no GPU");
  expect_refused(on(2, "count 8 --device gpu:2"), "there is no GPU 2");
  expect_refused(on(2, "count 8 --device gpu:"), "the number of a GPU");
  expect_refused(on(2, "count 8 --device tpu"), "unknown device");
  for (const std::string more : {"--place 0,0 --ledger q", "--solver vector"})
    expect_refused(on(1, "count 8 --device gpu " + more), "only open boards, by the solver split");
  expect_refused(on(1, "count 8 --device all --by-column"), "only the total");
  EXPECT_EQ(run("test -e q").exit, 1);
}

TEST_F(Gpus, ShareALedgerWithTheCpuAndEachAuditsTheOther) {
  run("nqueens count 10 --ledger q --shard 0/2");
  const nlohmann::json count = json_of(on(1, "count 10 --ledger q --device gpu"));
  EXPECT_EQ(count["count"], "724");
  const nlohmann::json status = json_of("nqueens status q");
  EXPECT_NEAR(status["gpu_seconds"], count["devices"][0]["seconds"], 1e-3);
  EXPECT_GT(status["gpu_seconds"], 0);
  EXPECT_EQ(status["gpus"][0]["name"], "Emulated_GPU");
  EXPECT_EQ(status["ledgers"][0]["device"], "gpu:0");
  EXPECT_THAT(run("nqueens status q").out, HasSubstr("of core time and"));

  EXPECT_EQ(json_of("nqueens audit q --sample all")["passed"], true);
  EXPECT_EQ(json_of(on(1, "audit q --sample all --method replay --device gpu"))["passed"], true);
  EXPECT_EQ(json_of("nqueens status q")["core_seconds"], status["core_seconds"]);
  expect_refused(on(1, "audit q --device gpu"), "on the CPU alone");

  Problem problem = open("q").problem();
  forge("wrong", problem, {12345});
  EXPECT_EQ(run(on(1, "audit wrong --method replay --device gpu")).exit, 1);
}

TEST_F(Gpus, OneThatFailsIsRetiredAndTheOthersFinish) {
  const std::map<std::string, std::string> causes = {
      {"flip 0", "do not add up to its leaves"},
      {"flip 1", "do not add up to its leaves"},
      {"sums 0", "failed its self-test"},
      {"sums 1", "the CPU's check of its work differs"},
      {"launch 1", "launch failure"},
      {"vanish 1", "no CUDA-capable device"},
      {"memory 0", "out of memory"},
      {"memory 1", "out of memory"}};
  for (const auto& [fault, cause] : causes) {
    const Outcome outcome = run(on_two_with_fault("count 11 --device gpu -q", fault));
    EXPECT_EQ(outcome.out, "2680\n") << fault;
    EXPECT_THAT(outcome.err,
                testing::AllOf(HasSubstr("gpu:0 (Emulated GPU) is retired"), HasSubstr(cause)));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
  expect(on(1, "count 10 --device all", "sums 0"), 0, "724\n", "is retired");
}

TEST_F(Gpus, NoWrongSubtotalIsRecordedWhenTheOnlyOneGoesWrong) {
  // Most of these begin while sound units wait for a check, of which any may be the probe.
  for (const std::string fault :
       {"sums 1", "sums 5", "sums 9", "sums 20", "sums 35", "sums 50", "flip 9", "vanish 9"}) {
    run("rm -f *");
    expect(on(1, "count 11 --device gpu --ledger q", fault), 2, "", "no GPU is left");
    expect("nqueens count 11 --ledger q", 0, "2680\n");
  }
}

TEST_F(Gpus, WhatARetiredOneRecordedIsNamedAndCountedAgain) {
  expect(on(1, "count 11 --device gpu --campaign c", "launch 20"), 2, "", "a campaign can recount");
  const nlohmann::json before = json_of("nqueens status c");
  const std::string name = before["retired_gpus"][0]["name"];
  EXPECT_THAT(name, testing::EndsWith(":gpu:0"));
  EXPECT_GT(before["units_done"], 0);
  EXPECT_EQ(before["retired_gpus"][0]["units_unconfirmed"], before["units_done"]);
  run("nqueens merge c -o merged");
  EXPECT_THAT(run("nqueens status merged").out, HasSubstr("The GPU " + name + " has failed"));

  const nlohmann::json count =
      json_of(on(2, "count --campaign c --device all:1 --recount " + name));
  EXPECT_EQ(count["count"], "2680");
  EXPECT_EQ(count["units_recounted"], before["units_done"]);
  EXPECT_EQ(json_of("nqueens status c")["retired_gpus"][0]["units_unconfirmed"], 0);
}

TEST_F(Gpus, OneThatFailsAtTheStartIsNamedWithItsEarlierWork) {
  run(on(1, "count 10 --device gpu --ledger q --shard 0/2"));
  run("mkdir c && cp q c/q.ledger");
  const nlohmann::json earlier = json_of("nqueens status q")["units_done"];
  EXPECT_GT(earlier, 0);
  for (const std::string kept : {"--ledger q", "--campaign c"}) {
    expect(on_two_with_fault("count 10 --device gpu " + kept, "sums 0"), 0, "724\n", "self-test");
    nlohmann::json status = json_of("nqueens status " + kept.substr(kept.size() - 1));
    EXPECT_EQ(status["retired_gpus"][0]["units_unconfirmed"], earlier) << kept;
  }
  expect_refused(on(2, "estimate 9 --device gpu", "sums 0"), "gpu:0 (Emulated GPU): it failed");
}

TEST_F(Gpus, AStopKeepsTheWorkAndTheCpuResumesIt) {
  harness::Process process(here(on(2, "count 16 --device gpu --ledger q")));
  ASSERT_TRUE(await_records("q"));
  process.send(SIGTERM);
  EXPECT_EQ(process.wait().exit, 3);
  expect("nqueens count 16 --ledger q", 0, "14772512\n");
}

TEST_F(Gpus, AreEstimatedVerifiedAndTimed) {
  const nlohmann::json alone =
      json_of(on(2, "estimate 9 --device gpu --seconds 0.2 --job-time 1h"));
  EXPECT_EQ(alone["core_seconds"], 0);
  EXPECT_DOUBLE_EQ(alone["gpu_seconds"], 2 * alone["wall_seconds"].get<double>());
  EXPECT_THAT(alone["submit"], testing::ContainsRegex("--gpus-per-node=2 .* --device gpu"));
  const nlohmann::json both = json_of(on(1, "estimate 9 --device all -t 3 --seconds 0.2"));
  EXPECT_DOUBLE_EQ(both["core_seconds"], 3 * both["gpu_seconds"].get<double>());
  EXPECT_EQ(json_of("nqueens estimate 9 --seconds 0.01")["gpu_seconds"], 0);

  EXPECT_THAT(run(on(1, "verify --device gpu --max-n 5")).err, HasSubstr("all 2 checks passed"));
  const Outcome faulty = run(on(1, "verify --device gpu --max-n 5", "sums 1"));
  EXPECT_EQ(faulty.exit, 1);
  EXPECT_THAT(faulty.out, HasSubstr("FAILED: gpu:0"));

  const nlohmann::json row = json_of(on(1, "bench 6 --device gpu --repeat 1"));
  EXPECT_EQ(row["device"], "gpu:0");
  EXPECT_EQ(row["count"], "4");
}

}  // namespace
}  // namespace nqueens::ledger
