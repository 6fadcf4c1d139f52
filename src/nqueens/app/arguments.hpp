// Sizes, squares and shards as users type them. Each reader refuses all else.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "nqueens/core/board.hpp"
#include "nqueens/run/share.hpp"

namespace nqueens {

// From "N" or "A..B": the first size, and the last if it is a range.
std::pair<int, std::optional<int>> parse_sizes(std::string_view text);

// From "ROW,COLUMN". Messages name the `option`.
Square parse_square(std::string_view text, std::string_view option);

// From "I/K".
Shard parse_shard(std::string_view text);

// "A..B" with both ends, or just "A".
UnitRange parse_units(std::string_view text);

}  // namespace nqueens
