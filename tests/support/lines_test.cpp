// Reading lines of any length.
#include "support/lines.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace nqueens::support {
namespace {

TEST(LineReader, JoinsAcrossItsBuffer) {
  for (std::size_t length = 65533; length <= 65537; ++length) {
    std::istringstream input(std::string(length, 'a') + "\r\nb");
    LineReader reader(input, "file", 65537);
    ASSERT_TRUE(reader.next());
    EXPECT_EQ(reader.line().size(), length);
    ASSERT_TRUE(reader.next());
    EXPECT_EQ(reader.line(), "b");
    EXPECT_FALSE(reader.next());
  }
}

TEST(LineReader, CutsALongLineBehindCommas) {
  std::string text, joined;
  for (int copy = 0; copy < 50'000; ++copy) text += "12345,";
  std::istringstream input(text + "\nb");
  LineReader reader(input, "file", 100'000);
  do {
    ASSERT_TRUE(reader.next_piece());
    EXPECT_TRUE(reader.line().ends_with(','));
    EXPECT_EQ(reader.origin().line, 1);
    joined += reader.line();
  } while (!reader.ends_line());
  EXPECT_TRUE(joined == text);
  ASSERT_TRUE(reader.next());
  EXPECT_EQ(reader.line(), "b");
}

TEST(LineReader, RefusesALineOverItsLimit) {
  std::istringstream input("12345\n");
  EXPECT_THROW(LineReader(input, "file", 4).next(), std::invalid_argument);
}

}  // namespace
}  // namespace nqueens::support
