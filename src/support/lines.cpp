#include "support/lines.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "support/text.hpp"

namespace nqueens::support {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf", kNoBreakSpace = "\xc2\xa0";

}  // namespace

LineReader::LineReader(std::istream& input, std::string_view name, std::size_t longest_line)
    : input_(input), origin_{name}, longest_line_(longest_line), buffer_(1 << 13, '\0') {}

// It waits for one byte only, so that a line from a pipe or a keyboard is answered at once.
bool LineReader::refill() {
  std::streamsize size = input_.read(buffer_.data(), 1).gcount();
  if (size > 0) size += input_.readsome(&buffer_[1], std::ssize(buffer_) - 1);
  if (input_.bad()) refuse("cannot read {}: {}", origin_.name, std::strerror(errno));
  unread_ = {buffer_.data(), static_cast<std::size_t>(size)};
  return size > 0;
}

bool LineReader::next() {
  if (!next_piece()) return false;
  finish_line();
  return true;
}

bool LineReader::next_piece() {
  line_.clear();
  if (ends_line_) ++origin_.line;
  return read(1 << 16);
}

void LineReader::finish_line() {
  if (!ends_line_) read(std::string::npos);
}

bool LineReader::read(std::size_t enough) {
  bool ended = false;
  ends_line_ = true;
  while (!ended && ends_line_ && (!unread_.empty() || refill())) {
    if (std::exchange(after_return_, false) && unread_.front() == '\n') unread_.remove_prefix(1);
    const auto is_end = [](char c) { return c == '\n' || c == '\r' || c == '\0'; };
    std::size_t length = std::ranges::find_if(unread_, is_end) - unread_.begin();
    if (line_.size() >= enough) {
      const std::size_t comma = unread_.substr(0, length).find(',');
      ends_line_ = comma == std::string_view::npos;
      if (!ends_line_) length = comma + 1;
    }
    if (line_.size() + length > longest_line_)
      origin_.refuse("the line is longer than the limit of {}", format_bytes(longest_line_));
    line_ += unread_.substr(0, length);
    unread_.remove_prefix(length);
    ended = ends_line_ && !unread_.empty();
    if (!ended) continue;
    if (unread_.front() == '\0')
      origin_.refuse("this is UTF-16 or binary data; save the file as UTF-8 text");
    after_return_ = unread_.front() == '\r';
    unread_.remove_prefix(1);
  }
  tidy();
  return ended || !line_.empty();
}

void LineReader::tidy() {
  // Joined files have a mark on later lines too.
  if (line_.starts_with(kByteOrderMark)) line_.erase(0, kByteOrderMark.size());
  for (std::size_t at = 0; (at = line_.find(kNoBreakSpace, at)) != std::string::npos;)
    line_.replace(at, kNoBreakSpace.size(), kNoBreakSpace.size(), ' ');
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view first_character(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && (text[length] & 0xc0) == 0x80) ++length;
  return text.substr(0, length);
}

std::ifstream open_to_read(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (file) file.peek();  // a folder opens, and fails only when read
  if (const int cause = errno; file.fail())
    throw FileFailure(fmt::format("cannot read {}: {}", quote(path), std::strerror(cause)), cause);
  return file;
}

}  // namespace nqueens::support
