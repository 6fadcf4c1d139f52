// Writes and reads counts of 128 bits in decimal.
#include "nqueens/core/decimal.hpp"

#include <fmt/format.h>

namespace nqueens {

std::string to_string(Count count) { return fmt::format("{}", count); }

std::optional<Count> read_count(std::string_view text) {
  if (text.empty()) return std::nullopt;
  Count count = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9' || __builtin_mul_overflow(count, 10, &count) ||
        __builtin_add_overflow(count, digit - '0', &count))
      return std::nullopt;
  }
  return count;
}

}  // namespace nqueens
