// The commands of `inarow`, as a user runs them.
#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "harness/process.hpp"

namespace {

using harness::expect_refused;
using harness::Outcome;
using harness::run;
using nlohmann::json;
using testing::HasSubstr;

json json_of(const std::string& command, const std::string& input = "", int exit = 0) {
  const Outcome outcome = run(command + " --json", input);
  EXPECT_EQ(outcome.exit, exit) << outcome.err;
  return json::parse(outcome.out);
}

TEST(InarowSelfplay, ReportsCountsAsStrings) {
  const json report = json_of("inarow selfplay --size 2x1 -k 1 --games 010 -t 3");
  EXPECT_EQ(report["games"], "10");
  EXPECT_EQ(report["first_wins"], "10");
  EXPECT_EQ(report["second_wins"], "0");
  EXPECT_EQ(report["moves"], "10");
  EXPECT_EQ(report["lengths"], json({"0", "10", "0"}));
  EXPECT_EQ(report["threads"], 3);
  for (const char* key : {"games_per_second", "moves_per_second", "seconds"})
    EXPECT_GT(report[key].get<double>(), 0);
}

TEST(InarowSelfplay, PrintsTheSameReportWithAnyEngine) {
  const std::string command = "inarow selfplay --size 7x6 -k 4 --games 1000 --seed 5";
  const Outcome fast = run(command);
  EXPECT_THAT(fast.out, HasSubstr("95%"));
  EXPECT_THAT(fast.err, HasSubstr("moves/s"));
  EXPECT_EQ(harness::output_of(command + " --engine reference -t 3"), fast.out);
  EXPECT_EQ(harness::output_of(command + " --isa scalar"), fast.out);
  EXPECT_EQ(run(command + " -q").err, "");
}

TEST(InarowSelfplay, WarnsIfNoLineFits) {
  const Outcome outcome = run("inarow selfplay -k 4 --games 100 --json");
  EXPECT_EQ(json::parse(outcome.out)["draws"], "100");
  EXPECT_THAT(outcome.err, HasSubstr("warning: no line of 4 fits"));
}

TEST(InarowSelfplay, RefusesBadOptions) {
  expect_refused("inarow selfplay --size 0", "size");
  expect_refused("inarow selfplay --size 3x33", "height");
  expect_refused("inarow selfplay --size 3x3x3", "height");
  expect_refused("inarow selfplay -k 0", "-k");
  expect_refused("inarow selfplay --games -1", "--games");
  expect_refused("inarow selfplay --first clever", "random, block or greedy");
  expect_refused("inarow selfplay --engine slow", "fast or reference");
  expect_refused("inarow selfplay --rule renju", "renju rule is not supported");
  expect_refused("inarow selfplay --rule caro", "caro rule is not supported");
  expect_refused("inarow selfplay --record /dev/null/games", "cannot write");
  expect_refused("inarow selfplay --games 1 --record /dev/full", "cannot write");
  expect_refused("inarow replay", "--game");
}

TEST(InarowSelfplay, AnInterruptReportsTheGamesSoFar) {
  harness::Process process("exec inarow selfplay --games 10000000000000000 -t 1 --json");
  ASSERT_TRUE(process.await_message("self-play"));
  process.send(SIGINT);
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.exit, 128 + SIGINT);
  EXPECT_EQ(json::parse(outcome.out)["complete"], false);
}

TEST(InarowReplay, ShowsTheRecordedGame) {
  const harness::Scratch scratch;
  const std::string path = scratch.path("games.jsonl");
  const std::string settings = " --size 9x8 --rule exact --seed 3 --second greedy";
  ASSERT_EQ(run("inarow selfplay -t 3 --games 1000 --record " + path + settings).exit, 0);
  const json replayed = json_of("inarow replay --game 999" + settings);
  EXPECT_EQ(json::parse(run("tail -n 1 " + path).out)["cells"], replayed["cells"]);
  const json judged = json_of("tail -n 1 " + path + " | inarow judge -");
  EXPECT_EQ(judged["result"], replayed["result"]);
  EXPECT_EQ(judged["ply"], replayed["cells"].size());
  EXPECT_EQ(run("inarow judge " + path).exit, 0);
  EXPECT_EQ(run("inarow replay --game 0 --size 1").out,
            "    0\n 0 [*]\n\nmoves (* first, # second): 0,0\n"
            "first wins with move 1 at 0,0, line 0,0\n");
}

std::string sample(const std::string& name) {
  return " '" + harness::fixture("inarow/data/" + name) + "'";
}

TEST(InarowJudge, PrefersTheGivenRuleToTheLeague) {
  const std::string command = "inarow judge" + sample("overline.psq");
  const json freestyle = json_of(command + " --rule freestyle");
  EXPECT_EQ(freestyle["result"], "first");
  EXPECT_EQ(freestyle["ply"], 11);
  EXPECT_EQ(freestyle["line"], json::parse("[[1,0],[1,1],[1,2],[1,3],[1,4],[1,5]]"));
  EXPECT_THAT(run(command + " --rule freestyle").out, HasSubstr("1 move after the win"));
  EXPECT_EQ(json_of(command)["result"], "unfinished");
  EXPECT_EQ(json_of(command + " --rule caro")["rule"], "caro");
  EXPECT_EQ(json_of(command + " --rule Renju")["fault"], "overline");
}

TEST(InarowJudge, JudgesEachLeagueByItsRule) {
  for (const auto& [file, rule, result, ply] : {std::tuple{"standard.psq", "exact", "second", 12},
                                                {"caro.psq", "caro", "second", 14},
                                                {"renju.psq", "renju", "second", 9},
                                                {"no-times.psq", "freestyle", "first", 9}}) {
    const json verdict = json_of("inarow judge" + sample(file));
    EXPECT_EQ(verdict["rule"], rule);
    EXPECT_EQ(verdict["result"], result) << file;
    EXPECT_EQ(verdict["ply"], ply) << file;
  }
}

TEST(InarowJudge, NamesAForbiddenMove) {
  const std::string command = "inarow judge" + sample("renju.psq");
  EXPECT_EQ(json_of(command + " -k 5")["fault"], "double three");
  EXPECT_THAT(run(command).out,
              HasSubstr("second wins: move 9 at 7,7 is a forbidden double three; 1 move after"));
  expect_refused(command + " -k 4", "line 1: renju is played with k = 5");
  expect_refused(command + " --rule pente", "freestyle, exact, caro or renju");
}

TEST(InarowJudge, WarnsOfARuleThatItCannotApply) {
  const std::string game = "Piskvorky 15x15\n8,8,0\n-1\n1,Pente\n";
  EXPECT_THAT(run("inarow judge -", game).err, HasSubstr("the league 'Pente' is unknown"));
  EXPECT_EQ(run("inarow judge - --rule exact", game).err, "");
  EXPECT_THAT(run("inarow judge --rule caro" + sample("version-1.jsonl")).err,
              HasSubstr("judged by its own"));
}

// An overline wins only under freestyle, and a five that is closed at both ends not under caro.
TEST(InarowJudge, RefusesToGuessARuleThatDecidesTheGame) {
  const auto game = [](const std::string& moves) {
    return "printf '%s\\n' 'Piskvorky 15x15' " + moves + " -1 1,Pente | inarow judge -q -";
  };
  const std::string four = "2,1 1,9 3,1 3,9 4,1 5,9 5,1 7,9 ";
  EXPECT_THAT(harness::output_of(game(four + "6,1")), HasSubstr("first wins"));
  for (const std::string& moves : {four + "7,1 9,9 6,1", four + "9,5 1,1 12,7 7,1 6,1"}) {
    harness::expect_refused(game(moves), "the result depends on the rule");
    EXPECT_THAT(harness::output_of(game(moves) + " --rule freestyle"), HasSubstr("first wins"));
  }
}

TEST(InarowJudge, SumsUpSeveralGames) {
  const std::string command = "inarow judge" + sample("version-1.jsonl") + " -";
  const std::string games = "Piskvorky 15x15\n8,8\nPiskvorky 15x15\n0,0\n";
  EXPECT_EQ(run(command, games).err,
            "inarow: 8 games: first won 2, second won 3, 1 drawn, 1 unfinished, 1 illegal\n");
  EXPECT_EQ(run(command + " -q", games).err, "");
  EXPECT_EQ(run("inarow judge" + sample("caro.psq")).err, "");
  EXPECT_THAT(run("sed s/draw/first/" + sample("version-1.jsonl") + " | inarow judge -").err,
              HasSubstr("; 1 with another stated result"));
}

TEST(InarowJudge, ExitsWithOneForAnIllegalOrMisreportedGame) {
  const json illegal = json_of("inarow judge -", "Piskvorky 15x15\n1,1,0\n16,1,0\n", 1);
  EXPECT_EQ(illegal["result"], "illegal");
  EXPECT_EQ(illegal["ply"], 2);
  const std::string false_claim =
      R"({"version":1,"width":3,"height":3,"k":3,"rule":"exact","result":"draw","cells":[]})";
  EXPECT_EQ(json_of("inarow judge -", false_claim, 1)["stated_result"], "draw");
}

TEST(InarowJudge, ExitsWithOneForAnIllegalMoveAfterTheWin) {
  const json verdict = json_of("inarow judge - -k 1", "Piskvorky 15x15\n1,1,0\n16,1,0\n", 1);
  EXPECT_EQ(verdict["fault"], "off the board");
  EXPECT_EQ(verdict["ply"], 2);
}

TEST(InarowJudge, EscapesControlCharactersInNames) {
  const harness::Scratch scratch;
  const std::string path =
      scratch.write("a\x1b[2J\n\u009b\u00a7", "Piskvorky 15x15\n8,8\n1,Go\x1b\u009b");
  const Outcome outcome = run("inarow judge '" + path + "'");
  EXPECT_EQ(outcome.out,
            scratch.path(R"(a\x1b[2J\x0a\xc2\x9b)") + "\u00a7:1: unfinished after 1 move\n");
  EXPECT_THAT(outcome.err, HasSubstr(R"(the league 'Go\x1b\xc2\x9b')"));
  EXPECT_EQ(json_of("inarow judge '" + path + "'")["file"], path);
}

TEST(InarowJudge, RefusesWhatItCannotRead) {
  expect_refused("inarow judge /dev/null/games", "cannot read");
  expect_refused("inarow judge /", "cannot read");
  expect_refused("inarow judge /dev/zero", "binary");
  expect_refused("echo '{\"version\":1' | inarow judge -", "standard input, line 1");
}

TEST(InarowEnumerate, GivesTheKnownCounts) {
  const json counts = json_of("inarow enumerate");
  EXPECT_EQ(counts["games"], "255168");
  EXPECT_EQ(counts["first_wins"], "131184");
  EXPECT_EQ(counts["second_wins"], "77904");
  EXPECT_EQ(counts["draws"], "46080");
  EXPECT_EQ(counts["positions"], "5478");
  EXPECT_EQ(counts["first_wins_odds"], "737/1260");
  expect_refused("inarow enumerate --size 17x1", "up to 16 cells");
}

TEST(InarowPlay, SurvivesAnyTypingAndTheEndOfInput) {
  const Outcome outcome =
      run("inarow play --seed 1",
          "\nx\n-1,0\n9,9\n99999999999 1\n\xff\x01\n" + std::string(100'000, '0') + "\n1 1\r\n1,1");
  EXPECT_EQ(outcome.exit, 0);
  for (const char* text : {"'x' is no move", "off the board", "is taken", "# plays", "unfinished"})
    EXPECT_THAT(outcome.out, HasSubstr(text));
}

TEST(InarowPlay, EndsWithTheResult) {
  EXPECT_THAT(run("inarow play --size 3x1 -k 2", "0,1\n0,2\n").out, HasSubstr("you win"));
  EXPECT_THAT(run("inarow play --size 3x1 -k 2", "0,0\n0,2\n").out, HasSubstr("a draw"));
}

// It holds the known counts and odds, and every position of 3x3 and 4x3 on every instruction set.
TEST(InarowVerify, Passes) {
  const Outcome outcome = run("inarow verify");
  EXPECT_EQ(outcome.exit, 0) << outcome.out;
  for (const char* text : {"counts of 4x4", "odds of 3x3", "every position of 4x3", "scalar"})
    EXPECT_THAT(outcome.out, HasSubstr(text));
}

}  // namespace
