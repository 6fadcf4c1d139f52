// Quantities as people type and read them.
#include "support/text.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

#include "support/error.hpp"

namespace nqueens::support {
namespace {

TEST(Parse, NumbersAreDecimal) {
  EXPECT_EQ(parse_number("08", "N", 0, 99), 8U);
  EXPECT_EQ(parse_number("010", "N", 0, 99), 10U);
  EXPECT_EQ(parse_number("18446744073709551615", "N", 0, UINT64_MAX), UINT64_MAX);
}

TEST(Parse, NumbersAreNeverWrapped) {
  for (const char* text : {"", "-1", "+1", " 1", "1 ", "8x", "0x8", "1.0", "18446744073709551616"})
    EXPECT_THROW(parse_number(text, "N", 0, UINT64_MAX), std::invalid_argument) << text;
  EXPECT_THROW(parse_number("0", "N", 1, 9), std::invalid_argument);
  EXPECT_THROW(parse_number("10", "N", 1, 9), std::invalid_argument);
}

TEST(Parse, Hexadecimal) {
  EXPECT_EQ(parse_hex("a4D", "rows"), 0xa4dU);
  EXPECT_EQ(parse_hex("0xa4d", "rows"), 0xa4dU);
  for (const char* text : {"", "0x", "g", "-1", "10000000000000000"})
    EXPECT_THROW(parse_hex(text, "rows"), std::invalid_argument) << text;
}

TEST(Parse, Durations) {
  EXPECT_EQ(parse_duration("0.5", "time"), 0.5);
  EXPECT_EQ(parse_duration("30m", "time"), 1800);
  EXPECT_EQ(parse_duration("8H", "time"), 28800);
  for (const char* text : {"", "0", "-1", "s", "1x", "1.2.3", "nan", "1e9", "99999d"})
    EXPECT_THROW(parse_duration(text, "time"), std::invalid_argument) << text;
}

TEST(Parse, Sizes) {
  EXPECT_EQ(parse_bytes("100", "size"), 100U);
  EXPECT_EQ(parse_bytes("1.5k", "size"), 1536U);
  EXPECT_EQ(parse_bytes("8GiB", "size"), 8ULL << 30);
  for (const char* text : {"", "0", "-1G", "G", "8X", "99999999999T"})
    EXPECT_THROW(parse_bytes(text, "size"), std::invalid_argument) << text;
}

TEST(Format, Quantities) {
  EXPECT_EQ(format_duration(0.0123), "12.3 ms");
  EXPECT_EQ(format_duration(312), "5 min 12 s");
  EXPECT_EQ(format_duration(7260), "2 h 1 min");
  EXPECT_EQ(format_bytes(3 << 29), "1.5 GiB");
  EXPECT_EQ(format_magnitude(4.56e6), "4.56M");
}

TEST(Format, QuotedTextStaysOnOneLine) { EXPECT_EQ(quote("a\nb"), "'a\\x0ab'"); }

}  // namespace
}  // namespace nqueens::support
