// Quantities as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nqueens::support {

std::string format_duration(double seconds);    // "12 ms", "3.4 s", "5 min 12 s", "3.1 days"
std::string format_bytes(std::uint64_t bytes);  // "1.5 GiB"
std::string format_magnitude(double amount);    // "950", "12.3k", "4.56M"

// "25.0%", "0.0031%". It is rounded down, so that only the whole is 100%.
std::string format_percent(double part, double whole);

// "1 thread", "2 threads"
std::string format_quantity(std::uint64_t number, std::string_view noun);

}  // namespace nqueens::support
