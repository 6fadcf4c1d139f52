#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "inarow/settings.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  inarow::parse_cell(text);
  try {
    inarow::parse_size(text);
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
