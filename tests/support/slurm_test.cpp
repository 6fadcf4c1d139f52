// The Slurm scripts, with stand-ins for sbatch and scontrol. scripts/slurm/trial has a real
// cluster.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/process.hpp"

namespace {

using harness::Outcome;
using testing::HasSubstr;

class Slurm : public testing::Test {
 protected:
  Slurm() {
    mock("sbatch", R"(echo "$*" > array; printf '%q ' "$@" > words; echo '7;cluster')");
    mock("scontrol", R"(echo "$*" >> requests)");
  }

  void mock(const std::string& name, const std::string& script) const {
    std::filesystem::permissions(folder_.write(name, "#!/usr/bin/env bash\n" + script + '\n'),
                                 std::filesystem::perms::owner_all);
  }

  Outcome run(const std::string& command) const {
    return harness::run(
        fmt::format("cd '{}'; unset NQUEENS ${{!SBATCH_@}}; PATH=$PWD:'{}':$PATH; {}",
                    folder_.path(""), harness::fixture("../scripts/slurm"), command));
  }

  std::string file(const std::string& name) const { return harness::read_file(folder_.path(name)); }

  // Runs the last task of array 7, with `script` for its worker.
  Outcome run_task(const std::string& script) const {
    mock("program", "[[ $1 == count ]] || exit 2\nexec >> count-0-$HOSTNAME-0.ledger\n" + script);
    return run(
        "SLURM_JOB_ID=7 SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=3 "
        "bash task.sbatch program . count 12");
  }

  // Submits, and runs so many of the tasks at once. The exit code is that of the last.
  Outcome submit_and_run(const std::string& arguments, int tasks = 1) const {
    return run(fmt::format(
        R"bash(submit {} > /dev/null || exit; eval "set -- $(< words)"
           until [[ $1 == *.sbatch ]]; do shift; done
           for i in $(seq 2 {}); do bash "$@" & done; bash "$@"; status=$?; wait; exit $status)bash",
        arguments, tasks));
  }

 private:
  harness::Scratch folder_;
};

TEST_F(Slurm, TheArrayGetsEveryOptionAndItsIdIsPrintedBare) {
  EXPECT_EQ(run("submit q 4 -a 0-3%2 --gres=gpu:1 --clusters=all -- 12").out, "7\n");
  EXPECT_THAT(
      file("array"),
      testing::ContainsRegex("--array=0-3 .* -a 0-3%2 --gres=gpu:1 --clusters=all /.* count 12"));
  mock("sbatch", "exit 1");
  EXPECT_THAT(run("submit q 1002 -- 12").err, HasSubstr("MaxArraySize"));
}

TEST_F(Slurm, TasksAtOnceAllGiveTheCountAndMoreTasksCountNothingAgain) {
  ASSERT_EQ(submit_and_run("q 4 -- 12", 4).out, "14200\n14200\n14200\n14200\n");
  EXPECT_EQ(file("q/count"), "14200\n");
  const std::string records = run("cat q/*.ledger").out;
  EXPECT_EQ(submit_and_run("q 8 -- 12").exit, 0);
  EXPECT_EQ(run("cat q/*.ledger").out, records);
}

TEST_F(Slurm, ATaskThatDidWorkRequeuesItselfAlone) {
  EXPECT_EQ(run_task("echo unit 0 8 3600.5 00000000; kill -KILL $$").exit, 137);
  EXPECT_EQ(run_task("echo unit 1 8 3600.5 00000000; exit 3").exit, 3);
  EXPECT_EQ(file("requests"), "requeue 7_3\nrequeue 7_3\n");
}

TEST_F(Slurm, PartsAreWorkUnlessTheyOnlyFillATimeLimit) {
  const std::string part = " part=0 unit=3 fast=8 plain=8 seconds=3600.5 00000000; exit 3";
  EXPECT_THAT(run_task("echo run method=parts seed=1" + part).err, HasSubstr("not requeued"));
  EXPECT_EQ(file("requests"), "");
  EXPECT_EQ(run_task("echo run method=parts seed=1 chosen=9" + part).exit, 3);
  EXPECT_EQ(file("requests"), "requeue 7_3\n");
}

TEST_F(Slurm, NearlyEmptyUnitsAndEarlierWorkAreNoProgress) {
  run("echo unit 0 8 3600.5 00000000 > count-0-$HOSTNAME-0.ledger");
  const Outcome outcome =
      run_task("printf 'unit %d 0 0.000090 00000000\\n' {1..50}; sleep 0.2; exit 3");
  EXPECT_THAT(outcome.err, HasSubstr("not requeued"));
  EXPECT_EQ(file("requests"), "");
}

TEST_F(Slurm, ATaskThatHasFailedOrIsCancelledIsNotRequeued) {
  const std::string work = "echo unit 0 8 3600.5 00000000; ";
  EXPECT_EQ(run_task(work + "exit 1").exit, 1);
  EXPECT_EQ(run_task(work + "exit 2").exit, 2);
  EXPECT_EQ(run_task(work + "kill -TERM $PPID; exec sleep 60").exit, 143);
  EXPECT_EQ(run_task(work + "sleep 1; kill -INT $PPID; exec sleep 60").exit, 143);
  EXPECT_EQ(file("requests"), "");
}

TEST_F(Slurm, AuditsAndPlan2ReachTheReport) {
  submit_and_run("q 1 -- 12");
  EXPECT_THAT(file("q/report"), HasSubstr("No unit is confirmed"));
  EXPECT_EQ(submit_and_run("q 2 -- audit q/merged.ledger --method replay --sample 20%", 2).exit, 0);
  EXPECT_EQ(submit_and_run("q 1 -- --plan 2").exit, 0);
  EXPECT_THAT(file("q/report"), HasSubstr("A replay by the kernels agrees on 7 units (20.0%)"));
  EXPECT_THAT(file("q/report"), HasSubstr("The plans agree"));

  run("nqueens count 10 --ledger elsewhere.ledger");
  EXPECT_EQ(submit_and_run("other 1 -- audit --sample all elsewhere.ledger").exit, 0);
  EXPECT_THAT(file("other/report"), HasSubstr("A plain search"));
}

TEST_F(Slurm, TheLineFromEstimateNamesTheSquaresOfAPipedBoard) {
  const std::string line = run(R"(printf '.Q....\n......\n..X...\n......\n......\n......\n' |
      nqueens estimate --board - --job-time 1h --seconds 0.01 | sed -n 's|^submit.*/submit||p')")
                               .out;
  ASSERT_THAT(line, testing::EndsWith(" -- 6 --place 0,1 --block 2,2\n"));
  EXPECT_EQ(submit_and_run(line.substr(0, line.size() - 1)).out, "1\n");
}

TEST_F(Slurm, TheLineFromEstimateSubmitsItsProblem) {
  run(R"(printf '....\n.X..\n....\n....\n' > "it's \$(a) board")");
  const Outcome outcome =
      run("line=$(nqueens estimate --board it* --place 0,1 --plan 2 -t 3 --memory 256M --job-time "
          "90m --seconds 0.01 | sed -n 's|^submit.*/slurm/||p'); eval \"$line\"");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_THAT(file("array"), testing::ContainsRegex(
                                 "--array=0-0 .*--cpus-per-task=3 --mem=[0-9]+M --time=1:30:00 "));
  EXPECT_THAT(file("array"), HasSubstr("/q4-constrained-"));
  EXPECT_THAT(file("array"), testing::EndsWith(" count 4 --place 0,1 --board=it's "
                                               "$(a) board --plan 2 --memory 256M\n"));
}

TEST_F(Slurm, EstimateGivesEachBoardAFolderOfItsOwn) {
  EXPECT_EQ(run("for board in '--place 0,1' '--place 0,2' '--place 0,1 -t 3'; do nqueens estimate "
                "8 $board --job-time 1h --seconds 0.01; done | awk '/^submit/ { print $3 }' | "
                "sort -u | wc -l")
                .out,
            "2\n");
}

TEST_F(Slurm, AFolderServesOneProblem) {
  const auto expect_refusal = [this](const std::string& command, const std::string& cause) {
    const Outcome outcome = run("rm -f array; " + command);
    EXPECT_EQ(outcome.exit, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << command;
    EXPECT_EQ(file("array"), "") << command;
  };
  ASSERT_EQ(run("submit q 2 -- 12 --place 0,1 --time-limit 8h").exit, 0);
  expect_refusal("submit q 3 -- 12 --place 0,2 --time-limit=8h", "other constraints");
  EXPECT_EQ(run("submit q 3 -- 12 --place=0,1 --memory 1G").exit, 0);

  submit_and_run("old 1 -- 12");
  run("mkdir lost; cp old/count old/report lost; rm old/problem");
  expect_refusal("submit old 2 -- 11", "N = 12, not N = 11");
  expect_refusal("submit lost 2 -- 11", "no ledger that it came from");
  EXPECT_EQ(run("submit old 2 -- 12").exit, 0);
}

TEST_F(Slurm, ATaskLeavesFilesThatAreNotItsCampaigns) {
  submit_and_run("q 1 -- 12");
  const std::string report = file("q/report");
  EXPECT_EQ(run("bash task.sbatch nqueens q count 11").exit, 2);
  EXPECT_EQ(run("rm q/*.ledger q/problem; bash task.sbatch nqueens q count 11").exit, 2);
  EXPECT_EQ(file("q/count"), "14200\n");
  EXPECT_EQ(file("q/report"), report);

  EXPECT_THAT(run("rm q/count; echo notes > q/report; bash task.sbatch nqueens q count 11").err,
              HasSubstr("not this campaign's"));
  EXPECT_EQ(file("q/report"), "notes\n");
}

TEST_F(Slurm, ACountGoesOnlyIfTheLedgersDoNotBearItOut) {
  submit_and_run("q 1 -- 12");
  EXPECT_EQ(run("echo junk > q/junk.ledger; bash task.sbatch nqueens q count 12").exit, 2);
  EXPECT_EQ(file("q/count"), "14200\n");
  run("rm q/junk.ledger; sed -i '$d' q/*.ledger; bash task.sbatch nqueens q audit q --unit 0");
  EXPECT_EQ(file("q/count"), "");
}

}  // namespace
