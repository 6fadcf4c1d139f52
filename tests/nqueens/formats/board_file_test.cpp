// Boards are read from grids and from CSPLib's files.
#include "nqueens/formats/board_file.hpp"

#include <gmock/gmock.h>

#include <sstream>

namespace nqueens {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Puzzle read(const std::string& text, std::optional<int> size = std::nullopt) {
  std::istringstream input(text);
  return read_board_file(input, "file", size);
}

std::string refusal(const std::string& text, std::optional<int> size = std::nullopt) {
  try {
    read(text, size);
  } catch (const std::invalid_argument& problem) {
    return problem.what();
  }
  return "accepted";
}

TEST(Grid, ReadsAlikeHoweverItWasSaved) {
  for (const char* text : {
           "X..\n..Q\n.XX\n",
           "X..\r\n..Q\r\n.XX",
           "X..\r..Q\r.XX\r",
           "\xef\xbb\xbfx..\n..q\n.##\n",
           "\n\n  # . .  \n\n\t.\t.\tQ\n .\xc2\xa0# #\n\n",
           "# A puzzle\n#\n## X = blocked\n#..\n// more\n..Q ; note\n.## # note\n$ a\n% b\n",
           "#\xe2\x99\x9b\nX..\n..Q\n. # # # two blocks\n",
           "X;;\n;;Q\n;X;X\n",
           "#,,\n,,Q\n,#,#\n",
           "X\t\t\n\t\tQ\n\tX\tX\n",
           "\tX..\n\t..Q\n\t.XX\n",
           "X\t.\t.\t\n\t\n.\t.\tQ\t; note\n.\tX\tX\n",
           "\"X\",\"\",\"\"\n\"\",\"\",\"Q\"\n\"\",\"X\",\"X\"\n",
           "X, ., .,\n., ., Q,\n., X, X,\n",
           "My puzzle,,,,\n,,,,\n,X,.,.,\n,.,.,Q,\n,.,X,X,\n",
           "sep=;\nDamenproblem;;\nX;;\n;;Q\n;X;X\n",
           "X00\n001\n0XX\n",
           "0,1,2,3\nX,0,0\n0,0,1\n0,X,X\n",
           "# _ _\n_ _ Q\n_ # #\n",
           "X--\n--♛\n-XX\n",
           "+-+-+-+\n|X| | |\n|-+-+-|\n| | |Q|\n| |X|X|\n-------\n",
           "Puzzle 1\n--------\n# ----\n;;;\nX..\n..Q # 1\n.XX;\n",
           "Box 10\n------\nX__\n__Q\n_XX\n",
           "N = 3\nX..\n..Q\n.XX\n",
           "三皇后\nX..\n..Q\n.XX\n",
       }) {
    SCOPED_TRACE(text);
    const Puzzle puzzle = read(text, 3);
    EXPECT_THAT(puzzle.queens, ElementsAre(Square{1, 2}));
    EXPECT_THAT(puzzle.blocked, ElementsAre(Square{0, 0}, Square{2, 1}, Square{2, 2}));
  }
}

TEST(Grid, CountsEmptyCellsAsFreeSquares) {
  for (const char* text :
       {"Q;;;\n;;;\n;;;\n;;;\n", "Q,,,\r\n,,,\r\n,,,\r\n,,,", "Q\t\t\t\n\t\t\t\n\t\t\t\n\t\t\t\n",
        "Q;;;\n;;;\n;;;\n;;;.\n", "1000\n0000\n0000\n0000", "Q___\n____\n____\n____",
        "1.0e+00 0.0e+00 0. 0\n0 0 0 0\n0 0 0 0\n0 0 0 0.0"})
    EXPECT_EQ(read(text).board(), Board(4).place(0, 0)) << text;
  EXPECT_EQ(read(";;\n;;\n;;").board(), Board(3));
  EXPECT_EQ(read("Q ; one square").board(), Board(1).place(0, 0));
}

TEST(Grid, NamesWhatIsAmbiguous) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"Q;;;", "ends after 1 of its 4 rows"},
           {"Q;o;.;.\n;o;;", "line 1: 'o' is no square"},
           {"Title;;\n;;\nQ;;\n;;\n;;", "every empty cell counts as a square"},
           {"Q,.,\n.,.,\n,,", "size 2, or 3 if its empty cells are squares"},
           {"1 1 1\n1 0 1\n1 1 1", "blocked or allowed squares"},
           {"Q 0 0\n0 0 1\n0 0 0", "blocked or allowed squares"},
           {",0,1,2\n0,Q,,\n1,,,\n2,,,", "the numbers of rows and columns"},
           {"ooo\n..Q\n...", "line 1 was taken for a title, since 'o' is no square"},
           {"Q; o; o\n; o; o\n; ; o", "line 1: these semicolons"},
           {"ooQ\nooo\nooo", "line 1: 'o' is no square"},
       })
    EXPECT_THAT(refusal(text), HasSubstr(cause)) << text;
}

TEST(Grid, TakesHashesAloneAsSquares) {
  EXPECT_EQ(read("##\n# #\n").blocked.size(), 4);
  EXPECT_EQ(read("# one square\n#\n").blocked.size(), 1);
}

TEST(Grid, GoesUpToTheLargestBoard) {
  std::string text;
  for (int row = 0; row < 64; ++row) text += std::string(63, '.') + "X\n";
  EXPECT_EQ(read(text).board().allowed(63), ~std::uint64_t{0} >> 1);
  EXPECT_THAT(refusal(std::string(65, '.')),
              HasSubstr("line 1: this row has 65 squares; the limit"));
}

TEST(Grid, NamesTheLineOfAFault) {
  EXPECT_THAT(refusal("...\r\n\r\n..\r\n...\r\n"), HasSubstr("file, line 3: this row has 2"));
  EXPECT_THAT(refusal("..\n..\n..\n"), HasSubstr("line 3: one row too many"));
  EXPECT_THAT(refusal("...\n...\n\n"), HasSubstr("line 2: the board ends after 2 of its 3"));
  EXPECT_THAT(refusal("..\n.♜\n"), HasSubstr("line 2: '♜' is no square"));
  EXPECT_THAT(refusal("\n..\n..\n", 3), HasSubstr("line 2: this row has 2 squares, but N is 3"));
  EXPECT_THAT(refusal("#o.\n...\n...\n"), HasSubstr("line 3: the board ends after 2"));
}

TEST(BoardFile, RefusesWhatIsNoBoard) {
  EXPECT_THAT(refusal(""), HasSubstr("no board"));
  EXPECT_THAT(refusal("# only words\n"), HasSubstr("no board"));
  EXPECT_THAT(refusal("\xff\xfe.\0\n\0"s), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal("." + std::string(kMaxBoardFileBytes, '\n')), HasSubstr("limit of 1"));
  EXPECT_EQ(read("." + std::string(kMaxBoardFileBytes - 1, ' ')).size, 1);
}

TEST(Csplib, CountsBlocksFromOne) {
  for (const char* text : {
           "letting n = 4\nletting blocks = [[1, 4], [4, 2]]\n",
           "language ESSENCE' 1.0\r\n$ [9,9]\r\nletting n be 4 $ size\r\n"
           "letting blocks be [[1,4],\r\n[4,2],\r\n]",
           "\xef\xbb\xbfLETTING Blocks=[[1,4;int(1..2)],[04,2]\n; int(1..2)] LETTING N=4",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(read(text).size, 4);
    EXPECT_THAT(read(text).blocked, ElementsAre(Square{0, 3}, Square{3, 1}));
  }
}

TEST(Csplib, CountsQueensFromZero) {
  const Puzzle puzzle = read("letting n = 8\nletting init = [[0,3],[7,0]]");
  EXPECT_THAT(puzzle.queens, ElementsAre(Square{0, 3}, Square{7, 0}));
  EXPECT_FALSE(puzzle.conflict());
  EXPECT_TRUE(read("letting n = 8\nletting init = [[0,3],[3,0]]").conflict());
  EXPECT_TRUE(read("letting n = 8\nletting init = []").is_open());
}

TEST(Csplib, BlocksTheFirstDiagonals) {
  EXPECT_THAT(read("n = 4\nnumdiags = 2\ndiags = [[1,1],[5,0],[3,1]]").blocked,
              ElementsAre(Square{0, 1}, Square{1, 0}, Square{2, 0}, Square{3, 1}));
}

TEST(Csplib, NamesTheLineOfAFault) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"n = 4\nblocks = [[1,1],\n[0,1]]", "line 3: a row of this board must be"},
           {"n = 4\ninit = [[0,4]]", "line 2: a column of this board must be"},
           {"n = 4\ninit = [[-1,2]]", "not '-1'"},
           {"n = 4\ndiags = [[7,0]]", "from 0 to 6"},
           {"n = 4\ndiags = [[1,2]]", "type"},
           {"n = 4\nnumdiags = 2\ndiags = [[1,0]]", "line 2: numdiags"},
           {"n = 65\ninit = []", "line 1: n must be"},
           {"n = 99999999999999999999\ninit = []", "line 1: n must be"},
           {"n = 4\ninit = []\nn = 4", "line 3: n is given twice"},
           {"n = 4\nblock = []", "line 2: expected n, blocks"},
           {"n = 4\ninit = [[1,2,3]]", "line 2: expected ']'"},
           {"n = 4\ninit = [[1,2]\n[2,0]]", "line 3: expected ','"},
           {"init = []", "no size"},
       })
    EXPECT_THAT(refusal(text), HasSubstr(cause)) << text;
  EXPECT_THAT(refusal("\nn = 4\ninit = []", 5), HasSubstr("line 2: n is 4, but N is 5"));
}

TEST(Csplib, RefusesAFileThatIsVisiblyCutShort) {
  const std::string text = "letting n = 12\nletting blocks = [[1,2],[10,11]]";
  for (std::size_t length = 0; length < text.size(); ++length) {
    const bool holds_only_n = text.find('1') < length && length <= text.find('\n') + 1;
    EXPECT_EQ(refusal(text.substr(0, length)) == "accepted", holds_only_n) << length;
  }
  EXPECT_THAT(refusal("n = 10\nnumdiags = 14\n"), HasSubstr("cut short"));
}

}  // namespace
}  // namespace nqueens
