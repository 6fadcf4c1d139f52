#include "nqueens/formats/grid.hpp"

#include <algorithm>

namespace nqueens {

using support::is_blank;
using support::trimmed;

namespace {

// Zero for a character that is no square.
constexpr char square_of(char c) {
  switch (c) {
    case '.': return '.';
    case 'Q':
    case 'q': return 'Q';
    case 'X':
    case 'x':
    case '#': return 'X';
    default: return 0;
  }
}

}  // namespace

std::string_view without_comment(std::string_view line) {
  const auto starts_comment = [](char c) { return c == ';' || c == '$' || c == '%'; };
  const std::size_t mark = std::ranges::find_if(line, starts_comment) - line.begin();
  const std::string_view content = line.substr(0, std::min(mark, line.find("//")));

  // The comment is the last run of `#` that starts a word before the first stray character.
  const auto is_stray = [](char c) { return !square_of(c) && !is_blank(c); };
  const std::size_t stray = std::ranges::find_if(content, is_stray) - content.begin();
  if (stray == content.size()) return trimmed(content);
  for (std::size_t at = stray; at-- > 0;)
    if (content[at] == '#' && (at == 0 || is_blank(content[at - 1])))
      return trimmed(content.substr(0, at));
  return trimmed(content);
}

std::string read_grid_row(std::string_view line, const support::Origin& origin) {
  std::string squares;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (const char square = square_of(line[at]))
      squares += square;
    else if (!is_blank(line[at]))
      origin.refuse("{} is no square; use . for free, Q for a queen, and X or # for blocked",
                    support::quote(support::first_character(line.substr(at))));
  }
  return squares;
}

}  // namespace nqueens
