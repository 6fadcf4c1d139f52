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
    mock("sbatch", R"(job=array; [[ $* != *merge.sbatch* ]] || job=merge
                      echo "$*" > $job; echo "${!SBATCH_@}" > $job-variables; echo '7;cluster')");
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

  // Those of the user's options that reach the merge.
  std::string merge_options(const std::string& options) const {
    EXPECT_EQ(run("submit q 4 " + options + " -- 12").out, "7 7\n") << options;
    return run(R"(sed -E 's|.*--dependency=afterany:7 ?||; s| ?/.*||' merge | tr -d '\n')").out;
  }

  // Runs the last task of array 7, with `script` for its count.
  Outcome run_task(const std::string& script) const {
    mock("program", "exec >> shard-3-of-4.ledger\n" + script);
    return run(
        "SLURM_JOB_ID=7 SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=3 "
        "bash shard.sbatch program . 4 12");
  }

  Outcome merge(const std::string& program = "nqueens") const {
    return run("bash merge.sbatch " + program + " .");
  }

  void count_shard(int shard) const {
    ASSERT_EQ(
        run(fmt::format("nqueens count 12 --shard {0}/2 --ledger shard-{0}.ledger", shard)).exit,
        0);
  }

  void count_and_merge() const {
    count_shard(0);
    count_shard(1);
    ASSERT_EQ(merge().exit, 0);
    ASSERT_EQ(file("count"), "14200\n");
  }

 private:
  harness::Scratch folder_;
};

TEST_F(Slurm, TheArraysOptionsStayWithTheArray) {
  for (const std::string options : {"--array=0-3%2", "--array 0-3", "--arr=0-3", "--ar 0-3",
                                    "-a 0-3", "-a0-3", "-Ha 0-3", "-c 32 --exclusive --gres=gpu:1",
                                    "-o log -e log -J name", "-d afterok:1", "--time-min 5"}) {
    EXPECT_EQ(merge_options(options), "") << options;
    EXPECT_THAT(file("array"), testing::ContainsRegex("--array=0-3 .* " + options + " /"));
  }
}

TEST_F(Slurm, TheMergeGetsItsPlaceAndItsAccountInAnySpelling) {
  for (const std::string options : {"--partition=p --account a", "-p p -Aa -q q", "--part p --qo=q",
                                    "--comment -a", "--time=5 --mem 1G", "--wait --nice=5"})
    EXPECT_EQ(merge_options("-a 0-3 " + options + " --array 0-3"), options);
  EXPECT_EQ(merge_options("-Hp p -Wa0-3"), "-p p --wait");
}

TEST_F(Slurm, VariablesAreSortedLikeOptions) {
  ASSERT_EQ(run("SBATCH_ARRAY_INX=0-3 SBATCH_GRES=gpu SBATCH_QOS=q submit q 4 -- 12").exit, 0);
  EXPECT_EQ(file("array-variables"), "SBATCH_ARRAY_INX SBATCH_GRES SBATCH_QOS\n");
  EXPECT_EQ(file("merge-variables"), "SBATCH_QOS\n");
}

TEST_F(Slurm, ThereIsNoMergeWithoutAnArray) {
  mock("sbatch", "echo >> calls; exit 1");
  EXPECT_THAT(run("submit q 1002 -- 12").err, HasSubstr("MaxArraySize"));
  mock("sbatch", "echo >> calls");
  EXPECT_EQ(run("submit q 4 --test-only -- 12").exit, 2);
  EXPECT_EQ(file("calls"), "\n\n");
}

TEST_F(Slurm, ATaskThatDidWorkRequeuesItselfAlone) {
  EXPECT_EQ(run_task("echo unit 0 8 3600.5 00000000; kill -KILL $$").exit, 137);
  EXPECT_EQ(run_task("echo unit 1 8 3600.5 00000000; exit 3").exit, 3);
  EXPECT_EQ(file("requests"), "requeue 7_3\nrequeue 7_3\n");
}

TEST_F(Slurm, NearlyEmptyUnitsAndEarlierWorkAreNoProgress) {
  run("echo unit 0 8 3600.5 00000000 > shard-3-of-4.ledger");
  const Outcome outcome =
      run_task("printf 'unit %d 0 0.000090 00000000\\n' {1..50}; sleep 0.2; exit 3");
  EXPECT_THAT(outcome.err, HasSubstr("not requeued"));
  EXPECT_EQ(file("requests"), "");
}

TEST_F(Slurm, ATaskThatIsDoneRefusedOrCancelledIsNotRequeued) {
  const std::string work = "echo unit 0 8 3600.5 00000000; ";
  EXPECT_EQ(run_task(work + "exit 0").exit, 0);
  EXPECT_EQ(run_task(work + "exit 2").exit, 2);
  EXPECT_EQ(run_task(work + "kill -TERM $PPID; exec sleep 60").exit, 143);
  EXPECT_EQ(file("requests"), "");
}

TEST_F(Slurm, AnAuditRunsInShardsAndReachesTheReport) {
  count_and_merge();
  EXPECT_THAT(file("report"), HasSubstr("No unit is confirmed"));
  ASSERT_EQ(run("submit . 2 -- audit merged.ledger --method replay --sample 20%").exit, 0);
  EXPECT_THAT(file("array"), HasSubstr("/audit-%a.log"));
  for (const std::string task : {"0", "1"})
    ASSERT_EQ(run("SLURM_ARRAY_TASK_ID=" + task + " bash $(sed 's/.*audit-%a.log//' array)").exit,
              0);
  ASSERT_EQ(merge().exit, 0);
  EXPECT_THAT(file("report"), HasSubstr("A replay by the kernels agrees on 7 units (20.0%)"));
}

TEST_F(Slurm, TheLineFromEstimateSubmitsItsProblem) {
  run(R"(printf '....\n.X..\n....\n....\n' > "it's \$(a) board")");
  const Outcome outcome =
      run("line=$(nqueens estimate --board it* --place 0,1 --plan 2 -t 3 --memory 256M --job-time "
          "90m --seconds 0.01 | sed -n 's|^submit.*/slurm/||p'); eval \"$line\"");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  EXPECT_THAT(file("array"), testing::ContainsRegex(
                                 "--array=0-0 .*--cpus-per-task=3 --mem=[0-9]+M --time=1:30:00 "));
  EXPECT_THAT(file("array"), testing::EndsWith("/q4-constrained-plan2 1 4 --place 0,1 --board=it's "
                                               "$(a) board --plan 2 --memory 256M\n"));
}

TEST_F(Slurm, AFailedMergeLeavesTheCount) {
  count_and_merge();
  mock("interrupted", "exit 3");
  EXPECT_EQ(merge("interrupted").exit, 3);
  run("echo junk > shard-2.ledger");
  EXPECT_EQ(merge().exit, 2);
  EXPECT_EQ(file("count"), "14200\n");
}

TEST_F(Slurm, MergesAtOnceAllGiveTheCount) {
  count_shard(0);
  count_shard(1);
  EXPECT_EQ(run("for i in 1 2 3 4; do bash merge.sbatch nqueens . || echo failed & done; wait").out,
            "");
  EXPECT_EQ(file("count"), "14200\n");
}

TEST_F(Slurm, ACountThatTheLedgersDoNotBearOutIsRemoved) {
  count_and_merge();
  mock("conflict", "exit 1");
  EXPECT_EQ(merge("conflict").exit, 1);
  EXPECT_EQ(file("count"), "");

  count_and_merge();
  run("rm merged.ledger shard-1.ledger");
  EXPECT_EQ(merge().exit, 3);
  EXPECT_EQ(file("count"), "");
}

}  // namespace
