// The command `check`, and the option --board.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/process.hpp"

namespace {

using harness::expect_refused;
using harness::run;
using testing::HasSubstr;

TEST(Check, ReadsWhatOtherProgramsPrint) {
  for (const char* text : {
           "0 1 0 0 0 0\n0 0 0 1 0 0\n0 0 0 0 0 1\n1 0 0 0 0 0\n0 0 1 0 0 0\n0 0 0 0 1 0\n",
           "{\"n\":6,\"columns\":[1,3,5,0,2,4]}\n",
           "[1, 3, 5, 0, 2, 4]\n",
           R"([[".Q....","...Q..",".....Q","Q.....","..Q...","....Q."]])",
           "2 4 6 1 3 5\n",
           "q = [2, 4, 6, 1, 3, 5];\n----------\n",
           "_ Q _ _ _ _\n_ _ _ Q _ _\n_ _ _ _ _ Q\nQ _ _ _ _ _\n_ _ Q _ _ _\n_ _ _ _ Q _\n",
       }) {
    SCOPED_TRACE(text);
    const auto [exit, out, err] = run("nqueens check -", text);
    EXPECT_EQ(exit, 0);
    EXPECT_EQ(out, "valid\n");
    EXPECT_THAT(err, HasSubstr("checked 1 placement of size 6\n"));
  }
}

TEST(Check, ReadsOurOwnJson) {
  EXPECT_THAT(run("nqueens list 8 --json | nqueens check - --json").out,
              HasSubstr(R"("valid":true,"placements":"92")"));
  EXPECT_EQ(run("nqueens solve 100000 --json | nqueens check -").out, "valid\n");
  expect_refused(R"(echo '{"n":3,"columns":null}' | nqueens check -)", "no placement");
}

TEST(Check, NotesWhatItSkippedOrChose) {
  const auto titled = run("nqueens check -", "Board 1:\n.Q..\n...Q\nQ...\n..Q.\nFound: 1\n");
  EXPECT_EQ(titled.out, "valid\n");
  EXPECT_THAT(titled.err, HasSubstr("skipped 2 lines without a placement; the first is line 1"));
  EXPECT_THAT(run("nqueens check -", "2 4 1 3").err, HasSubstr("counts from 1"));
  EXPECT_THAT(run("nqueens check -", "0 1\n1 0").err, HasSubstr("read line 1 as columns"));
  const auto cut = run("nqueens check -", "0 2 4 1 3\n1 3 0 2");
  EXPECT_EQ(cut.exit, 0);
  EXPECT_THAT(cut.err, HasSubstr("cut short?"));
  EXPECT_THAT(cut.err, HasSubstr("different sizes, from 4 to 5"));
  EXPECT_EQ(run("nqueens check - -q", "Board:\n2 4 1 3").err, "");
}

TEST(Check, RefusesOtherForms) {
  expect_refused(R"(printf 'Answer: 1\nat(1,3) at(2,1) at(3,4) at(4,2)\n' | nqueens check -)",
                 "the forms are");
  expect_refused("echo '3Q4/1Q6/6Q1/2Q5/5Q2/7Q/4Q3/Q7 w - - 0 1' | nqueens check -",
                 "the forms are");
  expect_refused("printf '%s\\n' .X.. ...X X... ..X. | nqueens check -", "X is a blocked square");
  expect_refused("echo Found: 92 | nqueens check -", "no placement");
}

TEST(Check, HoldsPlacementsToABoard) {
  const harness::Scratch scratch;
  const std::string command =
      "nqueens check - --board " + scratch.write("board", "....\n...Q\n....\n....");
  EXPECT_EQ(run(command, "1 3 0 2").exit, 0);
  EXPECT_EQ(run(command, "2 0 3 1").exit, 1);
  EXPECT_THAT(run(command, "2 0 3 1").out, HasSubstr("a queen must stand on 1,3"));
  EXPECT_THAT(run(command + " --block 3,2 --json", "1 3 0 2").out,
              HasSubstr(R"("queens":[[3,2]])"));
  EXPECT_EQ(run("nqueens solve 100 | nqueens check - --place 0,1 --block 0,0").exit, 0);
  expect_refused("nqueens check - --board -", "both be standard input");
}

TEST(BoardOption, TakesAFileWithOnlyNAsAnOpenBoard) {
  EXPECT_EQ(run("nqueens count --board -", "language ESSENCE' 1.0\nletting n be 6\n").out, "4\n");
}

TEST(BoardOption, TakesASpreadsheetWithEmptyCells) {
  EXPECT_EQ(run("nqueens count --board -", "Q;;;\n;;;\n;;;\n;;;\n").out, "0\n");
  EXPECT_EQ(run("nqueens list --board - --format columns", ";Q;;\n;;;\n;;;\n;;;\n").out,
            "1 3 0 2\n");
}

TEST(Diagonals, ApplyInPlaceOfNumdiags) {
  const harness::Scratch scratch;
  const std::string board =
      " --board " + scratch.write("diags", "n = 4\nnumdiags = 1\ndiags = [[1,1],[2,1]]");
  EXPECT_EQ(run("nqueens count --diagonals 0" + board).out, "2\n");
  EXPECT_EQ(run("nqueens check - --diagonals 0" + board, "1 3 0 2").exit, 0);
  EXPECT_EQ(run("nqueens check -" + board, "1 3 0 2").exit, 1);

  const std::string later =
      " --board " + scratch.write("later", "n = 4\nnumdiags = 1\ndiags = [[0,1],[1,1]]");
  EXPECT_EQ(run("nqueens count" + later).out, "2\n");
  EXPECT_EQ(run("nqueens count --diagonals 2" + later).out, "0\n");

  for (const char* command : {"count", "list", "solve", "estimate", "check -"})
    expect_refused(fmt::format("nqueens {} --diagonals 3{}", command, board), "lists only 2");
  expect_refused("nqueens count 4 --diagonals 1", "give it with --board");
  expect_refused("nqueens check - --diagonals 1", "give it with --board");
  expect_refused("echo . | nqueens count --board - --diagonals 0", "CSPLib file with diags");
  expect_refused("echo n = 4 | nqueens count --board - --diagonals 0", "list of diags");
}

}  // namespace
