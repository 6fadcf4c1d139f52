#include "inarow/records/replace.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "inarow/records/json_record.hpp"
#include "support/lines.hpp"

namespace inarow {
namespace {

using support::refuse;

// The versions of a record as we write them, up to the cells. A * is a number or a name, and a #
// some cells.
constexpr std::array<std::string_view, 2> kHeads = {
    R"({"version":1,"width":*,"height":*,"k":*,"rule":"*","first":"*","second":"*",)"
    R"("seed":"*","game":"*","result":"*","cells":[)",
    R"({"version":2,"width":*,"height":*,"k":*,"rule":"*","gravity":*,"from":#"first":"*",)"
    R"("second":"*","seed":"*","game":"*","result":"*","cells":[)"};

enum class Shape { kWhole, kTornInCells, kTornInHead, kOther };

// Written without a branch, so that the compiler makes vector code of it.
bool looks_like_cells(std::string_view text) {
  unsigned char strays = 0;
  for (const char c : text)
    strays |= static_cast<unsigned char>((c < '0' || c > '9') && c != ',' && c != '[' && c != ']');
  return strays == 0;
}

// Many times faster than parsing the line.
Shape shape_of(std::string_view line, std::string_view head) {
  const auto in_value = [](char c) { return support::is_digit(c) || ('a' <= c && c <= 'z'); };
  for (const char expected : head) {
    if (line.empty()) return Shape::kTornInHead;
    if (expected == '*') {
      while (!line.empty() && in_value(line.front())) line.remove_prefix(1);
    } else if (expected == '#') {
      while (!line.empty() && looks_like_cells(line.substr(0, 1))) line.remove_prefix(1);
    } else if (line.front() == expected) {
      line.remove_prefix(1);
    } else {
      return Shape::kOther;
    }
  }
  const bool closed = line.ends_with("]}");
  if (closed) line.remove_suffix(2);
  if (!looks_like_cells(line)) return Shape::kOther;
  return closed ? Shape::kWhole : Shape::kTornInCells;
}

// A killed run leaves its last line torn. A few bytes alone, such as "{", prove nothing.
bool holds_only_records(support::LineReader& lines) try {
  bool any = false, torn = false;
  while (lines.next()) {
    const std::string_view line = support::trimmed(lines.line());
    if (line.empty()) continue;
    if (torn) return false;
    Shape shape = Shape::kOther;
    for (const std::string_view head : kHeads)
      if (shape == Shape::kOther) shape = shape_of(line, head);
    torn = shape == Shape::kTornInCells || (shape == Shape::kTornInHead && any);
    if (shape != Shape::kWhole && !torn) parse_json_record(line);  // a tool may have respelled it
    any = true;
  }
  return true;
} catch (const std::invalid_argument&) {
  return false;
}

}  // namespace

void check_replaceable(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (!fs::is_regular_file(status) && !fs::is_block_file(status)) return;

  const std::string name = support::quote(path);
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    const char* const cause = std::strerror(errno);
    if (fs::is_empty(path, ignored)) return;
    refuse("cannot read {} to see what it holds: {}; choose another file", name, cause);
  }
  support::LineReader lines(file, name, kMaxLineBytes);
  if (!holds_only_records(lines))
    refuse("{} holds something other than records (line {}); remove it, or choose another file",
           name, lines.origin().line);
}

}  // namespace inarow
