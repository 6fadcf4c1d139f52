// list, solve, check, and count's constraints and parts, as a user runs them.
#include <gmock/gmock.h>

#include <csignal>

#include "harness/process.hpp"

namespace {

using harness::expect_refused;
using harness::run;
using testing::HasSubstr;

void expect_output(const std::string& command, const std::string& out, int exit = 0,
                   const std::string& input = "") {
  const harness::Outcome outcome = run(command, input);
  EXPECT_EQ(outcome.out, out) << command;
  EXPECT_EQ(outcome.exit, exit) << command << '\n' << outcome.err;
}

TEST(ListCommand, PrintsEachFormat) {
  expect_output("nqueens list 4", ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n");
  expect_output("nqueens list 4 --format columns", "1 3 0 2\n2 0 3 1\n");
  expect_output("nqueens list 4 --unique --format jsonl", "{\"n\":4,\"columns\":[1,3,0,2]}\n");
  expect_output("nqueens list 0 --json", "{\"n\":0,\"columns\":[]}\n");
  expect_output("nqueens list 3", "");
  expect_output("nqueens list --board - --format columns", "2 0 3 1\n", 0,
                ".x..\n....\n....\n....");
}

TEST(ListCommand, EndsQuietly) {
  expect_output("nqueens list 8 --limit 2 --format columns 2>&1",
                "0 4 7 5 2 6 1 3\n0 5 7 2 6 3 1 4\n");
  expect_output("nqueens list 64 --limit 0 2>&1", "");
  const harness::Outcome piped = run("nqueens list 18 | head -n 1");
  EXPECT_EQ(piped.out, "Q.................\n");
  EXPECT_THAT(piped.err, testing::Not(testing::ContainsRegex("pipe|reader|write")));
}

TEST(ListCommand, DiesOfAnInterrupt) {
  harness::Process list("exec nqueens list 20 --format columns > /dev/null");
  ASSERT_TRUE(list.await_message("solutions/s"));
  list.send(SIGINT);
  EXPECT_EQ(list.wait().exit, 128 + SIGINT);
}

TEST(ListCommand, EndsOnAWholeSolutionAtTheTimeLimit) {
  expect_output(
      "set -o pipefail; nqueens list 18 --format columns --time-limit 1 | "
      "awk 'NF != 18 { torn++ } END { print (NR > 0), torn + 0 }'",
      "1 0\n", 3);
}

TEST(ListCommand, RefusesBadUsage) {
  expect_refused("nqueens list", "--board");
  expect_refused("nqueens list 65", "0 to 64");
  expect_refused("nqueens list 8 --format svg", "columns or jsonl");
  expect_refused("nqueens list 8 --format board --json", "--json");
  expect_refused("nqueens list 8 --solver split --limit 0", "cannot list");
  expect_refused("nqueens list 8 --unique --block 0,0", "open board");
  expect_refused("nqueens list 12 > /dev/full", "cannot write");
}

TEST(SolveCommand, PrintsOneSolution) {
  expect_output("nqueens solve 4", ".Q..\n...Q\nQ...\n..Q.\n");
  expect_output("nqueens solve 4 --place 1,0 --format columns", "2 0 3 1\n");
  expect_output("nqueens solve 64 | wc -l", "64\n");
  expect_output("nqueens solve 65 | wc -l", "1\n");
  expect_output("nqueens solve 1024 --format board | nqueens check -", "valid\n");
  expect_output("nqueens solve 200000 | nqueens check -", "valid\n");
  expect_output("nqueens solve 30 --solver tightest | nqueens check -", "valid\n");
  EXPECT_THAT(run("nqueens solve 8 --block 0,1 --format svg").out, HasSubstr("#blocked"));
}

TEST(SolveCommand, SaysNo) {
  for (const std::string board : {"2", "3", "4 --place 0,0", "8 --place 0,0 --place 7,7"})
    expect_output("nqueens solve " + board, "", 1);
  expect_output("nqueens solve 3 --json", "{\"n\":3,\"columns\":null}\n", 1);
  expect_output("nqueens solve 4 --place 0,0 --json", "{\"n\":4,\"columns\":null}\n", 1);
}

TEST(SolveCommand, GivesUpAtTheTimeLimit) {
  // Thirty rows share 29 columns, which no single line shows.
  std::string grid;
  for (int row = 0; row < 64; ++row)
    grid += std::string(29, '.') + std::string(35, row < 30 ? 'X' : '.') + '\n';
  expect_output("nqueens solve --board - --time-limit 0.1", "", 3, grid);
}

TEST(SolveCommand, RefusesBadUsage) {
  expect_refused("nqueens solve 10000001", "10000000");
  expect_refused("nqueens solve 1025 --format svg", "1024");
  expect_refused("nqueens solve 65 --place 0,0", "up to N = 64");
  expect_refused("nqueens solve 8 --solver split", "tightest");
}

TEST(CheckCommand, NamesTheFirstClash) {
  expect_output("nqueens list 8 | nqueens check - --json",
                "{\"valid\":true,\"placements\":\"92\"}\n");
  expect_output("nqueens check -", "line 2: the queens on 0,1 and 2,1 share a column\n", 1,
                "1 3 0 2\n1 3 1 2\n");
  EXPECT_THAT(run("nqueens check - --json", "0 1").out, HasSubstr("\"queens\":[[0,0],[1,1]]"));
  expect_refused("nqueens check /dev/null", "no placement");
  expect_refused("nqueens check /", "cannot read");
}

TEST(ConstraintOptions, ComeFromOptionsAndFilesTogether) {
  expect_output("nqueens count 8 --place 0,3", "18\n");
  expect_output("nqueens count --block 0,0 8 --block 0,1", "80\n");
  expect_output("nqueens count --board - --block 0,1", "80\n", 0, "n = 8\nblocks = [[1,1]]");
}

TEST(ConstraintOptions, ThatConflictGiveZeroAndANote) {
  const harness::Outcome outcome = run("nqueens count 8 --place 5,5 --place 2,2");
  EXPECT_EQ(outcome.out, "0\n");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.err, HasSubstr("2,2 and 5,5 attack each other"));
  EXPECT_THAT(run("nqueens list 8 --place 1,2 --block 1,2").err, HasSubstr("blocked square"));
  expect_output("nqueens count 8 --place 0,0 --place 0,0 -q 2>&1", "4\n");
}

TEST(ConstraintOptions, AreRefusedIfMalformed) {
  expect_refused("nqueens list 8 --place 3", "ROW,COLUMN");
  expect_refused("nqueens list 8 --block 1,-1", "column of --block");
  expect_refused("nqueens list 8 --place 8,0 --place 8,1", "off a board");
  expect_refused("nqueens list --board missing.txt", "missing.txt");
  expect_refused("nqueens list --board /dev/zero", "limit");
}

TEST(CountParts, ArePrinted) {
  expect_output("nqueens count 8 --unique", "12\n");
  expect_output("nqueens count 4..6 --unique", "4\t1\n5\t2\n6\t1\n");
  expect_output("nqueens count 4 --by-column", "0\t0\n1\t1\n2\t1\n3\t0\n");
  expect_output("nqueens count 4 --profile", "0\t1\n1\t4\n2\t6\n3\t4\n4\t2\n");
  const std::string printed = run("nqueens count 4 --unique --by-column --profile --json").out;
  for (const char* part :
       {R"("count":"2")", R"("unique":"1","half_turn":"2","quarter_turn":"2")",
        R"("by_column":["0","1","1","0"])", R"("profile":["1","4","6","4","2"])"})
    EXPECT_THAT(printed, HasSubstr(part));
}

TEST(CountParts, AreWithheldIfUnfinished) {
  for (const std::string flag : {"--unique", "--by-column", "--profile"}) {
    expect_output("nqueens count 23 --time-limit 0.1 " + flag, "", 3);
    const std::string printed = run("nqueens count 23 --time-limit 0.1 --json " + flag).out;
    EXPECT_THAT(printed, HasSubstr(R"("complete":false)"));
    EXPECT_THAT(printed,
                testing::Not(testing::ContainsRegex("\"count\"|unique|by_column|profile")));
  }
}

TEST(CountParts, AreRefusedIfSenseless) {
  expect_refused("nqueens count 8 --unique --place 0,0", "open board");
  expect_refused("nqueens count 8 --unique --black-rows f", "open board");
  expect_refused("nqueens count 8 --unique --profile", "one of them");
  expect_refused("nqueens count 8 --profile --solver tightest", "reference or bitmask");
}

}  // namespace
