// The lines of a ledger are as documented, and damage never changes a subtotal.
#include <cmath>
#include <random>
#include <sstream>

#include "ledger_fixture.hpp"

namespace nqueens::ledger {
namespace {

std::string sample() { return read_file(harness::fixture("nqueens/ledger/samples/v1.ledger")); }

Ledger parse(const std::string& text) {
  std::istringstream in(text);
  Ledger ledger;
  ledger.read(in, "text");
  return ledger;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

// The checksums here come from zlib.
TEST(Format, IsAsDocumented) {
  EXPECT_EQ(header(eight_queens()),
            "nqueens-ledger 1\nproblem n=8 board=open solver=bitmask plan=1 units=4 4c950646\n");
  EXPECT_EQ(
      Checksums(eight_queens()).sign(record_text({.subtotal = 32, .unit = 2, .seconds = 0.5})),
      "unit 2 32 0.500000 f1da569a\n");
  EXPECT_EQ(record_text({.subtotal = 32, .unit = 2, .seconds = 0.5}, 4815162342),
            "unit 2 32 0.500000000000004815162342");
}

// A reader that knows of no ids takes the whole field for the seconds, and may write it anew.
TEST(Format, AnIdNeverChangesTheSeconds) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 10'000; ++trial) {
    const Record record{.seconds = std::pow(10, std::uniform_real_distribution(-7., 7.)(random))};
    const RunId id = trial % 2 == 0 ? kLargestRunId : 1 + random() % kLargestRunId;
    const std::string text = record_text(record, id);
    const SignedRecord read = parse_record(text).value_or(SignedRecord());
    ASSERT_EQ(read.run, id) << text;
    ASSERT_EQ(record_text(read, id), text);
    const auto whole_field = static_cast<float>(std::stod(text.substr(text.rfind(' '))));
    ASSERT_EQ(fmt::format("unit 0 0 {:.6f}", whole_field), record_text(record));
  }
}

TEST(Format, KeepsABoardsConstraints) {
  for (const Board& board : {Board(0), Board(1).block(0, 0), Board(64).place(63, 63).block(0, 5)}) {
    const Problem problem{.board = board, .solver = "tightest", .plan_version = 3, .units = 9};
    EXPECT_EQ(parse(header(problem)).problem(), problem);
  }
}

TEST(Format, RejectsMalformedLinesEvenWithASoundChecksum) {
  for (const char* text :
       {"unit 4 1 0.1", "unit 0 -1 0.1", "unit 0 1 nan", "unit 0 1 -1", "unit 0 1",
        "unit 0 1 0.1 2", "unit 4294967296 1 0.1", "record 0 1 0.1"}) {
    const Ledger ledger = parse(header(eight_queens()) + Checksums(eight_queens()).sign(text));
    EXPECT_EQ(ledger.sources()[0].damaged, 1U) << text;
    EXPECT_EQ(ledger.tally().units_done, 0U) << text;
  }
  for (const char* text : {"problem n=65 board=open solver=bitmask plan=1 units=4",
                           "problem n=2 board=3,7 solver=bitmask plan=1 units=4",
                           "problem n=2 board=1 solver=bitmask plan=1 units=4",
                           "problem n=8 board=open solver=bitmask plan=1 units=10000001",
                           "problem n=8 board=open solver=bitmask units=4 plan=1"})
    EXPECT_EQ(parse_problem(text), std::nullopt) << text;
}

TEST(Reading, TakesAFileAsEditorsLeaveIt) {
  const std::string clean = sample();
  const Tally expected = parse(clean).tally();
  ASSERT_EQ(expected.units_done, 29U);
  for (const std::string& text :
       {replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xef\xbb\xbf" + clean,
        replaced(clean, "\n", " \n\n  "), replaced(clean, " ", " \t"), clean + clean,
        clean.substr(0, clean.size() - 1)}) {
    const Ledger ledger = parse(text);
    EXPECT_EQ(ledger.tally().sum, expected.sum);
    EXPECT_EQ(ledger.tally().units_done, expected.units_done);
    EXPECT_EQ(ledger.sources()[0].damaged, 0U);
    EXPECT_EQ(ledger.sources()[0].torn_at, std::nullopt);
  }
}

TEST(Reading, NoFlippedBitChangesASubtotal) {
  const std::string clean = sample();
  const Ledger truth = parse(clean);
  for (std::size_t at = clean.size() - 200; at < clean.size(); ++at) {
    for (int bit = 0; bit < 8; ++bit) {
      std::string text = clean;
      text[at] = static_cast<char>(text[at] ^ (1 << bit));
      const Ledger ledger = parse(text);
      EXPECT_TRUE(ledger.conflicts().empty());
      ASSERT_GE(ledger.entries().size(), 27U) << at;  // a lost line end costs two of the 29
      for (const Entry& entry : ledger.entries())
        ASSERT_EQ(entry.subtotal, truth.find(entry.unit)->subtotal) << at;
    }
  }
}

// With fewer units, a part of the total would pass for all of it.
TEST(Reading, RefusesAProblemLineThatFailsItsChecksum) {
  EXPECT_THAT(
      [] { parse(replaced(header(eight_queens()), "units=4", "units=3")); },
      testing::ThrowsMessage<std::invalid_argument>(HasSubstr("line 2: the header is damaged")));
}

TEST(Reading, DoesNotBelieveARecordFromAnotherProblem) {
  Problem other = eight_queens();
  other.board.block(0, 0);
  const Ledger ledger = parse(header(eight_queens()) + Checksums(other).sign("unit 0 5 0.1"));
  EXPECT_EQ(ledger.tally().units_done, 0U);
  EXPECT_THAT(ledger.sources()[0].damaged_lines, testing::ElementsAre(3));
}

TEST(Reading, GoesOnAfterAStretchOfZeros) {
  const Ledger ledger = parse(header(eight_queens()) + std::string(100'000, '\0') + "\n" +
                              Checksums(eight_queens()).sign("unit 0 8 0.1"));
  EXPECT_EQ(ledger.tally().sum, 8U);
  EXPECT_EQ(ledger.sources()[0].damaged, 1U);
}

// Every later release must finish and pass these files, which releases 1.0 to 1.2 wrote.
TEST_F(LedgerTest, TheSamplesOfVersion1StillServe) {
  const auto check = [this](const std::string& name, const std::string& board, Count total) {
    folder.write(name, read_file(harness::fixture("nqueens/ledger/samples/" + name)));
    EXPECT_GT(records_in(name), 0U);
    expect(fmt::format("nqueens count {} --ledger {}", board, name), 0, to_string(total) + "\n");
    EXPECT_EQ(records_in(name), open(name).problem().units) << name << " lost work";
    EXPECT_EQ(run("nqueens audit --sample all " + name).exit, 0);
  };
  check("v1.ledger", "12", 14200);
  check("v1-constrained.ledger", "13 --place 0,6", 8070);
  check("v1-split-even.ledger", "12", 14200);
  check("v1-split-odd.ledger", "11", 2680);
  check("v1-split-constrained.ledger", "10 --block 0,3", 631);
  check("v1-split2-even.ledger", "12", 14200);
  check("v1-split2-odd.ledger", "11", 2680);
  check("v1-split2-constrained.ledger", "10 --block 0,3", 631);
  check("v1-tightest.ledger", "10 --block 0,3", 631);
  check("v1-vector.ledger", "8", 92);
  check("v1-first-row.ledger", "8", 92);
  check("v1-signed.ledger", "8", 92);
}

TEST_F(LedgerTest, TheSampleOfAnAuditKeepsItsEvidence) {
  const std::string report = harness::output_of(
      fmt::format("cd '{}'; nqueens status v1-split2-even.ledger v1-audit.ledger",
                  harness::fixture("nqueens/ledger/samples")));
  EXPECT_THAT(report, HasSubstr("A replay by the kernels agrees on 3 units"));
  EXPECT_THAT(report, HasSubstr("3 random parts"));
}

TEST_F(LedgerTest, TheShippedLedgerOfQ24StillHoldsTheSameUnits) {
  const std::string path = harness::fixture("../results/ledgers/q24.ledger");
  expect("nqueens merge '" + path + "'", 0, "227514171973736\n");
  const Ledger ledger = parse(read_file(path));
  const Job job = job_for(ledger.problem(), path, {});
  // With 12, 14, 16 and 18 queens on black, so through both joins.
  for (const Unit unit : {601, 9623, 22735, 27899})
    EXPECT_EQ(job.plan->count(unit, {}), ledger.find(unit)->subtotal) << unit;
}

// Bitmask's units, in a table where those of `vector` stand beside them as its plan 2.
TEST_F(LedgerTest, EachPlanVersionResumesItsOwnLedgers) {
  const Solver first = choose_solver("bitmask", Board(8));
  Solver second = choose_solver("vector", Board(8));
  second.name = first.name;
  second.plan_version = 2;
  const std::array both = {first, second};
  EXPECT_THAT(solver_names(both), testing::ElementsAre("auto", "bitmask"));
  forge("old", eight_queens(), {8});
  forge("new", {Board(8), "bitmask", 2, 78}, {});
  for (const auto& [name, units] : {std::pair("old", 4U), {"new", 78U}, {"fresh", 4U}}) {
    const CountResult report =
        count_here(Board(8), name, {.options = {.solver = "bitmask"}, .solvers = both});
    EXPECT_EQ(report.verdict, Verdict::kMatch) << name;
    EXPECT_EQ(report.ledger->units_total, units) << name;
  }
  EXPECT_THROW(count_here(Board(8), "new", {}), support::BadFile);
}

}  // namespace
}  // namespace nqueens::ledger
