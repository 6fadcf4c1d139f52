#include "inarow/records/line_reader.hpp"

#include <istream>

#include "inarow/records/record.hpp"
#include "support/error.hpp"

namespace inarow {

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\x1a";  // the last ends a file on DOS
  const std::size_t first = text.find_first_not_of(kSpaces);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(kSpaces) + 1 - first);
}

bool LineReader::read_line() {
  constexpr int kEnd = std::istream::traits_type::eof();
  std::streambuf& bytes = *in_->rdbuf();
  int byte = bytes.sbumpc();
  if (byte == kEnd) return false;
  ++number_;
  line_.clear();
  for (; byte != kEnd && byte != '\n' && byte != '\r'; byte = bytes.sbumpc()) {
    if (byte == 0) support::refuse("this is UTF-16 or binary data; save the file as UTF-8 text");
    if (line_.size() == kMaxLineBytes)
      support::refuse("the line is too long; the limit is {} bytes", kMaxLineBytes);
    line_ += static_cast<char>(byte);
  }
  if (byte == '\r' && bytes.sgetc() == '\n') bytes.sbumpc();
  return true;
}

std::optional<std::string_view> LineReader::next() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (read_line()) {
    std::string_view line = line_;
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    if (line = trim(line); !line.empty()) return line;
  }
  return std::nullopt;
}

}  // namespace inarow
