// Which build this is.
#pragma once

#include <string>
#include <string_view>

namespace nqueens::support {

std::string_view version();

// Twelve digits, and "-dirty" if tracked files were changed. "unknown" if the source cannot tell.
std::string_view commit();

std::string_view commit_date();  // "2026-12-28", or "unknown"

std::string_view compiler();  // "gcc-12.2.0"

inline std::string build_name() { return std::string(version()) + " " + std::string(commit()); }

}  // namespace nqueens::support
