// The command `count`, without a ledger.
#include <gmock/gmock.h>

#include <csignal>

#include "harness/process.hpp"

namespace {

using harness::expect_refused;
using harness::Outcome;
using harness::run;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

TEST(CountCommand, PrintsTheCountAlone) {
  const Outcome outcome = run("nqueens count 8");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_EQ(outcome.out, "92\n");
  EXPECT_THAT(outcome.err, HasSubstr("matches the known count"));
  EXPECT_EQ(run("nqueens count 8 -q").err, "");
  EXPECT_EQ(run("nqueens count 010 --threads 64").out, "724\n");
}

TEST(CountCommand, CountsARange) {
  EXPECT_EQ(run("nqueens count 0..6").out, "0\t1\n1\t1\n2\t0\n3\t0\n4\t2\n5\t10\n6\t4\n");
  EXPECT_EQ(run("nqueens count 8..8").out, "8\t92\n");
  EXPECT_EQ(run("nqueens count 7..8 --place 0,0").out, "7\t4\n8\t4\n");
  EXPECT_EQ(run("nqueens count 4..6 --json | wc -l | tr -d ' '").out, "3\n");
}

TEST(CountCommand, JsonSaysHowItWasCounted) {
  EXPECT_THAT(
      run("nqueens count 9 --solver reference -t 5 --json").out,
      MatchesRegex(R"(\{"n":9,"count":"352","complete":true,"known":"match",)"
                   R"("plan":0,"solver":"reference","isa":"scalar","threads":1,"seconds":.*)"));
  EXPECT_THAT(run("nqueens count 8 --block 0,0 --json").out,
              HasSubstr(R"("count":"88","complete":true,"known":null)"));
}

TEST(CountCommand, CountsOneSetOfBlackRows) {
  EXPECT_EQ(run("nqueens count 12 --black-rows a4d").out, "46\n");
  EXPECT_EQ(run("nqueens count 13 --black-rows 0x11AD --solver bitmask").out, "74\n");
}

TEST(CountCommand, ASignalStopsItWithoutACount) {
  for (const int signal : {SIGINT, SIGTERM}) {
    harness::Process process("exec nqueens count 32 --solver bitmask -t 1");
    ASSERT_TRUE(process.await_message("%"));  // a line of progress
    process.send(signal);
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.exit, signal == SIGTERM ? 3 : 128 + signal);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("interrupted"));
    EXPECT_THAT(outcome.err, Not(HasSubstr("\x1b")));
  }
}

TEST(CountCommand, TheTimeLimitStopsEverySolver) {
  for (const std::string solver :
       {"reference", "first-row", "bitmask", "vector", "split", "tightest"}) {
    const Outcome outcome = run("nqueens count 24 --json --time-limit 0.05s --solver " + solver);
    EXPECT_EQ(outcome.exit, 3) << solver;
    EXPECT_THAT(outcome.out, MatchesRegex(R"(.*"partial_count":"[0-9]+","complete":false.*)"));
    EXPECT_THAT(outcome.err, HasSubstr("out of time"));
    EXPECT_EQ(outcome.err.find("--ledger") == std::string::npos, solver == "reference");
  }
}

TEST(CountCommand, RefusesBadInput) {
  for (const std::string size : {"-1", "abc", "8x", "65", "''", "4..", "..4", "4...6", "+8"})
    expect_refused("nqueens count " + size, "N must be a whole number");
  expect_refused("nqueens count", "size N");
  expect_refused("nqueens count 33", "up to N = 32");
  expect_refused("nqueens count 4..33", "up to N = 32");
  expect_refused("nqueens count 9..4", "backwards");
  expect_refused("nqueens count 8 --threads 0", "--threads");
  expect_refused("nqueens count 8 --solver quick", "unknown solver 'quick'");
  expect_refused("nqueens count 8 --isa mmx", "'mmx'");
  expect_refused("nqueens count 8 --black-rows 100", "off a board of size 8");
  expect_refused("nqueens count 8 --black-rows xyz", "hexadecimal");
  expect_refused("nqueens count 8 --memory lots", "--memory");
  expect_refused("nqueens count 8 --time-limit 0", "--time-limit");
  expect_refused("nqueens count 40 --place 0,0 --solver vector", "up to N = 32");
  expect_refused("nqueens count 8 > /dev/full", "standard output");
}

TEST(CountCommand, RefusesTooLittleMemoryBeforeAnyWork) {
  expect_refused("nqueens count 4..24 --memory 1K --time-limit 5", "too little memory");
}

}  // namespace
