// Shards and ranges of units add up to the count.
#include "ledger_fixture.hpp"
#include "nqueens/known.hpp"

namespace nqueens::ledger {
namespace {

class Merge : public LedgerTest {
 protected:
  // A shard that has finished its share is done, and prints no count.
  void count_shard(const std::string& name, const std::string& shard) const {
    expect(fmt::format("nqueens count 12 --solver bitmask --ledger {} --shard {}", name, shard), 0,
           "", "is done");
  }

  // Every unit of the real plan: the first with these subtotals, and the rest with none.
  void forge_whole(const std::string& name, const Board& board, std::vector<Count> first) const {
    const Problem problem = problem_of(job_for(board, {.solver = "bitmask"}));
    first.resize(problem.units);
    forge(name, problem, first);
  }
};

TEST_F(Merge, TakesShardsOfAnyKWithEqualDuplicates) {
  count_shard("a", "0/2");
  count_shard("b", "1/3");
  count_shard("c", "2/3");
  expect("nqueens merge a b c a", 0, "14200\n", "matches the known count");
  expect("cat a b | nqueens merge - c", 0, "14200\n");
  EXPECT_THAT(run("nqueens merge a b c --json").out,
              HasSubstr(R"("units_done":55,"units_total":55,"core_seconds":)"));
}

TEST_F(Merge, MissingUnitsGiveNoCount) {
  forge("a", eight_queens(), {8, 16, 32});
  expect("nqueens merge a", 3, "", "3 of 4 units");
  EXPECT_THAT(run("nqueens merge a --json").out,
              HasSubstr(R"("partial_count":"56","complete":false,"known":null)"));
}

TEST_F(Merge, AnyShardMayContinueALedger) {
  count_shard("a", "0/2");
  count_shard("a", "2/4");
  expect("nqueens count 12 --ledger a --shard 3/4", 0, "14200\n");
  EXPECT_EQ(records_in("a"), 55U);
}

TEST_F(Merge, TakesRangesOfUnits) {
  expect("nqueens count 12 --solver split --ledger a --units 0..9", 0, "", "units 0..9 is done");
  EXPECT_EQ(records_in("a"), 10U);
  EXPECT_THAT(content("a"), HasSubstr(" units=0..9 "));
  expect("nqueens count 12 --solver split --ledger b --units 10", 0, "", "is done");
  expect("nqueens count 12 --ledger b --units 11..34 --shard 0/2", 0, "", "shard 0/2 of the range");
  expect("nqueens merge a b", 3, "");
  expect("nqueens count 12 --ledger b --units 11..34 --shard 1/2", 0, "");
  EXPECT_EQ(records_in("b"), 25U);
  expect("nqueens merge a b", 0, "14200\n");
  expect("nqueens count 12 --ledger a --units 5..34", 0, "14200\n");
}

TEST_F(Merge, JsonTellsWhetherAShareIsComplete) {
  for (const char* share : {"--units 3..4", "--shard 1/9"})
    EXPECT_THAT(
        run(fmt::format("nqueens count 12 --ledger a --json {}", share)).out,
        testing::AllOf(HasSubstr(R"("share_complete":true)"), HasSubstr(R"("complete":false)")));
  const Outcome stopped =
      run("nqueens count 24 --ledger b --json --units 0..28000 --time-limit 1s");
  EXPECT_EQ(stopped.exit, 3);
  EXPECT_THAT(stopped.out, HasSubstr(R"("share_complete":false)"));
}

TEST_F(Merge, BadRangesOfUnitsAreRefused) {
  expect_refused("nqueens count 12 --units 0..3", "--ledger");
  expect_refused("nqueens count 12 --ledger a --units 5..3", "backwards");
  expect_refused("nqueens count 12 --ledger a --units 5..", "--units");
  expect_refused("nqueens count 12 --ledger a --units 0..3 --unique", "whole total");
  expect_refused("nqueens count 12 --solver split --ledger a --units 0..35", "35 units");
  expect("test ! -s a", 0, "");
}

TEST_F(Merge, TheOutputIsALedgerThatCountFinishes) {
  count_shard("a", "0/3");
  count_shard("b", "1/3");
  expect("nqueens merge a b a -o all", 3, "");
  EXPECT_THAT(content("all"), testing::ContainsRegex("shard=0/3.*shard=1/3"));
  expect("nqueens count 12 --ledger all", 0, "14200\n");
  EXPECT_EQ(records_in("all"), 55U);
}

TEST_F(Merge, AnOutputThatExistsOnlyGrows) {
  count_shard("a", "0/2");
  count_shard("b", "1/2");
  const std::string before = content("a");
  expect("nqueens merge b -o a", 0, "14200\n");
  expect("nqueens merge a b -o a", 0, "14200\n");
  EXPECT_TRUE(content("a").starts_with(before));
  EXPECT_EQ(records_in("a"), 55U);

  folder.write("notes", "precious\n");
  expect_refused("nqueens merge a -o notes", "not a ledger");
  EXPECT_EQ(content("notes"), "precious\n");
}

TEST_F(Merge, AConflictGivesNoCountAndNoOutput) {
  forge("a", eight_queens(), {8, 16, 32, 36});
  forge("b", eight_queens(), {8, 18});
  expect("nqueens merge a b -o all", 1, "", "unit 1 is 16 in 'a' line 4, but 18 in 'b' line 4");
  EXPECT_EQ(run("ls").out, "a\nb\n");
  EXPECT_THAT(run("nqueens merge a b --json").out, HasSubstr(R"("rejected_count":"92")"));
  expect("cat a b > both; nqueens count 8 --ledger both", 1, "", "conflict");
}

TEST_F(Merge, AMismatchIsLoud) {
  forge("a", eight_queens(), {8, 16, 40});
  expect("nqueens count 8 --ledger a -q", 1, "", "MISMATCH");
  expect("nqueens merge a -q", 1, "", "is 100, but the known count is 92");
  EXPECT_THAT(run("nqueens count 8 --ledger a --json").out,
              HasSubstr(R"("rejected_count":"100","complete":true,"known":"mismatch")"));
}

TEST_F(Merge, IsExactPast64Bits) {
  const Count q29 = *known_counts(29).all, part = ~std::uint64_t{0};
  forge_whole("a", Board(29), {part, q29 - part - 1, 1});
  expect("nqueens merge a -o b", 0, "28898919943828158328\n", "one project");
  expect("nqueens merge b", 0, "28898919943828158328\n");
  forge_whole("c", Board(29), {~Count{0}, q29 + 1});
  expect_refused("nqueens merge c", "128 bits");
}

TEST_F(Merge, ATotalThatNobodyKnowsGetsTheWeakChecks) {
  forge_whole("a", Board(30), {Count{1} << 68, 8});
  expect("nqueens merge a", 0, "295147905179352825864\n", "weak");
  EXPECT_THAT(run("nqueens merge a --json").out, HasSubstr(R"("known":null,"weak_check":"pass")"));
  forge_whole("b", Board(30), {Count{1} << 68, 4});
  expect("nqueens merge b", 1, "", "modulo 8");
  forge_whole("zeros", Board(30), {});
  expect("nqueens merge zeros", 1, "", "between 1.7e+20 and 6.7e+20");
  EXPECT_THAT(
      run("nqueens merge zeros --json").out,
      HasSubstr(R"("rejected_count":"0","complete":true,"known":null,"weak_check":"fail")"));
}

TEST_F(Merge, NoCommandPrintsATotalThatCannotBe) {
  const Board board = Board(8).block(0, 0);
  forge_whole("q", board, {93});
  expect("nqueens merge q", 1, "", "cannot have more than 92");
  expect("nqueens count 8 --block 0,0 --ledger q", 1, "", "cannot have more than 92");
  expect("nqueens audit q --method parts > /dev/null", 1, "", "cannot have more than 92");
  EXPECT_THAT(run("nqueens status q").out, HasSubstr("REJECTED: the total for N = 8 is 93"));
  forge("part", eight_queens(), {93});
  expect("nqueens merge part", 1, "", "the sum so far");
}

TEST_F(Merge, EveryReaderHoldsTheHeaderToTheRealPlan) {
  const std::vector<std::pair<Problem, std::string>> cases = {
      {{Board(12), "split", 1, 1}, "with 1 units, not plan 1 with 35"},
      {{Board(12), "split", 1, 0}, "with 0 units"},
      {{Board(12), "nosuch", 1, 1}, "'nosuch'"},
      {{Board(12), "reference", 0, 1}, "'reference'"},
      {{Board(12), "split", 9, 1}, "needs plan 9"}};
  for (const auto& [problem, cause] : cases) {
    forge("q", problem, std::vector<Count>(problem.units));
    for (const std::string reader :
         {"merge q", "merge q -o all", "audit q", "status q", "count 12 --ledger q"})
      expect_refused("nqueens " + reader, cause);
  }
  forge("q", {Board(40), "bitmask", 1, 1}, {0});
  expect_refused("nqueens merge q", "no real plan");
  EXPECT_EQ(run("ls").out, "q\n");
}

TEST_F(Merge, GivesUpOnAnEndlessLine) {
  forge("q", eight_queens(), {8});
  expect_refused("cat q /dev/zero 2> /dev/null | nqueens merge -", "line 4 is longer than");
  expect_refused("tr '\\0' ' ' < /dev/zero 2> /dev/null | nqueens merge -", "not a ledger");
}

TEST_F(Merge, RefusesWhatDoesNotBelong) {
  forge("eight", eight_queens(), {8});
  count_shard("twelve", "0/2");
  expect_refused("nqueens merge eight twelve", "N = 12, not N = 8");
  expect_refused("nqueens merge eight -o twelve", "another problem");
  expect_refused("nqueens merge missing", "cannot read 'missing'");
  expect_refused("nqueens merge .", "holds no ledger");
  expect_refused("nqueens merge /dev/null", "empty");
  expect_refused("nqueens merge /dev/zero", "not a ledger");
  expect_refused("nqueens merge", "LEDGER");
}

}  // namespace
}  // namespace nqueens::ledger
