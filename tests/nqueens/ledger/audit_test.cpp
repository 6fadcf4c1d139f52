// Audits draw their samples, find wrong records and settle conflicts.
#include "nqueens/operations/audit.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>
#include <set>

#include "ledger_fixture.hpp"
#include "nqueens/operations/solvers.hpp"

namespace nqueens::ledger {
namespace {

using Audit = LedgerTest;

TEST_F(Audit, SaysItsSampleFirstAndTheShareLast) {
  forge("q", eight_queens(), {8, 16, 32, 36});
  expect("nqueens audit q --unit 2", 0,
         "unit 2\t32\tok\npassed: 0 differing in 1 of 4 units; 25% covered\n", "auditing 1 of 4");
  EXPECT_THAT(run("nqueens audit q").out, HasSubstr("3 of 4 units"));
  EXPECT_THAT(run("nqueens audit - --sample 99 < q").out, HasSubstr("100% covered"));
}

TEST_F(Audit, FindsErrorsThatCancelInTheTotal) {
  forge("q", eight_queens(), {8, 18, 30, 36});
  expect("nqueens merge q", 0, "92\n");
  const Outcome outcome = run("nqueens audit q --sample all --json");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.out, HasSubstr(R"("differing_units":[1,2])"));
  EXPECT_THAT(outcome.out, HasSubstr(R"("passed":false)"));
  EXPECT_THAT(outcome.err, HasSubstr("unit 1 is 16 by the plain method, but 18 in 'q' line 4"));
}

TEST_F(Audit, SettlesAConflict) {
  forge("a", eight_queens(), {8, 16});
  forge("b", eight_queens(), {8, 18});
  const Outcome outcome = run("cat a b > q; nqueens audit q --unit 1");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.err, HasSubstr("by the plain method, but 18 in 'q' line 8"));
}

TEST_F(Audit, AWrongTotalFailsWhateverTheSample) {
  forge("q", eight_queens(), {8, 16, 32, 44});
  expect("nqueens audit q --unit 0", 1,
         "unit 0\t8\tok\nFAILED: the ledger's total is wrong; 0 differing in 1 of 4 units; 25% "
         "covered\n");
}

TEST_F(Audit, KnowsEveryConflictHoweverMany) {
  run("nqueens count 12 --solver bitmask --ledger good");
  forge("bad", open("good").problem(), std::vector<Count>(50, 1));
  run("cat good bad > q");
  const Outcome late = run("nqueens audit q --unit 49");
  EXPECT_EQ(late.exit, 1);
  EXPECT_THAT(late.out, testing::ContainsRegex("DIFFERS\nFAILED: 1 differing"));
  EXPECT_THAT(late.err, HasSubstr("30 more conflicts"));
  const Outcome sound = run("rm audit-*; nqueens audit q --unit 50");
  EXPECT_EQ(sound.exit, 1);
  EXPECT_THAT(sound.out, HasSubstr("ok\nFAILED: the ledger holds conflicts"));
  EXPECT_THAT(run("nqueens audit q --sample all").out, HasSubstr("FAILED: 50 differing"));
}

TEST_F(Audit, ASeedRepeatsItsSampleAndSeedsReachEveryRecord) {
  run("nqueens count 12 --solver bitmask --ledger q --shard 1/4");
  const Ledger ledger = open("q");
  std::set<Unit> reached;
  for (int seed = 0; seed < 100; ++seed) {
    const std::vector<Unit> units = sample_units(ledger, 3, seed);
    EXPECT_EQ(std::set(units.begin(), units.end()).size(), 3U);
    reached.insert(units.begin(), units.end());
  }
  const std::vector<Unit> recorded = units_of({{1, 4}}, 55);
  EXPECT_EQ(reached, std::set(recorded.begin(), recorded.end()));
  const std::string command = here("nqueens audit q --seed 7 -t 1");
  EXPECT_EQ(harness::output_of(command), harness::output_of(command));
}

TEST_F(Audit, IsIncompleteWithoutTimeOrRecords) {
  forge("slow", problem_of(job_for(Board(30), {.solver = "bitmask"})), {1});
  expect("nqueens audit slow --time-limit 0.2 | cut -d: -f1; exit ${PIPESTATUS[0]}", 3,
         "incomplete\n", "out of time");
  expect("nqueens audit slow --unit 1", 3, "", "no record of unit 1");
  forge("empty", eight_queens(), {});
  expect("nqueens audit empty", 3, "", "no records");
}

TEST_F(Audit, QuietHidesOnlyDamageThatIsMended) {
  forge("whole", eight_queens(), {8, 16, 32, 36});
  forge("part", eight_queens(), {8, 16, 32});
  expect("echo junk >> whole; nqueens merge whole", 0, "92\n", "line 7 is damaged");
  EXPECT_EQ(run("nqueens audit -q whole").err, "");
  EXPECT_THAT(run("echo junk >> part; nqueens audit -q part").err, HasSubstr("line 6 is damaged"));
}

TEST_F(Audit, RefusesAPlanOfOtherUnitsThanItsOwn) {
  Problem shorter = eight_queens();
  shorter.units = 3;
  forge("q", shorter, {8, 16, 32});
  expect_refused("nqueens audit q", "with 3 units, not plan 1 with 4");
}

TEST_F(Audit, KeepsItsRecountsAndResumes) {
  run("nqueens count 14 --ledger q; nqueens audit q --method replay --sample 20 --ledger a");
  EXPECT_EQ(records_in("a"), 20U);
  expect("head -n 10 a > b; nqueens audit q --method replay --sample 20 --ledger b | tail -n 1", 0,
         "passed: 0 differing in 20 of 85 units; 23.5% covered\n", "'b' holds 7 of them");
  EXPECT_EQ(run("cut -d' ' -f1-3 a | grep ^unit | sort").out,
            run("cut -d' ' -f1-3 b | grep ^unit | sort").out);

  const std::string finished = content("a");
  EXPECT_EQ(run("nqueens audit q --method replay --sample 20 --ledger a").exit, 0);
  EXPECT_EQ(content("a"), finished);
  run("nqueens audit q --sample 20 --ledger a");
  EXPECT_EQ(records_in("a"), 40U);
}

TEST_F(Audit, AKeptRecountThatDiffersFailsAgain) {
  forge("q", eight_queens(), {8, 18, 30, 36});
  for (int round = 0; round < 2; ++round)
    expect("nqueens audit q --method replay --unit 1 --ledger a > /dev/null", 1, "",
           "16 by replay");
  EXPECT_EQ(records_in("a"), 1U);
  expect("nqueens audit q --unit 0 --ledger a > /dev/null", 1, "", "16 by replay");
  EXPECT_EQ(run("nqueens status q a").exit, 1);
}

TEST_F(Audit, NeverHoldsARecordAgainstItself) {
  run("nqueens count 12 --ledger q; nqueens audit q --method replay --unit 9 --ledger a; cp a b");
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(run("nqueens audit a --method replay --unit 9 --ledger b").exit, 0);
  EXPECT_EQ(records_in("b"), 2U);
}

TEST_F(Audit, ItsShardsCoverOneSampleEvenly) {
  run("nqueens count 14 --ledger q");
  for (const std::string shard : {"0", "1", "2"}) {
    run(fmt::format("nqueens audit q --sample 12 --ledger a{0} --shard {0}/3", shard));
    EXPECT_NEAR(records_in("a" + shard), 4, 1);
  }
  run("nqueens merge a0 a1 a2 -o all");
  EXPECT_EQ(records_in("all"), 12U);
  for (const Unit unit : sample_units(open("q"), 12, 0)) EXPECT_TRUE(open("all").find(unit));
}

TEST_F(Audit, PartsNeedNoRecordsAndResume) {
  forge("q", problem_of(job_for(Board(14), {})), {});
  const std::string audit = "nqueens audit q --method parts --ledger a --json ";
  EXPECT_THAT(run(audit + "--sample 5").out,
              HasSubstr(R"("method":"parts","parts_audited":5,"units_audited":0)"));
  expect(audit + "--sample 8 > /dev/null", 0, "", "'a' holds 5 of them");
  EXPECT_EQ(open("a").parts().size(), 8U);
  EXPECT_EQ(records_in("a"), 0U);
  run("nqueens merge q a -o all; nqueens merge a -o all");
  EXPECT_THAT(run("nqueens status all a --json").out, HasSubstr(R"("parts_audited":8)"));
  EXPECT_THAT(run("nqueens audit q --method parts --unit 40 --sample 2").out,
              HasSubstr("part 1 of unit 40\t"));
}

TEST_F(Audit, PartsFillATimeLimitAndPass) {
  forge("q", problem_of(job_for(Board(30), {.solver = "bitmask"})), {});
  const Outcome outcome = run("nqueens audit q --method parts --time-limit 2 --json");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.out, HasSubstr(R"("complete":true,"passed":true)"));
  EXPECT_GE(nlohmann::json::parse(outcome.out)["seconds"], 1.9);
  EXPECT_EQ(run("nqueens audit q --method parts --time-limit 0.2 --sample 9999999").exit, 3);
}

TEST_F(Audit, APartThatDiffersSpeaksAgainstTheCount) {
  forge("q", eight_queens(), {8, 16, 32, 36});
  const RunLine line = RunLine::start("parts").add("seed", 1).with({.unit = 2, .sums = {5, 4}});
  folder.write("a", header(eight_queens()) + Checksums(eight_queens()).sign(line.text()));
  expect("nqueens merge q a", 1, "", "miscount a part of unit 2");
  expect("nqueens count --ledger a", 1, "", "'a' holds a line with part=0");
  EXPECT_EQ(records_in("a"), 0U);
  EXPECT_EQ(run("nqueens audit q --ledger a").exit, 1);
  EXPECT_EQ(run("nqueens status q a").exit, 1);
}

TEST_F(Audit, AFailureIsMetByEveryCommandUntilItIsRepaired) {
  forge("q", eight_queens(), {8, 18, 30, 36});
  run("mkdir d; mv q d; cp d/q d/copy; ln -s d/q link");
  const std::string before = content("d/q");
  expect("nqueens audit d/q --unit 1 > /dev/null", 1, "", "the results go to");
  EXPECT_EQ(content("d/q"), before);
  for (const std::string command : {"merge d/q", "merge d/copy", "merge link", "merge d/q -o all",
                                    "count --ledger d/q", "count 8 --ledger d/q --shard 0/2"})
    expect("nqueens " + command, 1, "", "/d/audit-4c950646-");
  for (const std::string command : {"status d/q", "audit d/q --unit 0"})
    EXPECT_EQ(run("nqueens " + command).exit, 1) << command;
  EXPECT_THROW(merge({folder.path("d/q")}), Mismatch);
  EXPECT_THROW(count(Board(8), {.ledger = folder.path("d/q")}), Mismatch);
  EXPECT_NE(status({folder.path("d/q")}).value_or(Status()).objection, "");

  expect("sed -i 4,5d d/q; nqueens merge d/q", 3, "", "2 of 4 units");
  expect("nqueens count --ledger d/q", 0, "92\n");
  EXPECT_EQ(records_in("d/q"), 4U);
  EXPECT_THAT(run("nqueens status d/q").out, HasSubstr("has confirmed 2 units"));
}

TEST_F(Audit, ItsFilesAddUpAndServeOnlyTheirOwnProblem) {
  run("nqueens count 12 --ledger q.ledger; nqueens count 11 --ledger other");
  for (const std::string unit : {"5", "5", "6"})
    expect("nqueens audit q.ledger --unit " + unit + " | grep -c ok", 0, "1\n");
  for (const std::string files : {"q.ledger", "*.ledger", "- < q.ledger"}) {
    const auto report = nlohmann::json::parse(run("nqueens status --json " + files).out);
    EXPECT_EQ(report["units_confirmed"], 2) << files;
    EXPECT_EQ(report["ledgers"].size(), 4U) << files;
  }
  EXPECT_THAT(run("nqueens status other").out, Not(HasSubstr("audit-")));
  run("nqueens merge q.ledger -o all; for file in audit-*; do : > $file; done");
  EXPECT_THAT(run("nqueens status all").out, HasSubstr("has confirmed 2 units"));
}

TEST_F(Audit, AFailureDuringACountCostsItItsResult) {
  Problem problem = problem_of(job_for(Board(12), {.solver = "bitmask"}));
  const Job job = job_for(problem, "q", {});
  forge("q", problem, {job.plan->count(0, {}) + 2, job.plan->count(1, {}) - 2});
  const auto meddle = [this](const Progress& now) {
    if (now.units_done == 30) run("nqueens audit q --unit 0");
  };
  const CountResult report = count_here(Board(12), "q", {.options = {.on_progress = meddle}});
  EXPECT_EQ(report.partial_count, 14200U);
  EXPECT_EQ(report.outcome(), nqueens::Outcome::kFailed);
  EXPECT_EQ(records_in("q"), 55U);
}

TEST_F(Audit, OfAReadOnlyFolderKeepsItsResultsInTheWorkingOne) {
  const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "";
  forge("q", eight_queens(), {8, 18, 30, 36});
  if (run("mkdir d; cp q d; chmod a-w d; " + as_user + "test ! -w d").exit != 0)
    GTEST_SKIP() << "no folder is read-only for this user";
  expect("cd d; " + as_user + "nqueens audit -q q --unit 1 > /dev/null", 1, "", "will not be kept");
  EXPECT_EQ(run(as_user + "nqueens audit d/q --unit 1").exit, 1);
  expect("chmod u+w d; ls d; nqueens merge d/q", 1, "q\n", "but 16 in 'audit-");
}

TEST_F(Audit, ThatWasStoppedSaysHowToResume) {
  forge("q", problem_of(job_for(Board(30), {.solver = "bitmask"})), {1});
  expect("nqueens audit q --time-limit 0.2 > /dev/null", 3, "", "add --ledger 'audit-");
  expect("nqueens audit q --time-limit 0.2 --ledger audit-* > /dev/null", 3, "", "same command");
}

TEST_F(Audit, ThatIsFinishedNamesWhatDidTheWork) {
  run("nqueens count 12 --ledger q");
  for (const std::string method : {"plain", "replay", "parts"}) {
    const std::string audit =
        fmt::format("nqueens audit q --json --method {0} --ledger {0}", method);
    const auto first = nlohmann::json::parse(run(audit + " -t 2").out);
    const Outcome again = run(audit + " -t 1 --isa scalar");
    EXPECT_EQ(nlohmann::json::parse(again.out)["isa"], first["isa"]);
    EXPECT_EQ(nlohmann::json::parse(again.out)["threads"], 2);
    EXPECT_THAT(again.err, HasSubstr("none is checked again"));
  }
}

TEST_F(Audit, ThePlainSearchNamesNoVectors) {
  run("nqueens count 12 --ledger q");
  EXPECT_THAT(run("nqueens audit q --ledger a --json").out, HasSubstr(R"("isa":"scalar")"));
  EXPECT_EQ(open("a").last_run().value("isa"), "scalar");
}

TEST_F(Audit, AnEmptyUnitHasNoPartsToCheck) {
  run("nqueens count 12 --plan 2 --ledger q");
  ASSERT_EQ(open("q").find(33)->subtotal, 0U);
  for (int round = 0; round < 2; ++round)
    expect("nqueens audit q --method parts --unit 33 --sample 50 --ledger a | grep -v empty", 0,
           "passed: 0 units differing in 0 parts, which hold 0 solutions\n",
           "50 parts held no solution");
  EXPECT_THAT(run("nqueens status q a --json").out, HasSubstr(R"("parts_audited":0)"));
}

TEST_F(Audit, QuietPrintsOnlyWhatDiffersAndTheVerdict) {
  forge("q", eight_queens(), {8, 18, 30, 36});
  EXPECT_THAT(run("nqueens audit -q q --method parts").out, testing::StartsWith("passed:"));
  expect("nqueens audit -q q --unit 0 --unit 1", 1,
         "unit 1\t16\tDIFFERS\nFAILED: 1 differing in 2 of 4 units; 50% covered\n");
}

TEST_F(Audit, RefusesBadInput) {
  forge("q", eight_queens(), {8});
  expect_refused("nqueens audit q --unit 4", "no unit 4");
  expect_refused("nqueens audit q --sample 0", "--sample");
  expect_refused("nqueens audit q --sample 2 --unit 0", "leave out --sample");
  for (const std::string share : {"0%", "101%", "%", "1.2.3%"})
    expect_refused("nqueens audit q --sample " + share, "--sample");
  expect_refused("nqueens audit q --method quick", "plain, replay or parts");
  expect_refused("nqueens audit q --shard 0/2", "needs --ledger");
  expect_refused("nqueens audit q --ledger ./q", "name another file");
  run("nqueens count 9 --ledger nine; cp nine copy");
  expect_refused("nqueens audit nine --ledger copy", "the ledger of a count");
  expect_refused("nqueens audit q --ledger nine", "another problem");
  expect_refused("nqueens audit missing", "cannot read");
}

}  // namespace
}  // namespace nqueens::ledger
