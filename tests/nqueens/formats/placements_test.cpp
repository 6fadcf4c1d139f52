#include "nqueens/formats/placements.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "nqueens/formats/render.hpp"
#include "nqueens/formats/svg.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens {
namespace {

using testing::HasSubstr;

std::string outcome(const std::string& text) {
  std::istringstream input(text);
  try {
    const auto [placements, fault] = check_placements(input, "file");
    if (fault) return fmt::format("{}: {}", fault->line, fault->reason);
    return fmt::format("{} valid", placements);
  } catch (const std::invalid_argument& problem) {
    return problem.what();
  }
}

TEST(Placements, ReadWhatIsRendered) {
  for (const int size : {1, 4, 10, 11, 100, 101, 1001}) {
    std::string text;
    append_board(text, *construct_solution(size));
    append_columns(text, *construct_solution(size));
    EXPECT_EQ(outcome(text), "2 valid") << size;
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
  EXPECT_THAT(outcome("2 4 1 3"), HasSubstr("line 1: column 4 is off a board of size 4"));
  EXPECT_THAT(outcome("0 0\n1 3x 0 2"), HasSubstr("line 2: '3x' is no column"));
  EXPECT_THAT(outcome("-1 0"), HasSubstr("'-1' is no column"));
  EXPECT_THAT(outcome("1 3 4294967296 2"), HasSubstr("is no column"));
  EXPECT_THAT(outcome("Q..\n.Q\n"), HasSubstr("line 2: this row has 2 squares"));
  EXPECT_THAT(outcome(".Q..\n...Q\n"), HasSubstr("line 2: the board ends after 2 of its 4"));
  EXPECT_THAT(outcome(".Q..\n0\n"), HasSubstr("line 1: the board ends after 1"));
  EXPECT_THAT(outcome("{\"n\":1}"), HasSubstr("JSON"));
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
