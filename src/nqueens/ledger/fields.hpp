// The values that a ledger's lines are made of. A reader gives nothing for any other text.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace nqueens::ledger {

// `how` is a base, or a floating-point format.
template <class Number, class How = int>
std::optional<Number> number(std::string_view text, How how = 10) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, how);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

inline std::optional<double> read_seconds(std::string_view text) {
  const auto seconds = number<double>(text, std::chars_format::fixed);
  return seconds && *seconds >= 0 && *seconds < 1e15 ? seconds : std::nullopt;
}

constexpr bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
         c == '.' || c == '_';
}

}  // namespace nqueens::ledger
