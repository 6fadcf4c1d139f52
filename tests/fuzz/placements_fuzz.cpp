#include <cstdint>
#include <sstream>
#include <stdexcept>

#include "nqueens/formats/placements.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream input(std::string(data, data + size));
  try {
    nqueens::check_placements(input, "input");
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
