#include "nqueens/formats/grid.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "support/lines.hpp"
#include "support/text.hpp"

namespace nqueens {

using support::is_blank;
using support::is_digit;
using support::trimmed;

namespace {

// Zero for a character that is no square. A table, since boards come by the million.
constexpr auto kMarks = [] {
  std::array<char, 256> marks{};
  for (const char same : {'.', '0', '1'}) marks[same] = same;
  marks['Q'] = marks['q'] = 'Q';
  marks['X'] = marks['x'] = marks['#'] = 'X';
  marks['-'] = marks['_'] = '-';
  return marks;
}();

constexpr char mark_of(char c) { return kMarks[static_cast<unsigned char>(c)]; }
constexpr bool is_padding(char c) { return is_blank(c) || c == '"'; }

// Appends the squares of some text, up to the first that is none.
void read_squares(std::string_view text, GridRow& row) {
  for (std::size_t at = 0; at < text.size() && row.stray.empty(); ++at) {
    if (is_padding(text[at])) continue;
    const std::string_view rest = text.substr(at);
    if (is_digit(rest[0]) && rest.substr(1).starts_with('.') &&
        (at == 0 || is_padding(text[at - 1]))) {
      const std::string_view word(rest.begin(), std::ranges::find_if(rest, is_padding));
      if (const int bit = whole_number(word).value_or(2); bit < 2) {
        row.marks += bit ? '1' : '0';
        at += word.size() - 1;
        continue;
      }
    }
    if (const char mark = mark_of(rest[0])) {
      row.marks += mark;
    } else if (rest.starts_with("♛") || rest.starts_with("♕")) {
      row.marks += 'Q';
      at += support::first_character(rest).size() - 1;
    } else {
      row.stray = support::first_character(rest);
    }
  }
}

}  // namespace

std::string_view without_comment(std::string_view line, std::string_view also_in_rows) {
  const auto is_stray = [also_in_rows](char c) {
    const char mark = mark_of(c);
    return mark != '.' && mark != 'Q' && mark != 'X' && !is_blank(c) &&
           also_in_rows.find(c) == std::string_view::npos;
  };
  const std::size_t stray = std::ranges::find_if(line, is_stray) - line.begin();
  if (stray == line.size()) return line;
  const auto starts_comment = [&](char c) {
    return (c == ';' || c == '$' || c == '%') && is_stray(c);
  };
  const std::size_t mark = std::ranges::find_if(line, starts_comment) - line.begin();
  const std::string_view content = line.substr(0, std::min(mark, line.find("//")));
  if (stray == content.size()) return content;

  // The comment is the last run of `#` that starts a word before the first stray character.
  for (std::size_t at = stray; at-- > 0;)
    if (content[at] == '#' && (at == 0 || is_blank(content[at - 1]))) return content.substr(0, at);
  return content;
}

std::optional<int> whole_number(std::string_view word) {
  if (word.empty() || !is_digit(word.front())) return std::nullopt;
  const char* const end = word.data() + word.size();
  int whole = 0;
  if (const auto [stop, error] = std::from_chars(word.data(), end, whole);
      stop == end && error == std::errc{})
    return whole;
  double real = 0;
  const auto [stop, error] = std::from_chars(word.data(), end, real);
  if (stop != end || error != std::errc{} || real != std::floor(real) ||
      real > std::numeric_limits<int>::max())
    return std::nullopt;
  return static_cast<int>(real);
}

GridRow read_grid_row(std::string_view line, char separator) {
  GridRow row;
  if (!separator) {
    read_squares(line, row);
    return row;
  }
  // Bars also frame a row, and then need not stand between all of its squares.
  const bool has_bars = separator == '|';
  if (const std::string_view bare = trimmed(line);
      has_bars && bare.size() > 1 && bare.starts_with('|') && bare.ends_with('|'))
    line = bare.substr(1, bare.size() - 2);
  for (const std::string_view cell : support::split(line, separator)) {
    const std::size_t before = row.marks.size();
    read_squares(cell, row);
    if (!has_bars && row.marks.size() > before + 1) row.stray = trimmed(cell);
    if (!row.stray.empty()) break;
    if (row.marks.size() == before) row.marks += ' ';
  }
  return row;
}

}  // namespace nqueens
