// Strict readers for what users type. Numbers are decimal (010 is ten); a sign, junk or overflow
// throws std::invalid_argument with a message that starts with `what`.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace nqueens::support {

constexpr double kLongestDuration = 10 * 365 * 86400.0;

constexpr char to_lower(char c) {
  return 'A' <= c && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
}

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

}  // namespace nqueens::support
