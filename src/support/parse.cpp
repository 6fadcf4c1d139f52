#include "support/parse.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include "support/error.hpp"

namespace nqueens::support {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view text, int base) {
  std::uint64_t value = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value, base);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

struct Quantity {
  double amount = 0;  // zero if the text is no number
  std::string unit;   // in lower case
};

Quantity quantity(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  Quantity result{.unit = std::string(text.substr(digits))};
  const auto [end, error] = std::from_chars(text.data(), text.data() + digits, result.amount);
  if (error != std::errc{} || end != text.data() + digits) result.amount = 0;
  for (char& c : result.unit) c = to_lower(c);
  return result;
}

}  // namespace

std::uint64_t parse_number(std::string_view text, std::string_view what, std::uint64_t least,
                           std::uint64_t most) {
  const auto value = whole_number(text, 10);
  if (!value || *value < least || *value > most)
    refuse("{} must be a whole number from {} to {}, not {}", what, least, most, quote(text));
  return *value;
}

std::uint64_t parse_hex(std::string_view text, std::string_view what) {
  const bool prefixed = text.starts_with("0x") || text.starts_with("0X");
  const auto value = whole_number(text.substr(prefixed ? 2 : 0), 16);
  if (!value) refuse("{} must be a hexadecimal number of up to 64 bits, not {}", what, quote(text));
  return *value;
}

double parse_duration(std::string_view text, std::string_view what) {
  const auto [amount, unit] = quantity(text);
  const double scale = unit.empty() || unit == "s" ? 1
                       : unit == "m"               ? 60
                       : unit == "h"               ? 3600
                       : unit == "d"               ? 86400
                                                   : 0;
  if (amount * scale <= 0 || amount * scale > kLongestDuration)
    refuse("{} must be a time above zero and up to ten years, such as 90s, 30m or 8h, not {}", what,
           quote(text));
  return amount * scale;
}

double parse_percent(std::string_view text, std::string_view what) {
  const auto [amount, unit] = quantity(text);
  if (unit != "%" || amount <= 0 || amount > 100)
    refuse("{} must be a share above 0% and up to 100%, not {}", what, quote(text));
  return amount / 100;
}

std::uint64_t parse_bytes(std::string_view text, std::string_view what) {
  const auto [amount, unit] = quantity(text);
  double bytes = unit.empty() || unit == "b" ? amount : 0;
  double scale = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    scale *= 1024;
    if (unit == prefix || unit == prefix + "b" || unit == prefix + "ib") bytes = amount * scale;
  }
  if (bytes < 1 || bytes > 0x1p62)
    refuse("{} must be a size such as 512M or 8G, not {}", what, quote(text));
  return static_cast<std::uint64_t>(bytes);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

}  // namespace nqueens::support
