// The `bench` commands of both programs.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "harness/process.hpp"

namespace {

using harness::expect_refused;
using harness::run;
using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

std::vector<json> rows_in(const std::string& text) {
  std::vector<json> rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) rows.push_back(json::parse(line));
  return rows;
}

std::vector<json> rows_of(const std::string& command) {
  return rows_in(harness::output_of(command + " --json --repeat 1"));
}

double seconds_of(const json& row) { return row["seconds"]; }

TEST(BenchCommand, PrintsATableJsonOrCsv) {
  const std::string command = "nqueens bench 9 --solvers bitmask,vector --threads 1,2";
  EXPECT_THAT(run(command + " --repeat 1").out,
              ContainsRegex("median +spread +speed-up +scaling.*1.00x .* 352"));
  EXPECT_THAT(run(command + " --repeat 1 --csv").out,
              testing::MatchesRegex(
                  "n,solver,isa,threads,seconds,seconds_min,seconds_max,spread,speedup,count,ok,"
                  "[a-z_,]*,cpu,compiler,commit,date\n(9,[^\n]*,352,true,[^\n]*\n){4}"));
  const std::vector<json> rows = rows_of(command);
  ASSERT_EQ(rows.size(), 4);
  const json& last = rows[3];
  EXPECT_EQ(last["solver"], "vector");
  EXPECT_EQ(last["count"], "352");
  EXPECT_DOUBLE_EQ(last["speedup"], seconds_of(rows[0]) / seconds_of(last));
  EXPECT_DOUBLE_EQ(last["scaling"], seconds_of(rows[2]) / seconds_of(last));
  EXPECT_DOUBLE_EQ(last["efficiency"], last["scaling"].get<double>() / 2);
  EXPECT_DOUBLE_EQ(last["nodes_per_second"],
                   std::stod(last["nodes"].get<std::string>()) / seconds_of(last));
  for (const char* key : {"cpu", "compiler", "commit"})
    EXPECT_THAT(run("nqueens --version").out, HasSubstr(last[key]));
  EXPECT_THAT(last["date"], ContainsRegex("^20[0-9-]{8}T"));
}

TEST(BenchCommand, TakesRangesConstraintsAndAll) {
  const std::vector<json> rows =
      rows_of("nqueens bench 7..8 --solvers split --place 0,0 --isa all -t all,1");
  const json machine = json::parse(run("nqueens info --json").out);
  EXPECT_GE(rows.size(), 2 * machine["isas"].size());
  EXPECT_EQ(rows.front()["n"], 7);
  EXPECT_EQ(rows.front()["threads"], 1);
  EXPECT_EQ(rows.back()["threads"], machine["threads"]);
  EXPECT_EQ(rows.back()["isa"], "scalar");
  EXPECT_EQ(rows.back()["count"], "4");
  EXPECT_TRUE(rows.back()["nodes_per_second"].is_null());
}

TEST(BenchCommand, DropsWhatIsSlow) {
  const auto rows = rows_of("nqueens bench 4..9 --solvers bitmask --drop-after 0.000000001");
  EXPECT_EQ(rows.size(), 1);
}

TEST(BenchCommand, ChecksAnExternalProgram) {
  const std::string command = "nqueens bench 7..8 --solvers bitmask -t 1,2 ";
  const auto rows = rows_of(command + "--external 'self=nqueens count {n} -t {threads}'");
  ASSERT_EQ(rows.size(), 8);
  EXPECT_EQ(rows[7]["solver"], "self");
  EXPECT_EQ(rows[7]["threads"], 2);
  EXPECT_EQ(rows[7]["count"], "92");

  const harness::Outcome wrong = run(command + "--repeat 1 --csv --external 'a, \"b\"=echo 40'");
  EXPECT_EQ(wrong.exit, 1);
  EXPECT_THAT(wrong.out,
              ContainsRegex("\n7,\"a, \"\"b\"\"\",,,[^\n]*,40,true,.*\n8,\"a[^\n]*,,false,"));
  EXPECT_THAT(wrong.err, HasSubstr("did not print 92"));
  EXPECT_EQ(run(command + "--repeat 1 --place 0,0 --external 'open=nqueens count {n}'").exit, 1);
}

TEST(BenchCommand, AStopKeepsTheRoundsThatAreDoneAndEndsTheExternalProgram) {
  const harness::Scratch folder;
  // Its fourth run, in the third timed round, stops the benchmark and would then hang.
  const harness::Outcome outcome = run(fmt::format(
      "cd '{}'; nqueens bench 8..9 --solvers bitmask --json --external "
      "'x=echo 92 | tee -a runs; [ $(wc -l < runs) -lt 4 ] || (kill -INT $PPID; sleep 1000)'",
      folder.path("")));
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_THAT(outcome.err, HasSubstr("2 of 5 rounds"));
  const std::vector<json> rows = rows_in(outcome.out);
  ASSERT_EQ(rows.size(), 2);
  for (const json& row : rows) EXPECT_EQ(row["runs"].size(), 2);
  EXPECT_EQ(run("nqueens bench 26 --time-limit 0.3").exit, 3);
  EXPECT_EQ(run("inarow bench --games 1000000000000 --time-limit 0.3").exit, 3);
}

TEST(BenchCommand, ComparesWithAnEarlierRun) {
  const std::string command = "nqueens bench 6..8 --solvers bitmask -t 1 --repeat 1 --json";
  std::vector<json> earlier = rows_in(harness::output_of(command));
  earlier[0]["seconds"] = 1e6;
  earlier[1]["seconds"] = 1e-12;
  earlier[2]["spread"] = 1e9;
  const auto text = [&] {
    return fmt::format("{}\r\n\r\n{}\n{}", earlier[0].dump(), earlier[1].dump(), earlier[2].dump());
  };
  const harness::Outcome outcome = run(command + " -q --compare -", text());
  EXPECT_EQ(outcome.err, "");
  const std::vector<json> rows = rows_in(outcome.out);
  EXPECT_EQ(rows.at(0)["verdict"], "faster");
  EXPECT_DOUBLE_EQ(rows.at(0)["change"], seconds_of(rows[0]) / 1e6);
  EXPECT_EQ(rows.at(1)["verdict"], "slower");
  EXPECT_EQ(rows.at(2)["verdict"], "same");

  earlier[0]["cpu"] = "Z80";
  const harness::Outcome other = run(command + " --block 0,0 --compare -", text());
  EXPECT_THAT(other.err, ContainsRegex("warning.*Z80.*no match for 3 of the 3"));
  EXPECT_TRUE(rows_in(other.out).at(0)["verdict"].is_null());
}

TEST(BenchCommand, RefusesBadInput) {
  expect_refused("nqueens bench", "N");
  expect_refused("nqueens bench 8..33", "32");
  expect_refused("nqueens bench 8 --solvers bitmask,nope", "nope");
  expect_refused("nqueens bench 8 --threads 1,,2", "--threads");
  expect_refused("nqueens bench 8 --isa scalar,mmx", "mmx");
  expect_refused("nqueens bench 8 --repeat 0", "--repeat");
  expect_refused("nqueens bench 8 --csv --json", "--csv");
  expect_refused("nqueens bench 8 --external true", "NAME=COMMAND");
  expect_refused("nqueens bench 8 --external @sum=true", "name");
  expect_refused("nqueens bench 8 --external split=true", "names a solver");
  expect_refused("nqueens bench 8 --external a=true --external a=false", "two");
  expect_refused("nqueens bench 8 --compare /dev/null", "no rows");
  expect_refused("nqueens count 8 --json -q | nqueens bench 8 --compare -", "line 1");
  expect_refused("inarow bench --size 15,33", "32");
  expect_refused("inarow bench --engine slow", "slow");
  expect_refused("inarow bench --subject selfplay --engine batch", "detector");
  expect_refused("inarow bench --external fast=true", "names an engine");
}

TEST(InarowBench, TimesTheDetectorsAndTheEnginesOnTheSameGames) {
  const std::vector<json> rows =
      rows_of("inarow bench --size 3..4,7x6 --games 2500 -t 1,2 --isa auto");
  ASSERT_EQ(rows.size(), 3 * 10);
  for (const json& row : rows) {
    EXPECT_EQ(row["ok"], true);
    EXPECT_DOUBLE_EQ(row["games_per_second"], 2500 / seconds_of(row));
  }
  const json played = json::parse(run("inarow selfplay --size 7x6 --games 2500 --json").out);
  std::string order;
  for (std::size_t i = 20; i < rows.size(); i += 2) {
    order += fmt::format("{}:{} ", rows[i]["subject"].get<std::string>(),
                         rows[i]["engine"].get<std::string>());
    EXPECT_EQ(rows[i]["moves"], played["moves"]);
  }
  EXPECT_EQ(order,
            "detector:reference detector:fast detector:batch selfplay:reference selfplay:fast ");
}

TEST(InarowBench, ComparesByTheGameAndRunsOtherPrograms) {
  const std::string command =
      "inarow bench --size 4x3 --subject selfplay --engine fast --repeat 1 --json ";
  json earlier = rows_in(harness::output_of(command + "--games 10")).at(0);
  earlier["seconds"] = 5;
  const harness::Outcome outcome = run(
      command + "--games 100 --compare - --external 'x=test {width}{height}{k}{games} = 434100'",
      earlier.dump());
  EXPECT_EQ(outcome.exit, 0);
  const std::vector<json> rows = rows_in(outcome.out);
  EXPECT_DOUBLE_EQ(rows.at(0)["change"], seconds_of(rows[0]) / 100 / 0.5);
  EXPECT_EQ(rows.at(1)["engine"], "x");
  EXPECT_EQ(run(command + "--games 10 --external x=false").exit, 1);
}

}  // namespace
