// What can happen to a long count, and what must come of it.
#include <csignal>
#include <random>

#include "ledger_fixture.hpp"

namespace nqueens::ledger {
namespace {

using Survival = LedgerTest;

// It finishes units at once, and would take many minutes.
constexpr const char* kLongCount = "exec nqueens count 19 --solver bitmask -t 1 --ledger q";
constexpr const char* kShortCount = "nqueens count 12 --solver bitmask --ledger q";

TEST_F(Survival, AStopKeepsEveryFinishedUnit) {
  std::size_t records = 0;
  for (const int signal : {SIGINT, SIGHUP, SIGTERM}) {
    harness::Process process(here(kLongCount + std::string(" --json")));
    ASSERT_TRUE(await_records("q", records));
    process.send(signal);
    const Outcome outcome = process.wait();
    records = records_in("q");
    const Tally tally = open("q").tally();
    EXPECT_EQ(outcome.exit, signal == SIGTERM ? 3 : 128 + signal);
    EXPECT_EQ(tally.units_done, records);  // none was done twice
    EXPECT_THAT(outcome.out,
                HasSubstr(fmt::format(R"("partial_count":"{}")", to_string(tally.sum))));
    EXPECT_THAT(outcome.out, HasSubstr(fmt::format(R"("units_done":{},)", records)));
  }
}

TEST_F(Survival, TheTimeLimitStopsInsideAUnit) {
  expect("nqueens count 32 --solver bitmask --ledger q --time-limit 0.3", 3, "", "out of time");
  EXPECT_EQ(records_in("q"), 0U);
  expect("nqueens merge q", 3, "", "0 of");
}

TEST_F(Survival, FiftyKillsAtRandomMoments) {
  const std::string count = "exec nqueens count 16 --solver bitmask --ledger q";
  std::mt19937 random(50);
  std::string before;
  for (int kill = 0; kill < 50; ++kill) {
    harness::Process process(here(count + " -t 1"));
    if (kill == 25) {
      ASSERT_TRUE(await_records("q"));  // also on a slow machine, some kills come after work
    }
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 120'000));
    process.send(SIGKILL);
    EXPECT_THAT(process.wait().exit, testing::AnyOf(128 + SIGKILL, 0));
    const std::string after = content("q");
    ASSERT_TRUE(after.starts_with(before));
    before = after.substr(0, after.rfind('\n') + 1);
  }
  expect(count, 0, "14772512\n");
  const Ledger ledger = open("q");
  EXPECT_EQ(ledger.sources()[0].damaged, 0U);
  EXPECT_EQ(records_in("q"), ledger.problem().units);
}

TEST_F(Survival, ACutAtEveryByteResumes) {
  run("nqueens count 8 --solver bitmask --ledger q");
  const std::string whole = content("q");
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    folder.write("cut", whole.substr(0, size));
    EXPECT_EQ(count_here(Board(8), "cut", {{.solver = "bitmask"}}).outcome(),
              nqueens::Outcome::kDone)
        << size;
    const Ledger ledger = open("cut");
    EXPECT_EQ(ledger.tally().sum, 92U) << size;
    EXPECT_EQ(ledger.sources()[0].damaged, 0U) << size;
    EXPECT_EQ(records_in("cut"), 4U) << size;
  }
}

TEST_F(Survival, ATornLastLineIsDropped) {
  run(kShortCount);
  folder.write("q", content("q").substr(0, content("q").size() - 5));
  expect("nqueens merge q", 3, "", "torn line");
  expect(kShortCount, 0, "14200\n", "torn line");
  EXPECT_THAT(run("nqueens merge q").err, Not(HasSubstr("line")));
}

TEST_F(Survival, ADamagedRecordIsNamedAndComputedAgain) {
  run(kShortCount + std::string("; sed -E '7s/^(unit [0-9]+ )/\\19/' q > d; mv d q"));
  expect("nqueens merge q", 3, "", "'q' line 7 is damaged");
  expect(kShortCount, 0, "14200\n", "'q' line 7 is damaged");
  expect("nqueens merge q", 0, "14200\n");
}

TEST_F(Survival, CrlfLineEndsResume) {
  run(kShortCount + std::string(" --shard 0/2; sed 's/$/\r/' q > d; mv d q"));
  ASSERT_THAT(content("q"), HasSubstr("\r\n"));
  expect(kShortCount, 0, "14200\n", "resuming");
  EXPECT_EQ(records_in("q"), open("q").problem().units);
}

TEST_F(Survival, AForeignFileIsRefusedAndLeftUntouched) {
  const auto refused = [this](const std::string& text, const std::string& arguments,
                              const std::string& cause) {
    folder.write("f", text);
    expect_refused("nqueens count --ledger f " + arguments, cause);
    EXPECT_EQ(content("f"), text);
  };
  const std::string sound = header(eight_queens()), torn = sound + "unit 1";
  refused(torn, "9", "N = 8, not N = 9");
  refused(torn, "8 --block 0,0", "other constraints");
  refused(torn, "8 --solver vector", "the solver bitmask, not vector");
  refused(sound.substr(0, 40), "9", "not a ledger of this problem");
  refused("nqueens-ledger 2\nanything\n", "8", "newer ledger format 2");
  refused("Dear diary,\n", "8", "not a ledger");
  refused("\xff\xfen", "8", "UTF-16");
  refused(first_line() + "\nproblem n=8 00000000\n", "8", "line 2: the header is damaged");
  refused(header({Board(8), "bitmask", 2, 4}), "8", "needs plan 2");
  refused(header({Board(8), "oracle", 1, 4}), "8", "'oracle'");
  refused(header({Board(8), "bitmask", 1, 5}), "8", "5 units");
}

TEST_F(Survival, ALiveLedgerHasOneWriterAndAnyReaders) {
  harness::Process writer(here(kLongCount));
  ASSERT_TRUE(await_records("q"));
  expect_refused(kLongCount, "another run is writing");
  expect_refused("nqueens merge q -o q", "another run is writing");
  expect("nqueens merge q", 3, "", " missing there is no count");
  writer.send(SIGKILL);
  writer.wait();
  expect(kLongCount + std::string(" --time-limit 0.05"), 3, "", "resuming");
}

// A limit on the size of files stands in for the disk.
TEST_F(Survival, AFullDiskIsAClearErrorAndTheLedgerResumes) {
  expect_refused("ulimit -f 2; nqueens count 13 --solver bitmask --ledger q -q", "make room");
  EXPECT_GT(open("q").tally().units_done, 0U);
  expect("nqueens count 13 --ledger q", 0, "73712\n", "resuming");
}

TEST_F(Survival, AFullDiskEndsTheWorkAtOnce) {
  expect_refused(
      "ulimit -f 1; timeout -s KILL 30 nqueens count 18 --solver bitmask -t 1 --ledger q -q",
      "make room");
}

TEST_F(Survival, EverySolverResumesOnOtherThreadsAndIsas) {
  for (const Solver& solver : solvers()) {
    if (solver.plan_version == 0) continue;
    for (const std::string board : {"0", "3", "11", "11 --place 2,3 --block 0,0"}) {
      const std::string count = "nqueens count --ledger q " + board;
      run(fmt::format("rm -f q; {} --shard 1/3 -t 1 --isa scalar --solver {} --plan {}", count,
                      solver.name, solver.plan_version));
      expect(count + " -t 3", 0, harness::output_of("nqueens count --solver reference " + board),
             fmt::format("({},", solver.name));
      EXPECT_EQ(records_in("q"), open("q").problem().units);  // none was counted again
      EXPECT_EQ(open("q").problem().plan_version, solver.plan_version);
      for (const std::string method : {"plain", "replay", "parts"})
        EXPECT_EQ(run("nqueens audit q --sample all --method " + method).exit, 0)
            << solver.name << " " << board << " " << method;
    }
  }
}

TEST_F(Survival, AFinishedLedgerAnswersWithoutChanging) {
  run(kShortCount);
  const std::string finished = content("q");
  EXPECT_THAT(finished, testing::ContainsRegex("\nrun started=.* host=.* isa=scalar .* version="));
  expect(kShortCount, 0, "14200\n");
  expect(kShortCount + std::string(" --unique"), 0, "1787\n");
  EXPECT_EQ(content("q"), finished);
}

TEST_F(Survival, AFinishedLedgerNamesWhatCountedIt) {
  const Checksums checksums(eight_queens());
  forge("bare", eight_queens(), {8, 16, 32, 36});
  const std::string records = content("bare").substr(header(eight_queens()).size());
  folder.write("q", header(eight_queens()) + checksums.sign("run isa=neon threads=7") + records);
  expect("nqueens count --ledger q -t 3", 0, "92\n", "from the ledger (bitmask, counted earlier)");
  EXPECT_THAT(run("nqueens count --ledger q --isa scalar -t 3 --json").out,
              HasSubstr(R"("isa":"neon","threads":7)"));
  EXPECT_THAT(run("nqueens count --ledger bare --json").out,
              HasSubstr(R"("isa":null,"threads":null)"));
}

TEST_F(Survival, ALedgerGivesItsOwnProblem) {
  run("nqueens count 10 --block 0,3 --plan 2 --shard 0/2 --ledger q");
  expect_refused("nqueens count --ledger q --block 0,4", "other constraints");
  expect_refused("nqueens count --ledger q --plan 1", "plan 2 of split");
  expect("nqueens count --ledger q", 0, "631\n", "its last run took only shard 0/2");
  expect("nqueens count --ledger q --block 0,3", 0, "631\n");
  EXPECT_THAT(run("nqueens count --ledger q --json").out, HasSubstr(R"("plan":2)"));
  expect_refused("nqueens count --ledger absent", "give the board's size");
  expect_refused("echo words > notes; nqueens count --ledger notes", "not a ledger");
  expect_refused("nqueens count 8 --plan 3", "no solver has a plan 3");
  expect_refused("nqueens count 8 --plan 2 --solver vector", "vector has no plan 2");
}

TEST_F(Survival, AShardSpeaksOfItsShare) {
  const std::string count = "nqueens count 12 --solver bitmask --ledger q --shard 1/5 ";
  run(count + "--units 0..40");
  expect(count, 0, "", "'q' holds 8 of 11 units (72.7%)");
  expect(count, 0, "", "holds its 11 units");
  expect("nqueens count 12 --ledger r --units 9 --shard 0/3", 0, "", "gets none of the 35 units");
}

TEST_F(Survival, ARefusedCountLeavesNoFile) {
  expect_refused("nqueens count 8 --shard 0/2", "needs --ledger");
  expect_refused("nqueens count 8..9 --ledger q", "single N");
  expect_refused("nqueens count 8 --ledger q --solver reference", "keeps no ledger");
  expect_refused("nqueens count 8 --ledger q --shard 0/2 --unique", "whole total");
  for (const std::string shard : {"2/2", "0/0", "1", "-1/2", "a/b", "0/1/2"})
    expect_refused("nqueens count 8 --ledger q --shard=" + shard, "--shard");
  for (const std::string path : {".", "-", "/dev/null", "''"})
    expect_refused("nqueens count 8 --ledger " + path, "regular file");
  expect_refused("nqueens count 8 --ledger missing/q", "cannot create");
  EXPECT_EQ(run("ls").out, "");
}

}  // namespace
}  // namespace nqueens::ledger
