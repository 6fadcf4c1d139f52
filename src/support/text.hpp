// Quantities as people type and read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nqueens::support {

constexpr double kLongestDuration = 10 * 365 * 86400.0;

constexpr char to_lower(char c) {
  return 'A' <= c && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
}

// Numbers are decimal (010 is ten). A sign, junk or overflow throws std::invalid_argument, with a
// message that starts with `what`.
std::uint64_t parse_number(std::string_view text, std::string_view what, std::uint64_t least,
                           std::uint64_t most);

// Hexadecimal, with or without 0x.
std::uint64_t parse_hex(std::string_view text, std::string_view what);

// Seconds, from "90", "0.5", "90s", "30m", "8h" or "2d". Always above zero.
double parse_duration(std::string_view text, std::string_view what);

// A share above 0 and up to 1, from "10%" or "0.5%".
double parse_percent(std::string_view text, std::string_view what);

// Bytes, from "1048576", "512M", "1.5G" or "8GiB". Units are powers of 1024.
std::uint64_t parse_bytes(std::string_view text, std::string_view what);

// The pieces between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string format_duration(double seconds);    // "12 ms", "3.4 s", "5 min 12 s", "3.1 days"
std::string format_bytes(std::uint64_t bytes);  // "1.5 GiB"
std::string format_magnitude(double amount);    // "950", "12.3k", "4.56M"

// "25.0%", "0.0031%". It is rounded down, so that only the whole is 100%.
std::string format_percent(double part, double whole);

// "1 thread", "2 threads"
std::string format_quantity(std::uint64_t number, std::string_view noun);

}  // namespace nqueens::support
