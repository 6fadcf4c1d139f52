// Text files as people save them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <istream>
#include <string>
#include <string_view>
#include <utility>

#include "support/error.hpp"

namespace nqueens::support {

// Throws FileFailure.
std::ifstream open_to_read(const std::string& path);

// A place in a file, for messages.
struct Origin {
  std::string_view name;
  std::size_t line = 0;

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) const {
    support::refuse<BadFile>("{}, line {}: {}", name, line,
                             fmt::format(message, std::forward<Args>(args)...));
  }

  // Calls `parse`, and names this place in any refusal of it.
  template <class Parse>
  auto locate(Parse parse) const {
    try {
      return parse();
    } catch (const std::invalid_argument& problem) {
      refuse("{}", problem.what());
    }
  }
};

// Reads lines that end in LF, CRLF, CR or nothing. It drops byte-order marks, makes no-break spaces
// plain ones, and refuses what is not text.
class LineReader {
 public:
  LineReader(std::istream& input, std::string_view name, std::size_t longest_line);

  // False at the end of the input.
  bool next();

  // For lines that need not be held whole. `next_piece` reads up to the end of a line, but stops
  // behind a comma after some 64 KiB. `finish_line` adds the rest of the line to that piece.
  bool next_piece();
  bool ends_line() const { return ends_line_; }
  void finish_line();

  std::string_view line() const { return line_; }
  const Origin& origin() const { return origin_; }

 private:
  bool refill();
  bool read(std::size_t enough);
  void tidy();

  std::istream& input_;
  Origin origin_;
  std::size_t longest_line_;
  std::string buffer_, line_;
  std::string_view unread_;
  bool after_return_ = false, ends_line_ = true;
};

// The last ends a file on DOS.
constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a';
}
constexpr bool is_digit(char c) { return '0' <= c && c <= '9'; }

// Plain loops, since `find_first_of` calls memchr for each character of the text.
constexpr bool is_one_of(char c, std::string_view characters) {
  bool found = false;
  for (const char each : characters) found |= c == each;
  return found;
}
constexpr bool has_any(std::string_view text, std::string_view characters) {
  return std::ranges::any_of(text, [characters](char c) { return is_one_of(c, characters); });
}
constexpr bool has_only(std::string_view text, std::string_view characters) {
  return std::ranges::all_of(text, [characters](char c) { return is_one_of(c, characters); });
}

std::string_view trimmed(std::string_view text);

// The first character of some text, with all of its UTF-8 bytes.
std::string_view first_character(std::string_view text);

}  // namespace nqueens::support
