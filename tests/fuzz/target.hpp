// What the fuzz targets share. Each defines fuzz(), which main.cpp calls.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

void fuzz(const std::string& input);

inline void require(bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: this does not hold\n", where.file_name(), where.line());
  std::abort();
}

// What `read` gives, or nothing if it refuses in one line. Any other exception is a find.
template <class Read>
auto accepted(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const std::invalid_argument& refusal) {
    require(std::string_view(refusal.what()).find_first_of("\r\n") == std::string_view::npos);
    return std::nullopt;
  }
}

// The same lines with a byte order mark and CRLF.
inline std::string as_saved_on_windows(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string saved(text.starts_with(kByteOrderMark) ? "" : kByteOrderMark);
  for (const char c : text) {
    if (c == '\n' && !saved.ends_with('\r')) saved += '\r';
    saved += c;
  }
  return saved;
}
