#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "nqueens/run/shard.hpp"
#include "support/parse.hpp"

// The first byte picks the reader.
extern "C" int LLVMFuzzerTestOneInput(  // NOLINT(readability-identifier-naming)
    const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::string_view text(reinterpret_cast<const char*>(data) + 1, size - 1);
  try {
    switch (data[0] % 5) {
      case 0: support::parse_number(text, "N", 0, 32); break;
      case 1: support::parse_hex(text, "rows"); break;
      case 2: support::parse_duration(text, "time"); break;
      case 3: support::parse_bytes(text, "size"); break;
      default: nqueens::parse_shard(text); break;
    }
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
