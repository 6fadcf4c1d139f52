// The public Board.
#include "nqueens/board.hpp"

#include <gtest/gtest.h>

#include <type_traits>

#include "harness/process.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {
namespace {

TEST(PublicBoard, ARowOffItHasNoSquares) {
  for (const int row : {-1, 8, 64}) EXPECT_EQ(Board(8).allowed(row), 0U);
}

TEST(PublicBoard, AChainOnATemporaryLeavesNoDanglingReference) {
  static_assert(std::is_same_v<decltype(Board(8).block(7, 1).place(0, 0)), Board>);
  const Board& board = Board(8).place(0, 0).block(7, 1);
  EXPECT_EQ(board.allowed(7), 0b01111100U);
}

TEST(PublicBoard, IsReadFromAFile) {
  const harness::Scratch scratch;
  const std::string path = scratch.write("grid", ".Q..\n....\n....\nX...\n");
  EXPECT_EQ(read_board(path), Board(4).place(0, 1).block(3, 0));
  EXPECT_THROW(read_board(path + "-missing"), FileFailure);
  for (const char* text : {"", "..\n", "init = []"})
    EXPECT_THROW(read_board(scratch.write("bad", text)), BadFile) << text;
}

}  // namespace
}  // namespace nqueens
