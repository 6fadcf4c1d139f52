// What the fuzz targets share. Each defines fuzz(), and then names itself by FUZZ_TARGET.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

#ifdef NQUEENS_FUZZ

#define FUZZ_TARGET(name)                                                              \
  extern "C" int LLVMFuzzerTestOneInput(const unsigned char* data, std::size_t size) { \
    fuzz(std::string(data, data + size));                                              \
    return 0;                                                                          \
  }

#else

#include <gtest/gtest.h>

#include "harness/process.hpp"

// Without libFuzzer a target is a test: it runs its seeds, among which are all past finds.
#define FUZZ_TARGET(name) \
  TEST(FuzzSeeds, name) { run_seeds(harness::fixture("fuzz/seeds/" #name), fuzz); }

inline void run_seeds(const std::string& folder, void (*fuzz)(const std::string&)) {
  ASSERT_FALSE(std::filesystem::is_empty(folder));
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    std::fprintf(stderr, "%s\n", file.path().c_str());  // a find ends the program
    fuzz(harness::read_file(file.path()));
  }
}

#endif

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
