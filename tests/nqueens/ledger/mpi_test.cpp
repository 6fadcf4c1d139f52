// Counts on several MPI ranks.
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "ledger_fixture.hpp"
#include "support/machine.hpp"

namespace nqueens::ledger {
namespace {

// Open MPI listens on every address, so the jobs get a network of their own with only loopback.
// Where a sandbox allows no such namespace, NQUEENS_TEST_MPI_ON_HOST=1 runs them without it.
// With NQUEENS_TEST_NEEDS_MPI=1, as in CI, nothing else is a reason to skip them.
class Mpi : public LedgerTest {
 protected:
  void SetUp() override {
    const bool is_built =
        run("command -v nqueens-mpi && mpirun --version | grep -q 'Open MPI'").exit == 0;
    const bool is_needed = std::getenv("NQUEENS_TEST_NEEDS_MPI") != nullptr;
    if (!is_built && !is_needed) GTEST_SKIP() << "nqueens-mpi is not built with Open MPI";
    ASSERT_TRUE(is_built) << "nqueens-mpi is not built with Open MPI";
    const Outcome trial = run(isolated("true"));
    if (trial.exit != 0 && (!is_needed || run(unshare() + "true").exit != 0))
      GTEST_SKIP() << "cannot make a network namespace";
    ASSERT_EQ(trial.exit, 0) << trial.err;
  }

  // Root needs no user namespace, which some systems forbid.
  static std::string unshare() {
    return geteuid() == 0 ? "unshare --net " : "unshare --map-root-user --net ";
  }

  static std::string isolated(const std::string& command) {
    if (std::getenv("NQUEENS_TEST_MPI_ON_HOST")) return "exec " + command;
    return "PATH=$PATH:/usr/sbin:/sbin; exec " + unshare() +
           R"(sh -c 'ip link set lo up && exec "$@"' - )" + command;
  }

  // Each rank leaves its process id in the file pid.RANK.
  std::string job(int ranks, const std::string& arguments,
                  const std::string& program = "nqueens-mpi") const {
    folder.write("rank", "echo $$ > pid.$OMPI_COMM_WORLD_RANK; exec " + program + " \"$@\"\n");
    return "export TMPDIR=$PWD ASAN_OPTIONS=detect_leaks=0; " +
           isolated(fmt::format("mpirun --allow-run-as-root --oversubscribe --bind-to none "
                                "--mca odls_base_sigkill_timeout 0 -n {} sh rank count {}",
                                ranks, arguments));
  }

  void signal_rank(int rank, int signal) const {
    ASSERT_EQ(kill(std::stoi(content(fmt::format("pid.{}", rank))), signal), 0);
  }
};

TEST_F(Mpi, CountsARangeOnAnyNumberOfRanks) {
  expect(job(1, "8"), 0, "92\n");
  expect(job(3, "2..5"), 0, "2\t0\n3\t0\n4\t2\n5\t10\n");
}

TEST_F(Mpi, RanksShareTheGpusAndTakeOverFromOneThatFails) {
  if (run("command -v nqueens-mpi-emulated").exit != 0) GTEST_SKIP() << "it needs Boost.Context";
  const std::string two_gpus = "env EMULATED_GPUS=2 nqueens-mpi-emulated";
  // GPU 0 waits for a first record, or it might leave rank 1 nothing.
  harness::Process process(here("export EMULATED_HOLD='0 go'; " +
                                job(2, "11 --device gpu --ledger q --json", two_gpus)));
  EXPECT_TRUE(await_records("q"));
  folder.write("go", "");
  const Outcome both = process.wait();
  EXPECT_THAT(both.out, HasSubstr(R"("count":"2680")")) << both.err;
  EXPECT_THAT(content("q"), HasSubstr(" devices=gpu:0 "));
  EXPECT_THAT(content("q"), HasSubstr(" device=gpu:1 "));

  // Only GPU 0 fails, so rank 0 is left with no device, and rank 1 has to count.
  const std::string fault = "export EMULATED_FAULT='launch 1' EMULATED_HOLD='1 failed'; ";
  expect(fault + job(2, "10 --device gpu --ledger r", two_gpus), 0, "724\n",
         "gpu:0 (Emulated GPU) is retired");
  EXPECT_THAT(content("r"), HasSubstr(" device=gpu:1 "));
  expect(fault + job(2, "10 --device gpu:0", two_gpus), 2, "", "no GPU is left");
}

TEST_F(Mpi, FinishesTheLedgerOfAPlainCount) {
  run("nqueens count 15 --solver split --block 0,0 --ledger q --shard 0/9");
  ASSERT_GT(records_in("q"), 0U);
  const Outcome outcome = run(job(4, "15 --block 0,0 --ledger q -t 2 --json"));
  EXPECT_THAT(outcome.out, HasSubstr(R"("count":"2209668")")) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(R"("threads":8)"));
  EXPECT_EQ(records_in("q"), open("q").problem().units);
}

TEST_F(Mpi, AJobResumesAfterARankIsKilledOrInterrupted) {
  const std::string command = here(job(3, "19 --solver bitmask -t 1 --ledger q"));
  for (const auto& [rank, signal] : {std::pair{0, SIGKILL}, {2, SIGKILL}, {1, SIGTERM}}) {
    const std::size_t records = records_in("q");
    harness::Process process(command);
    ASSERT_TRUE(await_records("q", records));
    signal_rank(rank, signal);
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.exit, signal == SIGKILL ? 128 + SIGKILL : 3) << outcome.err;
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_EQ(open("q").sources()[0].damaged, 0U);
  EXPECT_EQ(records_in("q"), open("q").tally().units_done);
  EXPECT_EQ(run("nqueens audit q").exit, 0);
}

TEST_F(Mpi, RankZeroDiesOfAnInterruptOnceTheWorkIsSaved) {
  harness::Process process(here(job(2, "19 --solver bitmask -t 1 --ledger q --json")));
  ASSERT_TRUE(await_records("q", 0));
  signal_rank(0, SIGINT);
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.exit, 128 + SIGINT) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(fmt::format(R"("units_done":{},)", records_in("q"))));
}

TEST_F(Mpi, TheTimeLimitStopsEveryRankInsideAUnit) {
  expect(job(2, "30 --solver bitmask --time-limit 0.3"), 3, "", "out of time");
}

TEST_F(Mpi, RanksDivideTheMaskThatTheyShare) {
  const Outcome outcome = run(job(2, "12 --json"));
  EXPECT_THAT(outcome.out, HasSubstr(fmt::format(R"("threads":{},)",
                                                 std::max(2, support::available_threads()))));
}

TEST_F(Mpi, ABindingThatLeavesCpusIdleIsTold) {
  const auto notes_bound_to = [this](const std::string& cpus) {
    const std::string command = job(1, "8");
    folder.write("rank", fmt::format("exec taskset -c {} nqueens-mpi \"$@\"\n", cpus));
    return run(command).err;
  };
  EXPECT_THAT(notes_bound_to("0-1023"), Not(HasSubstr("--bind-to none")));
  if (support::available_threads() == 1) return;
  EXPECT_THAT(notes_bound_to(std::to_string(sched_getcpu())), HasSubstr("--bind-to none"));
}

TEST_F(Mpi, ARefusalEndsEveryRank) { expect(job(2, "33"), 2, "", "up to N = 32"); }

}  // namespace
}  // namespace nqueens::ledger
