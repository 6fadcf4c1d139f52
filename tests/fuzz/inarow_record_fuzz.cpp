#include <cstdint>
#include <sstream>
#include <stdexcept>

#include "inarow/records/judge.hpp"
#include "inarow/records/record.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream input(std::string(data, data + size));
  try {
    inarow::read_records(input, "input", {}, [](const inarow::Record& record) {
      inarow::judge(record.rules, record.cells);
    });
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
