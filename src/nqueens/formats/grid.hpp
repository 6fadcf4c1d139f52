// The text grid: `.` is free, `Q` a queen, and `X` or `#` blocked.
#pragma once

#include <string>
#include <string_view>

#include "support/lines.hpp"

namespace nqueens {

// A line without its comment and the space around. Comments start with `//`, `;`, `$`, `%` or `#`.
// Since `#` is also a square, it starts a comment only ahead of text that could be no row.
std::string_view without_comment(std::string_view line);

// The squares of a line that has no comment, as `.`, `Q` and `X`. Refuses any other character.
std::string read_grid_row(std::string_view line, const support::Origin& origin);

}  // namespace nqueens
