// What `status` says of a count and its evidence.
#include <csignal>
#include <nlohmann/json.hpp>

#include "ledger_fixture.hpp"
#include "nqueens/operations/status.hpp"

namespace nqueens::ledger {
namespace {

using nlohmann::json;

class Status : public LedgerTest {
 protected:
  json status(const std::string& files) const {
    return json::parse(harness::output_of(here("nqueens status --json " + files)));
  }

  int confirmed(const std::string& files) const { return status(files)["units_confirmed"]; }

  // Its lines in another order, below the header.
  void reorder(const std::string& name, const std::string& filter, const std::string& copy) const {
    run(fmt::format("(head -n 2 {0}; tail -n +3 {0} | {1}) > {2}", name, filter, copy));
  }

  // Of 55 units.
  void count(const std::string& name, const std::string& options = "") const {
    ASSERT_EQ(
        run(fmt::format("nqueens count 12 --solver bitmask --ledger {} {}", name, options)).exit,
        0);
  }
};

TEST_F(Status, ShowsEachShardAndNamesThoseWithoutALedger) {
  count("a", "--shard 0/5");
  count("whole", "--shard 2/5");
  run("head -n 7 whole > b");
  const json report = status("a b");
  EXPECT_EQ(report["units_done"], 16);
  EXPECT_EQ(report["units_total"], 55);
  EXPECT_EQ(report["missing_shards"], json({"1/5", "3/5", "4/5"}));
  const json& row = report["ledgers"][1];
  EXPECT_EQ(row["file"], "b");
  EXPECT_EQ(row["shard"], "2/5");
  EXPECT_EQ(row["units_done"], 4);
  EXPECT_EQ(row["share_units"], 11);
  EXPECT_EQ(row["running"], false);
  const std::string text = run("nqueens status b a").out;
  EXPECT_THAT(
      text,
      testing::ContainsRegex(
          "a +count +0/5 +12 of 12 +100.0% +done .*\nb +count +2/5 +4 of 11 +36.3% +stopped"));
  EXPECT_THAT(text, HasSubstr("no ledger for shards 1/5, 3/5 to 4/5."));
  EXPECT_THAT(text, HasSubstr("has no count yet"));
}

TEST_F(Status, AMergedLedgerStandsForAllUnits) {
  count("a", "--shard 0/3");
  count("b", "--shard 1/3 --units 10..30");
  EXPECT_EQ(status("b")["ledgers"][0]["units"], "10..30");
  run("nqueens merge a b -o all");
  const json report = status("all");
  EXPECT_EQ(report["ledgers"][0]["share_units"], 55);
  EXPECT_EQ(report["missing_shards"], json::array());
}

TEST_F(Status, AnEmptyShardIsDone) {
  count("a", "--shard 1/999");
  const json row = status("a")["ledgers"][0];
  EXPECT_EQ(row["shard"], "1/999");
  EXPECT_EQ(row["share_units"], 0);
  EXPECT_THAT(run("nqueens status a").out, testing::ContainsRegex("0 of 0 +100.0% +done "));
}

TEST_F(Status, SeesWhetherALedgerIsBeingWritten) {
  harness::Process writer(here("exec nqueens count 19 --solver bitmask --ledger q"));
  ASSERT_TRUE(await_records("q"));
  EXPECT_EQ(status("q")["ledgers"][0]["running"], true);
  writer.send(SIGKILL);
  writer.wait();
  run("touch -d '1 hour ago' q");
  const json row = status("q")["ledgers"][0];
  EXPECT_EQ(row["running"], false);
  EXPECT_NEAR(row["idle_seconds"], 3600, 600);
}

TEST_F(Status, ALookAtTheLockCostsNoRunItsStart) {
  count("q", "--shard 0/2");
  expect("exec 9< q; flock --shared 9; sleep 0.1 & exec 9<&-; nqueens count --ledger q", 0,
         "14200\n");
}

TEST_F(Status, ProjectsTheTimeLeftOnlyFromEnoughWork) {
  const Job job = job_for(Board(24), {});
  const Problem problem = problem_of(job);
  const Checksums checksums(problem);
  const auto write = [&](const std::string& name, const std::vector<Unit>& units) {
    std::string text = header(problem) + checksums.sign("run threads=4 shard=1/4");
    for (const Unit unit : units)
      text += checksums.sign(record_text({.unit = unit, .seconds = 3 * job.plan->cost(unit)}));
    folder.write(name, text);
  };
  std::vector<Unit> share = units_of({{1, 4}}, problem.units);
  write("empty-units", {share.begin(), share.begin() + 5});
  EXPECT_TRUE(status("empty-units")["core_seconds_left"].is_null());
  EXPECT_THAT(run("nqueens status empty-units").out, HasSubstr("not known"));

  double share_left = 0, all_left = 0;
  for (const Unit unit : share) share_left += unit % 2 * 3 * job.plan->cost(unit);
  std::erase_if(share, [](Unit unit) { return unit % 2 == 1; });
  for (const Unit unit : all_units(*job.plan))
    if (!std::ranges::binary_search(share, unit)) all_left += 3 * job.plan->cost(unit);
  write("half", share);
  const json report = status("half");
  EXPECT_NEAR(report["core_seconds_left"], all_left, all_left / 1000);
  EXPECT_NEAR(report["ledgers"][0]["seconds_left"], share_left / 4, share_left / 1000);
}

TEST_F(Status, ASecondRunConfirmsAndMergeKeepsIt) {
  count("a");
  count("b", "--shard 0/5");
  EXPECT_EQ(confirmed("a"), 0);
  EXPECT_EQ(confirmed("a b"), 12);
  run("nqueens merge a b -o all");
  const std::string merged = content("all");
  EXPECT_EQ(confirmed("all"), 12);
  expect("nqueens merge b a all -o all", 0, "14200\n");
  EXPECT_EQ(content("all"), merged);
  EXPECT_EQ(status("all")["core_seconds"], status("a")["core_seconds"]);
}

TEST_F(Status, ACopyConfirmsNothing) {
  count("a", "--shard 0/2");
  count("a");
  run("cp a copy; cat a a > twice; nqueens merge a -o merged; grep -v ^run a > bare;"
      "nqueens merge bare -o merged-bare; cat a bare > joined;"
      "awk '/^run/ && seen++ { $2 = \"x\" } 1' a > damaged; nqueens merge damaged -o mended");
  EXPECT_EQ(confirmed("a copy twice merged bare merged-bare joined damaged mended"), 0);
  EXPECT_EQ(confirmed("mended damaged joined merged-bare bare merged twice copy a"), 0);
}

TEST_F(Status, ACopyUnderAnotherRunsLineConfirmsNothing) {
  count("a", "--shard 0/2");
  count("b", "--shard 1/2");
  run("LC_ALL=C sort -u a b > sorted; (cat a; grep ^unit b) > pasted; nqueens merge sorted a b -o "
      "all");
  for (const std::string files : {"sorted a b", "a b pasted", "all"})
    EXPECT_EQ(confirmed(files), 0) << files;
}

TEST_F(Status, EvidenceIsTheSameWhereverItsLinesAreMoved) {
  count("q");
  run("nqueens audit q --method replay --sample 9 --ledger a; nqueens audit q --unit 3 --ledger p;"
      "nqueens merge q a p -o all");
  const json truth = status("q a p");
  ASSERT_EQ(truth["confirmed_by"][1]["units"], 9);
  run("grep ^unit q >> a; grep ^unit a >> p");
  reorder("all", "sort", "sorted");
  reorder("all", "tac", "reversed");
  run("nqueens merge sorted reversed -o again");
  EXPECT_EQ(run("grep -c ^run again").out, "4\n");
  for (const std::string files :
       {"q a p", "p a q", "sorted", "reversed", "all sorted", "sorted all reversed", "again"}) {
    const json report = status(files);
    for (const char* key : {"units_confirmed", "confirmed_by", "runs", "core_seconds"})
      EXPECT_EQ(report[key], truth[key]) << files << ": " << key;
  }
}

TEST_F(Status, AmongUnsignedRecordsTheSameTextIsOneRecord) {
  run(fmt::format("cp '{0}/v1-split2-even.ledger' q; cp '{0}/v1-audit.ledger' a",
                  harness::fixture("nqueens/ledger/samples")));
  run("nqueens count --ledger q; nqueens merge q a -o all; grep ^unit q >> a");
  reorder("all", "sort", "sorted");
  for (const std::string files : {"q a", "a q", "all", "sorted", "all sorted", "sorted a all q"})
    EXPECT_EQ(confirmed(files), 3) << files;
}

TEST_F(Status, AMergeIsNeverCreditedWithARecord) {
  const Checksums checksums(eight_queens());
  forge("q", eight_queens(), {8});
  folder.write("q", content("q") + checksums.sign("run id=ecdbb9c37f1e8b91 method=merge") +
                        checksums.sign(record_text({.subtotal = 8, .seconds = 1})));
  const json report = status("q");
  EXPECT_EQ(report["units_confirmed"], 1);
  EXPECT_EQ(report["confirmed_by"][0]["method"], "count");
  EXPECT_EQ(report["runs"], 0);
}

TEST_F(Status, RunsThatTookTheSameTimeAreStillTwo) {
  const Checksums checksums(eight_queens());
  const auto write = [&](const std::string& name, const std::string& line, RunId id) {
    folder.write(name, header(eight_queens()) + checksums.sign(line) +
                           checksums.sign(record_text({.subtotal = 8, .seconds = 2e-6}, id)));
  };
  write("old", "run id=ecdbb9c37f1e8b91", 0);
  write("one", "run id=" + id_text(1), 1);
  write("two", "run id=" + id_text(2), 2);
  write("stripped", "run id=" + id_text(1), 0);  // as a tool that rounds the seconds leaves it
  for (const std::string files : {"old one", "one old", "one two", "two one"})
    EXPECT_EQ(confirmed(files), 1) << files;
  for (const std::string files : {"one stripped", "stripped one", "old stripped"})
    EXPECT_EQ(confirmed(files), 0) << files;
}

// Holding each record against every other of its unit would take hours here.
TEST(Evidence, GrowsWithTheRecordsHoweverManyRunsShareAUnit) {
  constexpr RunId kRuns = 50'000;
  Ledger ledger;
  for (RunId id = 1; id <= 2 * kRuns; ++id) {
    ledger.adopt(eight_queens(), "q");
    ledger.add({.subtotal = 8, .seconds = 1}, 1 + id % kRuns);
  }
  EXPECT_EQ(evidence_in(ledger).confirmed_by.at("count").core_seconds, kRuns - 1);
}

// Naming the shards that each of these cuts lacks would take two million lines.
TEST_F(Status, GrowsWithTheLedgersHoweverManyWaysTheyCutTheCount) {
  const Problem problem = problem_of(job_for(Board(15), {.solver = "bitmask"}));
  const auto share_for = [](std::uint32_t shards) {
    const UnitRange range{shards % 50, shards};
    return Share{{shards / 2, shards}, shards % 3 == 0 ? std::optional(range) : std::nullopt};
  };
  std::vector<std::string> files;
  for (std::uint32_t shards = 1; shards <= 2000; ++shards) {
    const auto [shard, range] = share_for(shards);
    RunLine line = RunLine("run").add("shard", share_text({shard}));
    if (range) line.add("units", share_text({.range = range}));
    files.push_back(folder.write(std::to_string(shards),
                                 header(problem) + Checksums(problem).sign(line.text())));
  }
  const nqueens::Status found = status_of(files);
  for (std::uint32_t shards = 1; shards <= 2000; shards += 1 + shards / 16)
    EXPECT_EQ(found.ledgers.at(shards - 1).share_units,
              units_of(share_for(shards), problem.units).size())
        << shards;
  EXPECT_THAT(found.missing_shards.at("count"), testing::SizeIs(testing::Lt(50U)));
}

TEST_F(Status, ARepeatedLineDoesNotAdvanceAnAudit) {
  count("q");
  run("nqueens audit q --method parts --sample 4 --ledger a; head -n 5 a > b; cat b b > twice");
  EXPECT_EQ(status("twice")["ledgers"][0]["units_done"], 2);
}

TEST_F(Status, NamesTheMissingShardsOfAnAudit) {
  count("q");
  run("nqueens audit q --method replay --sample all --shard 1/4 --ledger a");
  EXPECT_THAT(run("nqueens status q a").out,
              HasSubstr("shards 0/4, 2/4 to 3/4 of the audit by replay."));
}

TEST_F(Status, CountsARepeatedPartOnce) {
  count("q");
  for (const std::string name : {"a", "b"})
    run("nqueens audit q --method parts --time-limit 1h --seed 1 --ledger " + name);
  const json report = status("q a b");
  EXPECT_EQ(report["parts_audited"], 4 * 55);
  EXPECT_EQ(report["ledgers"][1]["units_done"], report["ledgers"][1]["share_units"]);
}

TEST_F(Status, OfAFinishedCountTellsItsEvidence) {
  count("q");
  run("nqueens audit q --method replay --sample all --ledger r; nqueens audit q --unit 0 --ledger "
      "p");
  const json report = status("r p q");
  EXPECT_EQ(report["count"], "14200");
  EXPECT_EQ(report["core_seconds_left"], 0);
  EXPECT_EQ(report["core_seconds"], status("q")["core_seconds"]);
  EXPECT_EQ(report["units_confirmed"], 55);
  EXPECT_EQ(report["confirmed_by"][0]["method"], "plain");
  EXPECT_EQ(report["confirmed_by"][0]["count"], "68");
  EXPECT_EQ(report["confirmed_by"][1]["units"], 55);
  EXPECT_EQ(report["ledgers"][1]["share_units"], 1);
  EXPECT_EQ(report["runs"], 3);
  for (const char* key : {"commit", "compiler"}) EXPECT_TRUE(report["builds"][0][key].is_string());
  EXPECT_TRUE(report["cpus"][0]["cpu"].is_string());
  const std::string text = run("nqueens status q p").out;
  EXPECT_THAT(text, HasSubstr("has a count of 14200; it matches the known count."));
  EXPECT_THAT(text, HasSubstr("agrees on 1 unit (1.8%), with 0.4% of the count"));
}

TEST_F(Status, ReadsTheLedgersOfRelease1) {
  const std::string text = harness::output_of(
      "nqueens status '" + harness::fixture("../results/ledgers/q24.ledger") + "'");
  EXPECT_THAT(text, HasSubstr("227514171973736"));
  EXPECT_THAT(text, HasSubstr("Builds: nqueens 1.0.0 ("));
}

TEST_F(Status, FailsForAConflictOrABadFile) {
  forge("a", eight_queens(), {8, 16});
  forge("b", eight_queens(), {8, 18});
  const Outcome conflict = run("nqueens status a b");
  EXPECT_EQ(conflict.exit, 1);
  EXPECT_THAT(conflict.out, HasSubstr("REJECTED"));
  EXPECT_THAT(conflict.err, HasSubstr("unit 1 is 16 in 'a' line 4"));
  count("other");
  expect_refused("nqueens status a other", "another problem");
  expect_refused("nqueens status a missing", "cannot read");
  forge("false", {Board(12), "split", 1, 1}, {0});
  expect_refused("nqueens status false", "its header is false");
  expect_refused("nqueens status", "LEDGER");
}

}  // namespace
}  // namespace nqueens::ledger
