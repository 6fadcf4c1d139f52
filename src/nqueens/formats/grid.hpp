// The rows of a drawn board, as `--board` and `check` both read them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nqueens {

// What spreadsheets and tables put between cells.
constexpr std::string_view kSeparators = ",;|\t";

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
