#include "support/format.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace nqueens::support {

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
