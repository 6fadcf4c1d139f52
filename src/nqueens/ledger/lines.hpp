#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>

namespace nqueens::ledger {

// Reads lines in bounded memory, as editors and file transfers leave them: with any line end, a
// byte order mark, blank lines, and any spacing.
class LineScanner {
 public:
  explicit LineScanner(std::istream& in) : bytes_(in.rdbuf()) {}

  // Moves to the next line that is not blank. False at the end.
  bool next();

  // Its words, with single spaces between them. Cut short if it is longer than any true line.
  std::string_view text() const { return text_; }

  std::uint64_t number() const { return number_; }      // from 1
  std::uint64_t offset() const { return offset_; }      // of its first byte
  std::uint64_t position() const { return position_; }  // of the byte after it
  bool has_line_end() const { return has_line_end_; }

  // Gives up on a line of more bytes, since the input may be endless. That ends the reading.
  void set_patience(std::uint64_t bytes) { patience_ = bytes; }
  bool gave_up() const { return position_ - offset_ > patience_; }

 private:
  bool read_line();

  std::streambuf* bytes_;
  std::string text_;
  std::uint64_t number_ = 0, offset_ = 0, position_ = 0, patience_ = UINT64_MAX;
  bool has_line_end_ = true;
};

}  // namespace nqueens::ledger
