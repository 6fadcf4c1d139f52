#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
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

std::string format_duration(double seconds) {
  constexpr double kHour = 3600, kDay = 24 * kHour, kYear = 365.25 * kDay;
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1000);
  if (seconds < 99.95) return fmt::format("{:.1f} s", seconds);
  if (seconds >= 2 * kYear) return fmt::format("{:.3g} years", seconds / kYear);
  if (seconds >= 2 * kDay) return fmt::format("{:.1f} days", seconds / kDay);
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array kUnits = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 999.5; ++unit) amount /= 1024;
  return fmt::format("{:.3g} {}", amount, kUnits[unit]);
}

std::string format_magnitude(double amount) {
  constexpr std::array kUnits = {"", "k", "M", "G", "T", "P", "E"};
  std::size_t unit = 0;
  for (; amount >= 999.5 && unit + 1 < kUnits.size(); ++unit) amount /= 1000;
  return fmt::format("{:.3g}{}", amount, kUnits[unit]);
}

std::string format_percent(double part, double whole) {
  if (part >= whole) return "100.0%";
  if (part > 0 && 1000 * part < whole) return fmt::format("{:.2g}%", 100 * part / whole);
  return fmt::format("{:.1f}%", std::floor(1000 * part / whole) / 10);
}

std::string format_quantity(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

}  // namespace nqueens::support
