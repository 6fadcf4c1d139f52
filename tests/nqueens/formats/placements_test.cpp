// Placements are read and judged in every form.
#include "nqueens/formats/placements.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <sstream>

#include "nqueens/formats/render.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens {
namespace {

using testing::HasSubstr;

std::string outcome(const std::string& text, const Puzzle& demands = {}) {
  std::istringstream input(text);
  try {
    const Inspection inspection = check_placements(input, "file", demands);
    if (const auto& fault = inspection.first_fault)
      return fmt::format("{}: {}", fault->line, fault->reason);
    return fmt::format("{} valid", inspection.placements);
  } catch (const std::invalid_argument& problem) {
    return problem.what();
  }
}

TEST(Placements, ReadWhatIsRendered) {
  for (const int size : {4, 10, 11, 100, 101, 1001}) {
    std::string text;
    for (const Format format : {Format::kBoard, Format::kColumns, Format::kJsonl})
      append_solution(text, format, *construct_solution(size));
    EXPECT_EQ(outcome(text), "3 valid") << size;
  }
}

TEST(Placements, ReadAlikeHoweverTheyWereSaved) {
  for (const char* text : {
           "\xef\xbb\xbf# two\r\n1 3 0 2\r\n\r\n  2\t0  3 01 # the mirror",
           "1,3,0,2\r2, 0, 3, 1\r",
           ".Q..\n...Q\nQ...\n..Q.\n..Q.\nQ...\n...Q\n.Q..",
           "x q . .\n\n. . . q\nq . # .\n. . q .\n\n\n0\n",
       })
    EXPECT_EQ(outcome(text), "2 valid") << text;
}

TEST(Placements, GiveTheFirstFault) {
  EXPECT_EQ(outcome("0\n\n1 3 2 0\n0 0\n"), "3: the queens on 1,3 and 2,2 share a diagonal");
  EXPECT_EQ(outcome("Q..\n..Q\n\nQ..\n"), "4: the queens on 0,0 and 2,0 share a column");
  EXPECT_EQ(outcome(".Q..\n...Q\nQ.Q.\n..Q.\n"), "3: the queens on 2,0 and 2,2 share a row");
  EXPECT_EQ(outcome(".Q..\n....\nQ...\n..Q.\n"), "2: row 1 has no queen");
  EXPECT_EQ(outcome("Q..\n.Q.\n...\n"), "2: the queens on 0,0 and 1,1 share a diagonal");
}

TEST(Placements, AreRefusedIfMalformed) {
  EXPECT_THAT(outcome("\n# nothing\n"), HasSubstr("no placement"));
  EXPECT_THAT(outcome("2 4 0 3"), HasSubstr("line 1: column 4 is off a board of size 4"));
  EXPECT_THAT(outcome("0 0\n1 3x 0 2"), HasSubstr("line 2: cannot read '1 3x 0 2'"));
  EXPECT_THAT(outcome("-1 0"), HasSubstr("cannot read '-1 0'"));
  EXPECT_THAT(outcome("1 3 4294967296 2"), HasSubstr("cannot read '1 3 4294967296 2'"));
  EXPECT_THAT(outcome("Q..\n.Q\n"), HasSubstr("line 2: this row has 2 squares"));
  EXPECT_THAT(outcome(".Q..\n...Q\n"), HasSubstr("line 2: the board ends after 2 of its 4"));
  EXPECT_THAT(outcome(".Q..\n0\n"), HasSubstr("line 1: the board ends after 1"));
}

using Cases = std::vector<std::pair<std::string, std::string>>;

void expect_outcomes(const Cases& cases) {
  for (const auto& [text, part] : cases) EXPECT_THAT(outcome(text), HasSubstr(part)) << text;
}

// Each is the placement 1 3 0 2.
constexpr const char* kEveryForm[] = {
    "2 4 1 3",
    "```\nReport,,,\n,,,\n1,3,0,2\n```",
    "[1, 3, 0, 2]",
    "(2, 4, 1, 3,)",
    "[[1 3 0 2]]",
    "array([1., 3., 0., 2.])",
    "[\n  [\n    1,\n    3,\n    0,\n    2\n  ]\n]",
    "[(0, 1), (1, 3), (2, 0), (3, 2)]",
    "[[3, 1], [1, 2], [4, 3], [2, 4]]",
    "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
    "0100\n0001\n1000\n0010",
    "[0, 1, 0, 0]\n[0, 0, 0, 1]\n[1, 0, 0, 0]\n[0, 0, 1, 0]",
    "[[[0 1 0 0]\n  [0 0 0 1]\n  [1 0 0 0]\n  [0 0 1 0]]]",
    R"([[".Q..","...Q","Q...","..Q."]])",
    "['.Q..',\n '...Q',\n 'Q...',\n '..Q.']",
    "[' Q  ', '   Q', 'Q   ', '  Q ']",
    "[[.Q.., ...Q, Q..., ..Q.]]",
    "['.','Q','.','.']\n['.','.','.','Q']\n['Q','.','.','.']\n['.','.','Q','.']",
    "- Q - -\n- - - Q\nQ - - -\n- - Q -\n-------",
    ".Q..\n----\n...Q\n----\nQ...\n----\n..Q.",
    " _ _ _ _\n|_|Q|_|_|\n|_|_|_|Q|\n|Q|_|_|_|\n|_|_|Q|_|",
    "+-+-+-+-+\n| |Q| | |\n+-+-+-+-+\n| | | |Q|\n|-|-+-|-|\n|Q| | | |\n-----\n| | |Q| |",
    "| 0 | 1 | 0 | 0 |\n| 0 | 0 | 0 | 1 |\n| 1 | 0 | 0 | 0 |\n| 0 | 0 | 1 | 0 |",
    "% a model\nq = [2, 4, 1, 3]; % found\n----------\n==========",
    "n = 4;\nq = array1d(1..4, [2, 4, 1, 3]);",
    "{\n  \"q\" : [2, 4, 1, 3]\n}\n----------",
    R"([{"columns":[1,3,0,2],"n":4,"seconds":0.5}])",
    R"({"n":4,"solutions":[[1,3,0,2]]})",
    "Solution 1: [1, 3, 0, 2]",
    "Solution #1 (N = 4): (1, 3, 0, 2)",
    "1: 1 3 0 2",
    "1:\n.Q..\n...Q\nQ...\n..Q.",
    R"("1";"3";"0";"2")",
    "1\t3\t0\t2\t\t",
    ",,1,3,0,2,",
    "\"1 3 0 2\"",
    "1.000000000000000000e+00 3.000000000000000000e+00 0.000000000000000000e+00 2.0e+00",
    "array([1, 3, 0, 2], dtype=int32)",
    ">>> nqueens.solve(4)\narray([[1, 3, 0, 2]],\n      dtype=int8)",
    "Out[3]: [array([1, 3, 0, 2], dtype=int8)]",
    "[np.int32(1), np.int32(3), np.int32(0), np.int32(2)]",
    "(np.uint8(1), np.uint8(3), np.uint8(0), np.float64(2.0))",
    "[[False  True False False]\n [False False False  True]\n [1 0 0 0]\n [0 0 1 0]]",
    "0.0e+00 1.0e+00 0.0e+00 0.0e+00\n0. 0. 0. 1.\n1.0 0.0 0.0 0.0\n0 0 1 0",
    R"(["0100", "0001", "1000", "0010"])",
    R"(["1", "3", "0", "2"])",
    "{'n': 4, 'note': 'a, [b]', 'columns': array([1, 3, 0, 2])}",
    ",0,1,2,3\n0,1,3,0,2",
    ";1;2;3;4\n7;2;4;1;3",
    "\t0\t1\t2\t3\n0\t1\t3\t0\t2",
    ",Unnamed: 0,0,1,2,3\n0,0,1,3,0,2",
    ",0.0,1.0,2.0e+00,3.0\n0.0,1.0,3.0,0.0,2.0",
    "id,0,1,2,3\n17,1,3,0,2",
    ",a,b,c,d\n0,1,3,0,2",
    "q0,q1,q2,q3\n1,3,0,2",
    "name,row 1,row 2,row 3,row 4\nfirst,1,3,0,2",
    "   0  1  2  3\n0  1  3  0  2",
    "|   | 0 | 1 | 2 | 3 |\n|--:|--:|--:|--:|--:|\n| 0 | 1 | 3 | 0 | 2 |",
    ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0",
    ",n,columns\n0,4,\"[1, 3, 0, 2]\"",
    "[[1]]\n[1] 2 4 1 3",
    "c(2L, 4L, 1L, 3L)",
    ",0.00E+00,1.00E+00,2.00E+00,3.00E+00\n0,1.00E+00,3.00E+00,0.00E+00,2.00E+00",
    ",q1,q2,q3,q4\n,1,3,0,2",
    ",0,1,2,3\n0,False,True,False,False\n1,False,False,False,True\n2,1,0,0,0\n3,0,0,1,0",
    "     [,1] [,2] [,3] [,4]\n[1,]    2    4    1    3",
    "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",2,4,1,3",
    "\"V1\" \"V2\" \"V3\" \"V4\"\n\"1\" 2 4 1 3",
    "b = \n[| 0, 1, 0, 0\n | 0, 0, 0, 1\n | 1, 0, 0, 0\n | 0, 0, 1, 0\n |];\n----------",
    ";Q;;\n;;;Q\nQ;;;\n;;Q;\n;;;",
    "\tQ\t\t\n\t\t\tQ\nQ\t\t\t\n\t\tQ\t",
    "\".\",\"Q\",\".\",\".\",\n.,.,.,Q,\nQ,.,.,.,\n#,.,Q,.,",
    ". ♛ . .\n. . . ♛\n♛ . . .\n. . ♛ .",
    "第1个:\n1 3 0 2",
    "解 1：1，3，0，2",
    "解（１）：［１、３、０、２］",
    "\u0661 \u0663 \u0660 \u0662",
    "// 0 1 2 3\n1 3 0 2",
    "Solutions: 14200\n1 3 0 2",
    "Решения\nLösung 1: 1 3 0 2",
    "#1: 1 3 0 2",
    "# 1: 1 3 0 2",
    "#1 1 3 0 2 #2nd try",
    "1. 1 3 0 2",
    "1) 1 3 0 2",
    "Found 14200 solutions in 2024\n1 3 0 2",
    "4 queens, by search:\n=== Board 1 ===\n1 3 0 2\nTotal: 14,200 in 0.25 s\n1 solution",
};

TEST(Placements, AreReadSquareForSquareInEveryForm) {
  const Puzzle exact{4, {{0, 1}, {1, 3}, {2, 0}, {3, 2}}};
  for (const char* text : kEveryForm) {
    EXPECT_EQ(outcome(text, exact), "1 valid") << text;
    EXPECT_EQ(outcome(fmt::format("{0}\r\n\r\n{0}", text), exact), "2 valid") << text;
  }
}

TEST(Placements, AreHeldToABoardInEveryForm) {
  for (const char* text : kEveryForm)
    EXPECT_THAT(outcome(text, {4, {}, {{3, 2}}}), HasSubstr("3,2 stands on a blocked")) << text;
}

TEST(Placements, NameTheLineAndTheQueensOfAClash) {
  expect_outcomes({
      {"[[1,3,0,2],\n [1,3,2,0]]", "2: the queens on 1,3 and 2,2 share a diagonal"},
      {"[0, 0, 0, 0]", "1: the queens on 0,0 and 1,0 share a column"},
      {"[(0,1),(1,3),(1,0),(3,2)]", "1: the queens on 1,3 and 1,0 share a row"},
      {"0 1 0 0\n0 0 0 0\n1 0 0 0\n0 0 1 0", "2: row 1 has no queen"},
      {"0 1 0 0\n0 0 1 1\n1 0 0 0\n0 0 1 0", "2: the queens on 0,1 and 1,2 share a diagonal"},
      {"Solution 1: [1,3,0,2]\nSolution 2: [0,1,2,3]", "2: the queens on 0,0 and 1,1"},
      {"q = [2,4,1,3]; r = [1,2,3,4];", "1: the queens on 0,0 and 1,1"},
      {"#1: 0 1 2 3\n1 3 0 2", "1: the queens on 0,0 and 1,1"},
      {",0,1,2,3\n0,1,3,0,2\n1,0,1,2,3", "3: the queens on 0,0 and 1,1"},
      {";Q;;\n;;;\nQ;;;\n;;Q;", "2: row 1 has no queen"},
      {"[1 3 0 2; 0 1 2 3]", "1: the queens on 0,0 and 1,1"},
      {"[2,4,1,3]; [1,2,3,4]", "1: the queens on 0,0 and 1,1"},
  });
}

TEST(Placements, CountFromZeroOrOneThroughoutAFile) {
  expect_outcomes({
      {"1 3 0 2\n2 4 1 3", "line 2: these columns seem to count from 1, but those on line 1"},
      {"2 4 1 3\n1 3 0 2", "line 2: these columns seem to count from 0"},
      {R"({"n":4,"columns":[2,4,1,3]})", "seem to count from 1"},
      {"2 2 1 3", "1: the queens on 0,2 and 1,2 share a column"},
      {"2 2 1 3\n2 4 1 3", "1: the queens on 0,1 and 1,1 share a column"},
  });
}

TEST(Placements, TellAMatrixFromColumns) {
  expect_outcomes({
      {"0 1\n1 0", "1: the queens on 0,0 and 1,1 share a diagonal"},
      {"0 0 0\n0 0 1\n0 0 2", "1: the queens on 0,0 and 1,0 share a column"},
      {"1 3 0 2\n0 1 0 0", "2: the queens on 0,0 and 1,1 share a diagonal"},
      {"0 1 0 0\n0 0 0 1\n1 0 0 0", "line 3: the board ends after 3 of its 4"},
      {"0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n0 0 1 0", "line 5: the board ends after 1"},
      {"[[0,1,0,0],[0,0,0,1]]\n[[1,0,0,0],[0,0,1,0]]", "line 1: the board ends after 2"},
  });
}

TEST(Placements, TellARuleFromARowWithoutAQueen) {
  const std::string board = "- Q - -\n- - - Q\nQ - - -\n- - Q -\n";
  expect_outcomes({
      {"- Q - -\n- - - -\nQ - - -\n- - Q -", "2: row 1 has no queen"},
      {"- - - -\n- - - Q\nQ - - -\n- - Q -", "1: row 0 has no queen"},
      {"_ _ _\n_ _ _\n_ _ _\n" + board, "1: row 0 has no queen"},
      {board + "----\n" + board, "2 valid"},
      {"-Q--\n----\nQ---\n--Q-", "line 2: this may be a rule or a row"},
  });
}

TEST(Placements, TakeALoneNumberAsATotalOnlyIfItCanBeNothingElse) {
  expect_outcomes({
      {".Q..\n...Q\nQ...\n..Q.\n1", "1 valid"},
      {"1\n[1, 3, 0, 2]", "1 valid"},
      {"[1, 3, 0, 2]\n2", "line 2: a lone number"},
      {"1 3 0 2\n1", "line 2: a lone number"},
      {"1.0e+00\n3.0e+00\n0.0e+00\n2.0e+00", "1 valid"},
      {"1\n3\n2\n0", "1: the queens on 1,3 and 2,2"},
      {"0\n1\n3\n0\n2", "line 1: this 0 may be a header"},
      {"1302", "line 1: a lone number"},
      {"0", "1 valid"},
      {"[1]", "1 valid"},
      {"No solutions\n0", "line 2 has a 0, which may be a total"},
  });
}

TEST(Placements, NameAHeaderOrAnIndexThatCouldBeQueens) {
  constexpr const char *kHeader = "line 1: this may be a header", *kIndex = "an index column";
  expect_outcomes({
      {"0,1,2,3,4\n1,4,2,0,3\n3,0,2,4,1", kHeader},
      {"1;2;3;4\n2;4;1;3", kHeader},
      {"0 1 2 3\n1 3 0 2", kHeader},
      {" 0 1 2 3\n0 1 3 0 2", kHeader},
      {"  0  1  2  3\n[1, 3, 0, 2]", kHeader},
      {",0,1,2,3\n,1,3,0,2", kHeader},
      {"0,1,2,3\n0,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0", kHeader},
      {"0,1,2,3\n.,Q,.,.\n.,.,.,Q\nQ,.,.,.\n.,.,Q,.", kHeader},
      {"0,2,0,3,1\n1,1,3,0,2", kIndex},
      {"0,2,0,3,1", kIndex},
      {"1 2 4 1 3\n2 3 1 4 2", kIndex},
      {"3,2,0,3,1\n1,1,3,0,2", kIndex},
      {"0,0,0,3,1\n1,1,3,0,2", kIndex},
      {"17 2 0 3 1", kIndex},
      {"0\t2\t0\t3\t1", kIndex},
      {"0，1，2，3\n1，3，0，2", kHeader},
      {"id,a,b,c,d\n1,2,0,3,1\n2,1,3,0,2", kIndex},
      {"0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0", kIndex},
      {",0,1,2,3\n0,1,3,0,2\n1,3,0,2", "line 3: this row has 4 numbers, but its table has 5"},
      {"id,q1,q2,q3,q4\n1,3,0,2,", "line 2: this row has 4 numbers, but its table has 5"},
      {"0,1,2,3", "1: the queens on 0,0 and 1,1"},
      {"0 1 2 3\n0 1 3 2", "1: the queens on 0,0 and 1,1"},
      {"1,3,0,2\n0,1,2,3", "2: the queens on 0,0 and 1,1"},
      {"0 2 0 3 1", "1: the queens on 0,0 and 2,0"},
      {"0,2,4,1,3\n1,3,0,2,4", "2 valid"},
  });
}

TEST(Placements, FindOneChangedQueenInEachLayoutOfATable) {
  std::vector<std::vector<int>> rows;
  for_each_solution(Board(7), [&](std::span<const int> columns) {
    rows.emplace_back(columns.begin(), columns.end());
    return true;
  });
  for (const auto& [header, layout, separator] :
       std::vector<std::array<std::string, 3>>{{"Solutions", "{1}", ";"},
                                               {",0,1,2,3,4,5,6", "{0},{1}", ","},
                                               {"    0  1  2  3  4  5  6", "{0:<2}  {1}", "  "},
                                               {"q1 q2 q3 q4 q5 q6 q7", "\"{0}\" {1}", " "},
                                               {"# all", "#{0}: {1}", " "},
                                               {"", "array([{1}], dtype=int8)", ", "}}) {
    for (std::size_t changed = 0; changed <= rows.size(); ++changed) {
      std::string text = header;
      for (std::size_t index = 0; index < rows.size(); ++index) {
        std::vector<int> row = rows[index];
        if (index == changed) row[3] = row[2];
        text += "\n" + fmt::format(fmt::runtime(layout), index, fmt::join(row, separator));
      }
      const std::string fault = fmt::format("{}: the queens on ", changed + 2);
      EXPECT_THAT(outcome(text), testing::StartsWith(changed < rows.size() ? fault : "40 valid"))
          << text;
    }
  }
}

TEST(Placements, NameTheCauseOfOtherRefusals) {
  expect_outcomes({
      {"Answer: 1\nat(1,3) at(2,1) at(3,4) at(4,2)\nSATISFIABLE", "line 2: two numbers alone"},
      {"0    1\n1    3\n2    0\n3    2\ndtype: int64", "the forms are"},
      {"1 3 0 2\nSolution: 0123", "line 2: 0123 may be a placement"},
      {"array([1, 3, 5, ..., 2, 0, 6])", "shortened"},
      {"1,3,,0,2", "a number is missing"},
      {"1 3 0 2; 2 0 3 1", "in two ways"},
      {",0,1,2,3\n0,1;0,3,0,2", "in two ways"},
      {"1,3,0,2,True", "true or false"},
      {"[0,1,0,0, 0,0,0,1, 1,0,0,0, 0,0,1,0]", "a whole 0/1 matrix"},
  });
}

void expect_refused_after_a_placement(std::initializer_list<const char*> lines) {
  for (const char* line : lines)
    EXPECT_THAT(outcome(fmt::format("Solution 1: 1 3 0 2\n{}\n", line)),
                testing::ContainsRegex("^file(, |: )line [2-4]"))
        << line;
}

TEST(Placements, NeverSkipALineThatMayBeDamaged) {
  expect_refused_after_a_placement({"2 0 three 1", "two 0 3 1", "2 0 3 1 ok", "2 0 3 Killed",
                                    "None 0 None 1", "#REF!,0,3,1", "2\t0\t3\t#N/A", "..o.", "xxox",
                                    "row: ..Q.", "c a d b", "□ □ ■ □", "Q;o;;", "  Q"});
  expect_refused_after_a_placement({"Answer: 0123", "Answer 1122", "2031 was found", "2.0.3.1 ok",
                                    "解 2 0 3 1", "2, 0, 3, 1]", "解：０１２３",
                                    "Answer: 024681013579", "[2,0,3,1] 0123", "[2,0,3,1] 0 1 2"});
  expect_refused_after_a_placement({"Answer 2 0 3 1", "Answer: 2-0-3-1", "Answer: c1 a2 d3 b4",
                                    "Answer: (2,", "Solution 2: 2",
                                    "Solution 2:", "..Q.\nOops\nQ...\n...Q\n.Q.."});
}

TEST(Placements, AreRefusedInADamagedList) {
  expect_refused_after_a_placement({"[2,0,,3,1]", "[2,0,3,1)", "[2,0,3,-1]", "[2,0,3,1.5]",
                                    "[2 0 ... 3 1]", "[[2,0,3,1],[]]", "[2,0,[3,1]]", "[[2,0]]",
                                    "[2,0,3,1] 0 1 2 3", "[(0,2),(1,0),(2,3),7(3,1)]",
                                    "[ ][Q][ ]\n[Q][ ][ ]"});
  expect_refused_after_a_placement({"{2, 0, 3, 1}", R"({"n":4})", R"({"n":5,"columns":[2,0,3,1]})",
                                    R"({"columns":[2,0,3,1],"n":5})", R"({"n":4,"columns":[]})",
                                    R"({"columns":"0 0 0 0"})", R"({"a":[2,0,3,1],"b":[0,0]})"});
}

TEST(Placements, AreRefusedIfCutShort) {
  for (const std::string text :
       {"[[1, 3, 0, 2],\n [2, 0, 3, 1]]", R"({"n":5,"columns":[1,3,0,2,4]})",
        "['.Q..', '...Q', 'Q...', '..Q.']", "rows = array1d(1..4, [2, 4, 1, 3]"})
    for (std::size_t length = 0; length < text.size(); ++length)
      EXPECT_THAT(outcome(text.substr(0, length)), testing::StartsWith("file")) << text << length;
  EXPECT_THAT(outcome("1 3 5 2 4\n2 4 1 3"), HasSubstr("line 2 has fewer columns"));
}

TEST(Placements, StreamALongLineAndRefuseDeepNesting) {
  std::string text = "all = [";
  for (int copy = 0; copy < 20'000; ++copy)
    text +=
        "[1,\xc2\xa0"
        "3,0,2],";
  EXPECT_EQ(outcome(text + "]\n0 0"), "2: the queens on 0,0 and 1,0 share a column");
  EXPECT_EQ(outcome(text + "]"), "20000 valid");
  EXPECT_EQ(outcome("# " + text + "\n0"), "1 valid");
  EXPECT_THAT(outcome(std::string(1'000'000, '[')), HasSubstr("the limit is 32 lists"));
  EXPECT_THAT(outcome("{\"a\":" + std::string(1'000'000, '[')), HasSubstr("the limit is 32 lists"));
}

TEST(Placements, AreHeldToABoard) {
  const std::string both = "1 3 0 2\n..Q.\nQ...\n...Q\n.Q..";
  EXPECT_EQ(outcome(both, {4, {}, {{0, 0}}}), "2 valid");
  EXPECT_EQ(outcome(both, {0, {}, {{2, 3}}}), "4: the queen on 2,3 stands on a blocked square");
  EXPECT_EQ(outcome(both, {0, {{1, 3}}}), "3: a queen must stand on 1,3, but that row's is on 1,0");
  EXPECT_EQ(outcome(both, {5}), "1: the placement has size 4, but the board 5");
  EXPECT_THAT(outcome(both, {0, {}, {{0, 4}}}), HasSubstr("line 1: the square 0,4 is off"));
}

TEST(Svg, ShowsQueensAndConstraintsOnTheirSquares) {
  const std::string svg = draw_svg({4, {{0, 1}}, {{3, 0}}}, std::vector{1, 3, 0, 2});
  EXPECT_THAT(svg, testing::StartsWith("<svg xmlns="));
  EXPECT_THAT(svg, testing::EndsWith("</svg>\n"));
  for (const char* part :
       {R"(#placed" x="1" y="0")", R"(#blocked" x="0" y="3")", R"(#queen" x="1" y="0" fill="#fff")",
        R"(#queen" x="3" y="1")", R"(#queen" x="0" y="2")", R"(#queen" x="2" y="3")"})
    EXPECT_THAT(svg, HasSubstr(part));
}

TEST(Svg, StaysSmallOnTheLargestBoard) {
  EXPECT_LT(draw_svg({kMaxDrawnSize}, *construct_solution(kMaxDrawnSize)).size(), 100'000);
}

}  // namespace
}  // namespace nqueens
