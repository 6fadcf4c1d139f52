// --gravity, --from and --by-move.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "harness/process.hpp"

namespace {

using harness::expect_refused;
using harness::output_of;
using harness::run;
using nlohmann::json;
using testing::HasSubstr;

json report_of(const std::string& command) { return json::parse(output_of(command + " --json")); }

TEST(InarowGravity, ARecordIsJudgedAndReplayed) {
  const harness::Scratch folder;
  const std::string file = folder.path("games"),
                    game = " --size 7x6 -k 4 --gravity --from '3 5,2' ";
  const json played =
      report_of(fmt::format("inarow selfplay {} --games 50 --record '{}'", game, file));
  const harness::Outcome judged = run(fmt::format("inarow judge '{}'", file));
  EXPECT_EQ(judged.exit, 0);
  EXPECT_THAT(judged.err, HasSubstr(fmt::format("50 games: first won {},",
                                                played["first_wins"].get<std::string>())));
  const json last = json::parse(output_of(fmt::format("tail -n 1 '{}'", file)));
  EXPECT_EQ(last["version"], 2);
  EXPECT_EQ(last["from"], json({{5, 3}, {5, 2}}));
  EXPECT_EQ(last["cells"], report_of("inarow replay --game 49" + game)["cells"]);
}

TEST(InarowGravity, AStoneInMidAirIsIllegal) {
  const std::string rest = R"("width":7,"height":6,"k":4,"rule":"exact","cells":[[5,0],[4,1]]})";
  for (const std::string& game :
       {std::string("Piskvorky 7x6\n1,6\n2,5\n"), R"({"version":1,)" + rest,
        R"({"version":2,"gravity":false,)" + rest}) {
    EXPECT_EQ(run("inarow judge -", game).exit, 0) << game;
    const harness::Outcome outcome = run("inarow judge - --gravity", game);
    EXPECT_EQ(outcome.exit, 1) << game;
    EXPECT_THAT(outcome.out, HasSubstr("move 2 at 4,1: not the lowest"));
  }
  EXPECT_EQ(run("inarow judge -", R"({"version":1,"gravity":true,)" + rest).exit, 1);
}

TEST(InarowGravity, EnumerateGivesTheKnownCounts) {
  const json counts = report_of("inarow enumerate --size 4x3 -k 3 --gravity");
  EXPECT_EQ(counts["games"], "133656");
  EXPECT_EQ(counts["positions"], "7157");
  EXPECT_EQ(counts["first_wins_odds"], "89249977/143327232");
  EXPECT_EQ(report_of("inarow enumerate --from 1,1")["games"], "25872");
}

TEST(InarowGravity, InPlayAMoveIsAColumnAndThePersonMayBeSecond) {
  const std::string first = run("inarow play --size 2x1 -k 2 --gravity", "2\n0,0\n0\n").out;
  for (const char* text : {"'2' is no move", "'0,0' is no move", "# plays column 1", "a draw"})
    EXPECT_THAT(first, HasSubstr(text));
  const std::string second = run("inarow play --size 2x1 -k 1 --gravity --first greedy").out;
  for (const char* text : {"you are #", "* plays column 0", "* wins"})
    EXPECT_THAT(second, HasSubstr(text));
  expect_refused("inarow play --first block --second block", "one of them");
}

TEST(InarowByMove, ReportsEachNextMove) {
  const std::string command = "inarow selfplay --from '0,0 1,0 0,1 1,1' --by-move --games 100";
  const json report = report_of(command);
  EXPECT_EQ(report["games"], "500");
  EXPECT_EQ(report["complete"], true);
  ASSERT_EQ(report["by_move"].size(), 5);
  const json& win = report["by_move"][0];
  EXPECT_EQ(win["cell"], json({0, 2}));
  EXPECT_EQ(win["first_wins"], "100");
  EXPECT_EQ(win["first_wins_interval"][1], 1);
  EXPECT_THAT(output_of(command), HasSubstr(" 0    *    * [100]\n"));
  expect_refused(command + " --record /dev/null", "--record");
}

// An edge draws by force. A corner loses: the block that it forces makes two threats.
TEST(InarowByMove, RanksByScore) {
  const std::string command =
      "inarow selfplay --from '0,0 1,1 2,2' --first greedy --second greedy --by-move --games 100";
  const std::string text = output_of(command);
  EXPECT_THAT(text, HasSubstr(" 0   * [50]  0\n 1 [50]  # [50]\n 2   0 [50]  *\n"));
  EXPECT_THAT(text, testing::ContainsRegex("score\n0,1 [^\n]* 50.0%\n1,0 .*\n2,0 [^\n]* 0.0%\n$"));
  const json moves = report_of(command)["by_move"];
  EXPECT_EQ(moves.at(0)["score"], 0.5);
  EXPECT_EQ(moves.at(1)["score"], 0);
  EXPECT_LT(moves[1]["score_interval"].at(1), moves[0]["score_interval"].at(0));
}

TEST(InarowFrom, EveryCommandRefusesABadPosition) {
  for (const std::string command : {"selfplay", "replay --game 0", "enumerate", "bench"})
    expect_refused("inarow " + command + " --size 3 --from '1,1 1,1'", "move 2");
}

}  // namespace
