// The `bench` commands of both programs.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "harness/process.hpp"

namespace {

using harness::expect_refused;
using harness::run;
using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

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

TEST(BenchCommand, DropsWhatIsSlowAndNothingElse) {
  const std::string command = "nqueens bench 7..9 --solvers bitmask -t 1 --drop-after ";
  EXPECT_EQ(rows_of(command + "1h").size(), 3);
  const auto rows = rows_of(command + "0.000000001 --external 'x=echo 40'");
  ASSERT_EQ(rows.size(), 2);
  for (const json& row : rows) EXPECT_EQ(row["n"], 7);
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
  EXPECT_THAT(wrong.err, HasSubstr("WRONG COUNT: at N = 8, a, \"b\" gave 40"));

  const harness::Outcome open =
      run(command + "--repeat 1 --place 0,0 --external 'x=nqueens count {n}'");
  EXPECT_EQ(open.exit, 1);
  EXPECT_THAT(open.err, HasSubstr("WRONG COUNT: at N = 8, x gave 92"));
}

// What becomes of a program that prints this for N = 12.
std::string verdict_on(const std::string& output) {
  const harness::Outcome outcome = run(fmt::format(
      R"(nqueens bench 12 --solvers vector -t 1 --repeat 1 --json --external "x=printf -- '{}'")",
      output));
  const json row = rows_in(outcome.out).at(1);
  EXPECT_EQ(outcome.exit, row["ok"] ? 0 : 1) << output;
  return row.contains("failed") ? "failed"
         : row["ok"]            ? row["count"].get<std::string>()
                                : "wrong " + row["rejected_count"].get<std::string>();
}

TEST(BenchCommand, TheCountIsTheLastLineThatHoldsOneAlone) {
  for (const std::string output :
       {"14200", R"( 14,200 \r\n\n)", R"(count 14200\nseconds 3\n)", R"(12\n14200\n0.5\nin 3 ms)"})
    EXPECT_EQ(verdict_on(output), "14200") << output;
  EXPECT_EQ(verdict_on(R"(14200\n14199)"), "wrong 14199");
  EXPECT_EQ(verdict_on("14,200,000"), "wrong 14200000");
  for (const std::string output : {"", "14199 solutions in 14200 ms", "-14200", "14200.5", "1,4200",
                                   "12,14200", "seconds 14200"})
    EXPECT_EQ(verdict_on(output), "failed") << output;
}

TEST(BenchCommand, AProgramThatFailsIsNotCalledWrong) {
  for (const std::string bench :
       {"nqueens bench 7..8 --solvers bitmask",
        "inarow bench --size 3..4 --subject selfplay --engine fast --games 9"}) {
    const std::string command = bench + " -t 1 --repeat 2 --external 'x=echo 92; exit 30'";
    const harness::Outcome table = run(command);
    EXPECT_EQ(table.exit, 1);
    EXPECT_THAT(table.out, HasSubstr("FAILED"));
    EXPECT_THAT(table.err, ContainsRegex("FAILED: [^\n]* x exited with 30"));
    EXPECT_THAT(table.out + table.err, Not(HasSubstr("WRONG")));
    const std::vector<json> rows = rows_in(run(command + " --json").out);
    ASSERT_EQ(rows.size(), 4);
    EXPECT_EQ(rows[2].at("runs").size(), 2);
    EXPECT_EQ(rows[3].at("failed"), true);
    EXPECT_TRUE(rows[3].at("seconds").is_null());
  }
}

TEST(BenchCommand, AStopKeepsTheRoundsThatAreDone) {
  const harness::Scratch folder;
  // Its fourth run, in the third timed round, stops the benchmark and would then hang.
  const harness::Outcome outcome = run(fmt::format(
      "cd '{}'; nqueens bench 8..9 --solvers bitmask --json --external "
      "'x=echo 92 | tee -a runs; [ $(wc -l < runs) -lt 4 ] || (kill -TERM $PPID; sleep 1000)'",
      folder.path("")));
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_THAT(outcome.err, HasSubstr("2 of 5 rounds"));
  const std::vector<json> rows = rows_in(outcome.out);
  ASSERT_EQ(rows.size(), 2);
  for (const json& row : rows) EXPECT_EQ(row["runs"].size(), 2);
  EXPECT_EQ(run("nqueens bench 26 --time-limit 0.3").exit, 3);
  EXPECT_EQ(run("inarow bench --games 1000000000000 --time-limit 0.3").exit, 3);
}

// The program's child holds a lock for as long as it lives.
TEST(BenchCommand, AProgramThatHangsCostsNoRowAndEndsWithIt) {
  const harness::Scratch folder;
  for (const std::string bench : {"nqueens bench 8 --solvers bitmask",
                                  "inarow bench --subject selfplay --engine fast --games 9"})
    for (const int signal : {SIGINT, SIGHUP, SIGTERM}) {
      SCOPED_TRACE(fmt::format("{}, signal {}", bench, signal));
      const harness::Outcome outcome =
          run(fmt::format("cd '{}'; exec {} -t 1 --repeat 1 --json --external "
                          "'x=exec 9> lock; flock -n 9; sleep 100 & kill -{} $PPID; wait'",
                          folder.path(""), bench, signal));
      EXPECT_EQ(outcome.exit, signal == SIGTERM ? 3 : 128 + signal);
      EXPECT_THAT(outcome.err, HasSubstr("warm-up"));
      const std::vector<json> rows = rows_in(outcome.out);
      ASSERT_EQ(rows.size(), 1);
      EXPECT_GT(seconds_of(rows[0]), 0);
      ASSERT_EQ(run("flock -w 20 " + folder.path("lock") + " true").exit, 0);
    }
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

TEST(BenchCommand, ComparesWithItsOwnCsv) {
  for (const std::string bench :
       {"nqueens bench 7..8 --solvers bitmask --block 0,0 -t 1,2 "
        "--external 'a, \"b\"=nqueens count {n} --block 0,0'",
        "inarow bench --size 7x6 -k 4 --gravity --from 5,3 --games 20 -t 1 --external 1.10=true"}) {
    const std::string csv = harness::output_of(bench + " --repeat 1 --csv");
    const harness::Outcome outcome = run(bench + " --repeat 1 --json --compare -", csv + csv);
    const std::vector<json> rows = rows_in(outcome.out);
    ASSERT_EQ(rows.size(), 6) << outcome.err;
    for (const json& row : rows) EXPECT_TRUE(row["change"].is_number()) << row;
  }
}

TEST(BenchCommand, ComparesWithACsvThatWasSavedAgain) {
  const std::string command =
      "inarow bench --size 4 -k 3 --gravity --subject selfplay --engine reference --games 1 -t 1 "
      "--repeat 1 --json --compare -";
  const auto with = [](std::string text, const std::string& separator) {
    for (std::size_t at = 0; (at = text.find('/', at)) != std::string::npos; at += separator.size())
      text.replace(at, 1, separator);
    return text;
  };
  const std::string keys =
      "subject/engine/isa/width/height/k/rule/gravity/position/first/second/Threads/games/seconds/"
      "spread/ok\r\n";
  const std::string game = "selfplay/reference/scalar/4/4/3/freestyle/TRUE//random/random/";
  const std::vector<std::string> files = {
      with(keys + game + "1/2000/0.5/0/true", ","),
      with("\xef\xbb\xbfsep=;\r\nMonday/\r\n//\r\n" + keys + game + "1/2.000/0,5/0/TRUE\r\n//",
           ";"),
      with("/" + keys + "0/" + game + "1.0/2E+03/5.00E-01/2.5%/True", "\t"),
      with(keys + game + R"("1"/"2,000"/"0,5"/ 0 /1)" + "\n" + game + "1/9///FALSE", ",")};
  for (const std::string& csv : files) {
    const harness::Outcome outcome = run(command, csv);
    const std::vector<json> rows = rows_in(outcome.out);
    ASSERT_EQ(rows.size(), 1) << csv << outcome.err;
    EXPECT_DOUBLE_EQ(rows[0]["change"], seconds_of(rows[0]) / (0.5 / 2000)) << csv;
  }
  for (const auto& [rest, cause] : {std::pair{"1/9/0,5/0/true", "line 2: there are 17 cells"},
                                    {"1/9/soon/0/true", "seconds must be a number, not 'soon'"},
                                    {"1/9/0.00/0/true", "all its digits"},
                                    {"1/9/0.5/0/FALSCH", "true or false"},
                                    {"1/9/0.5", "no column ok"}})
    expect_refused(command + " <<< '" + with(keys + game + rest, ",") + "'", cause);
}

TEST(BenchCommand, RefusesBadInput) {
  expect_refused("nqueens bench", "size");
  expect_refused("nqueens bench 8..33", "32");
  expect_refused("nqueens bench 8 --solvers bitmask,nope", "nope");
  expect_refused("nqueens bench 8 --threads 1,,2", "--threads");
  expect_refused("nqueens bench 8 --isa scalar,mmx", "mmx");
  expect_refused("nqueens bench 8 --repeat 0", "--repeat");
  expect_refused("nqueens bench 8 --csv --json", "--csv");
  expect_refused("nqueens bench 8 --external true", "NAME=COMMAND");
  expect_refused("nqueens bench 8 --external @sum=true", "from a letter or a digit");
  expect_refused("nqueens bench 8 --external split=true", "names a solver");
  expect_refused("nqueens bench 8 --external a=true --external a=false", "two");
  expect_refused("nqueens bench 8 --compare /dev/null", "no rows");
  expect_refused("nqueens count 8 --json -q | nqueens bench 8 --compare -", "line 1");
  expect_refused("echo '{\"n\": 8,' | nqueens bench 8 --compare -", "whole JSON object");
  expect_refused("yes 2> /dev/null | nqueens bench 8 --compare -", "headings");
  expect_refused("inarow bench --size 3 --games 1 --csv -q | nqueens bench 8 --compare -",
                 "solver");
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
}

}  // namespace
