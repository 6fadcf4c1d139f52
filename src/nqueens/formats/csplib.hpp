// The Essence parameter files of CSPLib problems 079 (completion, excluded diagonals) and 080
// (blocked queens).
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "nqueens/core/board.hpp"

namespace nqueens {

// Whether the lines start as a parameter file does.
bool is_csplib(std::span<const std::string> lines);

Puzzle read_csplib(std::span<const std::string> lines, std::string_view name,
                   std::optional<int> size, std::optional<int> diagonals);

}  // namespace nqueens
