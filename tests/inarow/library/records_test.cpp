// Records of games are read as they were written, in every released format.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "harness/process.hpp"
#include "harness/records.hpp"
#include "inarow/library/random_games.hpp"
#include "inarow/records/judge.hpp"
#include "inarow/records/record.hpp"

namespace inarow {
namespace {

using Cells = std::vector<Cell>;

std::vector<Record> read(const std::string& text) {
  std::istringstream in(text);
  std::vector<Record> records;
  read_records(in, "file", {}, [&](const Record& record) { records.push_back(record); });
  return records;
}

void expect_damaged(const std::string& text, const std::string& cause) {
  EXPECT_THAT([&] { read(text); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause)));
}

std::string record_with(const std::string& from, const std::string& to) {
  std::string line = format_record({}, 0, {{{1, 1}}});
  return line.replace(line.find(from), from.size(), to);
}

TEST(Records, ReadWhatWasWritten) {
  const Match match = {{7, 6, 4, Rule::kExact}, Policy::kBlock};
  const Game game = replay(match, 9);
  const std::vector<Record> records = read("\n" + format_record(match, 9, game));
  ASSERT_EQ(records.size(), 1);
  EXPECT_EQ(records[0].rules, match.rules);
  EXPECT_EQ(records[0].cells, game.cells);
  EXPECT_EQ(records[0].stated_result, game.result);
  EXPECT_EQ(records[0].line, 2);
  EXPECT_EQ(read(record_with("freestyle", " Exact ")).at(0).rules.rule, Rule::kExact);
}

TEST(Records, VersionOneStillOpensAndReplays) {
  const auto records = read(harness::read_file(harness::fixture("inarow/data/version-1.jsonl")));
  const std::vector<Match> matches = {
      {},
      {.rules = {15, 15, 5}, .seed = 7},
      {{7, 6, 4, Rule::kExact}, Policy::kBlock, Policy::kGreedy, 7}};
  ASSERT_EQ(records.size(), 2 * matches.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    EXPECT_EQ(records[i].cells, replay(matches[i / 2], i % 2).cells);
    EXPECT_EQ(judge(records[i].rules, records[i].cells).result, records[i].stated_result);
  }
}

// A separate implementation of docs/inarow.md gives the same random games.
TEST(Records, VersionTwoStillOpensAndReplays) {
  const std::vector<Record> records =
      read(harness::read_file(harness::fixture("inarow/data/version-2.jsonl")));
  const std::vector<Match> matches = {
      {.rules = {7, 6, 4, Rule::kFreestyle, true}, .seed = 7},
      {{9, 3, 3, Rule::kExact, true}, Policy::kGreedy, Policy::kBlock, 7, {{2, 4}}},
      {.rules = {6, 5, 4}, .seed = 7, .from = {{2, 2}, {2, 3}, {0, 0}}},
      {{6, 5, 4}, Policy::kRandom, Policy::kGreedy, 7, {{2, 2}, {2, 3}}}};
  ASSERT_EQ(records.size(), 2 * matches.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    EXPECT_EQ(records[i].rules, matches[i / 2].rules);
    EXPECT_EQ(records[i].cells, replay(matches[i / 2], i % 2).cells);
    EXPECT_EQ(judge(records[i].rules, records[i].cells).result, records[i].stated_result);
  }
}

TEST(Records, RefuseDamagedJson) {
  expect_damaged(" \n", "file is empty");
  expect_damaged("hello", "line 1: 'hello' starts no record");
  expect_damaged(record_with("{", "{") + record_with("]]}", ""), "line 2: the record is damaged");
  expect_damaged(record_with(":1,", ":3,"), "version 3");
  expect_damaged(record_with(":1,", ":2,"), "gravity");
  expect_damaged(record_with("width\":3", "width\":33"), "width must be from 1 to 32");
  expect_damaged(record_with("width\":3", "width\":4294967299"), "\"width\" must be");
  expect_damaged(record_with("width\":3", "width\":3.0"), "without quotes or a point");
  expect_damaged(record_with("cells", "moves"), "no \"cells\"");
  expect_damaged(record_with("[1,1]", "[1,1.5]"), "move 1 must be");
  for (const std::string from : {"[[0,0]]", "[[1,1],[9,9]]"})
    expect_damaged(record_with("{", R"({"from":)" + from + ","), "start with the moves of");
  expect_damaged(record_with("freestyle", "renju"), "renju rule is not supported");
  expect_damaged(std::string("\xFF\xFE{\0", 4), "UTF-16");
}

TEST(Records, RefuseOversizedOnes) {
  expect_damaged("{" + std::string(kMaxLineBytes, ' '),
                 "line 1: the line is longer than the limit of 64 KiB");
  expect_damaged(format_record({}, 0, {Cells(kMaxRecordMoves + 1)}), "the limit is 2048");
  std::string psq = "Piskvorky 15x15, 11:11, 0\n";
  for (std::size_t i = 0; i <= kMaxRecordMoves; ++i) psq += "1,1,0\n";
  expect_damaged(psq, "the limit is 2048");
  expect_damaged("Piskvorky 100x100, 11:11, 0\n", "from 1 to 32");
}

TEST(Psq, ReadsColumnsFirstAndIgnoresWhatFollowsTheMoves) {
  for (const char* text : {"Piskvorky 20x15, 11:11, "
                           "0\r\n8,8,0\r\n19,7,1250\r\na.zip\r\nb.zip\r\n-1\r\n2,Standard1\r\n",
                           "Piskvorky 20x15, 11:11, 0\n8,8,0\n19,7,1250\n2,Standard1",
                           "\xEF\xBB\xBFPISKVORKY  20 X 15\r\r 8, 8, 0 \r19,7,1250"}) {
    const std::vector<Record> records = read(text);
    ASSERT_EQ(records.size(), 1);
    EXPECT_EQ(records[0].rules, (Rules{20, 15, 5, records[0].rules.rule}));
    EXPECT_EQ(records[0].cells, (Cells{{7, 7}, {6, 18}}));
    EXPECT_EQ(read(text + std::string("\n") + text).size(), 2);
  }
}

TEST(Psq, CountsFromOneSoThatZeroIsOffTheBoard) {
  for (const std::string move : {"0,1,0", "1,0,0", "16,1,0", "1,16,0", "-2147483648,1,0"}) {
    const Record record = read("Piskvorky 15x15\n" + move).at(0);
    EXPECT_EQ(judge(record.rules, record.cells).fault, "off the board") << move;
  }
  EXPECT_EQ(read("Piskvorky 15x15\n1,15,0").at(0).cells, (Cells{{14, 0}}));
}

TEST(Psq, ReadsMovesWithoutTimes) {
  EXPECT_EQ(read("Piskvorky 15x15\n8,8\n9, 7,15\n1,2\n-1\n1,2020").at(0).cells,
            (Cells{{7, 7}, {6, 8}, {1, 0}}));
}

TEST(Psq, AGameMayHaveNoMoves) {
  for (const std::string rest : {"", "PELA17.ZIP\nYixin v2\n-1\n1,Renju", "-1", "1,Renju"})
    EXPECT_EQ(read("Piskvorky 15x15, 11:11, 0\n" + rest).at(0).cells, Cells()) << rest;
}

TEST(Psq, TakesTheRuleFromTheLeague) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1,Freestyle1", "freestyle"}, {"0,Freestyle15_2", "freestyle"},
      {"2,Fastgame", "freestyle"},   {"2,Standard", "exact"},
      {"2,Standard1", "exact"},      {"1,Renju", "renju"},
      {"1 , RENJU 2", "renju"},      {"2,Caro", "caro"},
      {"Renju", "freestyle"},        {"", "freestyle"}};
  const std::string game = "Piskvorky 15x15\n8,8,0\nrenjusolver.zip\nCaro\n-1\n";
  for (const auto& [line, rule] : cases) {
    const std::vector<Record> records = read(fmt::format("{0}{1}\n{0}", game, line));
    EXPECT_EQ(name_of(records.at(0).rule()), rule) << line;
    EXPECT_EQ(records.at(0).unknown_league, "") << line;
    EXPECT_EQ(records.at(1).rule(), JudgedRule{});
  }
  EXPECT_EQ(read(game + "1,Carousel").at(0).rule(), JudgedRule{});
}

TEST(Psq, RefusesDamagedMoves) {
  const std::string start = "Piskvorky 15x15, 11:11, 0\n8,8,0\n";
  for (const char* move : {"x,7", "9 7", "9,7,", "9,", "9,x,0", "9;7;0", "99999999999,1,0",
                           "9,7,0,0", "9,x", "h8", "H8 I9", "h8i9", "2. h8", "(9,7)", "9-7",
                           "9,7 good", "white 9; 7", R"({"cells":[[0,0]]})"}) {
    expect_damaged(start + move, "line 3: the move");
    expect_damaged(start + "one.zip\n" + move, "line 4: the move");
  }
  for (const std::string move : {"h8", "hh", "black h8", ";B[hh]", "112"})
    expect_damaged("Piskvorky 15x15\n" + move, "line 2: the move");
  expect_damaged("Piskvorky 15x15, 11:11, 0 8,8,0", "line 1: the header goes on");
  expect_damaged("Piskvorky 15x15, 11:11, 0 h8", "line 1: the header goes on");
  expect_damaged(start + "junk\n9,7,0", "line 4: a move follows 'junk'");
  expect_damaged(start + "junk\n16,16", "line 4: a move follows 'junk'");
  expect_damaged("Piskvorky , 11:11, 0", "the board's size");
}

TEST(Judge, AWinStandsIfLegalMovesFollow) {
  const Verdict verdict = judge({3, 3, 2}, {{0, 0}, {1, 1}, {2, 2}, {0, 2}, {0, 1}, {1, 0}});
  EXPECT_EQ(verdict.result, Result::kSecond);
  EXPECT_EQ(verdict.ply, 4);
  EXPECT_EQ(verdict.line, (Cells{{0, 2}, {1, 1}}));
  EXPECT_EQ(verdict.moves_after_win, 2);
}

TEST(Judge, ChecksTheMovesAfterAWin) {
  const auto fault_of = [](Cell move) {
    const Verdict verdict = judge({3, 3, 1, Rule::kFreestyle, true}, {{2, 0}, {2, 1}, move});
    EXPECT_EQ(std::pair(verdict.result, verdict.ply), std::pair(Result::kIllegal, 3));
    return verdict.fault;
  };
  EXPECT_EQ(fault_of({9, 9}), "off the board");
  EXPECT_EQ(fault_of({2, 1}), "already taken");
  EXPECT_EQ(fault_of({0, 0}), "not the lowest free cell of its column");
}

TEST(Judge, TellsDrawnUnfinishedAndIllegalApart) {
  const Rules rules = {2, 1, 2};
  EXPECT_EQ(judge(rules, {}).result, Result::kUnfinished);
  EXPECT_EQ(judge(rules, {{0, 0}}).result, Result::kUnfinished);
  EXPECT_EQ(judge(rules, {{0, 0}, {0, 1}}).result, Result::kDraw);
  EXPECT_EQ(judge(rules, {{0, 0}, {0, 0}}).fault, "already taken");
  EXPECT_EQ(judge(rules, {{0, 0}, {1, 0}}).fault, "off the board");
  EXPECT_EQ(judge(rules, {{0, 0}, {0, 1}, {0, 1}}).ply, 3);
}

TEST(Records, AreWrittenAsByThePlainWriter) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    // The first takes more than one stretch.
    Match match = {.rules = trial == 0 ? Rules{2, 1, 2} : random_rules(random), .seed = random()};
    match.rules.gravity = trial % 4 == 3;
    if (trial % 2 == 1) match.from = random_position(match.rules, random);
    const std::uint64_t games = trial == 0 ? 33'000 : 5;
    std::string written, expected;
    const auto append = [&](std::string_view lines) { written += lines; };
    EXPECT_EQ(record_games(match, games, {.threads = 1 + trial % 3}, append).lengths,
              selfplay(match, games).lengths);
    for (std::uint64_t game = 0; game < games; ++game)
      expected += format_record(match, game, replay(match, game));
    ASSERT_TRUE(written == expected) << trial;
    EXPECT_EQ(read(written).back().rules, match.rules);
  }
}

}  // namespace
}  // namespace inarow
