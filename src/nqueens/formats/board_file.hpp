// Reads the files that state a board.
#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "nqueens/core/board.hpp"

namespace nqueens {

constexpr std::size_t kMaxBoardFileBytes = 1 << 20;

// Reads a text grid or a CSPLib parameter file, told apart by their content. Refuses a board of
// another size than `size`, if that is given. Messages call the file `name`. `diagonals` is how
// many of the file's diagonals apply, in place of its own number.
Puzzle read_board_file(std::istream& input, std::string_view name,
                       std::optional<int> size = std::nullopt,
                       std::optional<int> diagonals = std::nullopt);

// Whether the lines start as a parameter file of CSPLib does.
bool is_csplib(std::span<const std::string> lines);

Puzzle read_csplib(std::span<const std::string> lines, std::string_view name,
                   std::optional<int> size, std::optional<int> diagonals);

// The rest reads the rows of a grid, in a file of placements too.

// What spreadsheets and tables put between cells.
constexpr std::string_view kSeparators = ",;|\t";

// A line with the digits and punctuation of other scripts in ASCII. It is `line` or `changed`.
std::string_view with_ascii_signs(std::string_view line, std::string& changed);

// A line up to its comment, which starts with `//`, `;`, `$`, `%` or `#`. Since `#` is also a
// square, it starts one only ahead of text that could be no row of `.`, `Q`, `X` and `#`. The
// characters `also_in_rows` may stand in a row as well, and start no comment.
std::string_view without_comment(std::string_view line, std::string_view also_in_rows = {});

// From "3", "3." or "3.0e+00". Nothing if it is negative, a fraction or no number.
std::optional<int> whole_number(std::string_view word);

struct GridRow {
  std::string marks;       // one for each square: . Q X 0 1, - for - and _, a space for no text
  std::string_view stray;  // the first text that is no square. The marks end there
};

// With a separator, each cell is a square. Without one, each character is.
GridRow read_grid_row(std::string_view line, char separator = '\0');

}  // namespace nqueens
