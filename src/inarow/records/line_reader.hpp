// Lines as people save and type them: any line end, byte order marks, blank lines, stray spaces.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace inarow {

std::string_view trim(std::string_view text);

class LineReader {
 public:
  explicit LineReader(std::istream& in) : in_(&in) {}

  // The next line that is not blank, trimmed; valid until the next call. Refuses UTF-16, and a
  // line longer than kMaxLineBytes without reading the rest of it.
  std::optional<std::string_view> next();

  // Of the line last read, from 1.
  std::uint64_t number() const { return number_; }

 private:
  bool read_line();

  std::istream* in_;
  std::string line_;
  std::uint64_t number_ = 0;
};

}  // namespace inarow
