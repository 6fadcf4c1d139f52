// Reads a board that is drawn as a grid of squares, and hands any other file to the CSPLib reader.
#include "nqueens/formats/board_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <sstream>
#include <tuple>
#include <vector>

#include "support/lines.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

using support::has_any, support::has_only, support::is_blank, support::is_digit, support::trimmed;
using Lines = std::span<const std::string>;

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

std::vector<std::string> read_lines(std::istream& input, std::string_view name) {
  std::string text;
  for (std::array<char, 4096> piece; input && text.size() <= kMaxBoardFileBytes;)
    text.append(piece.data(), input.read(piece.data(), piece.size()).gcount());
  if (input.bad()) support::refuse("cannot read {}", name);
  if (text.size() > kMaxBoardFileBytes)
    support::refuse<BadFile>("{} is larger than the limit of {} for a board file", name,
                             support::format_bytes(kMaxBoardFileBytes));

  std::istringstream stream(text);
  std::vector<std::string> lines;
  std::string ascii;
  for (support::LineReader reader(stream, name, kMaxBoardFileBytes); reader.next();)
    lines.emplace_back(with_ascii_signs(reader.line(), ascii));
  return lines;
}

// What stands between the squares of a file, or zero if nothing does but spaces.
char find_separator(Lines lines) {
  for (const std::string& line : lines) {
    const std::string_view content = without_comment(line);
    const GridRow plain = read_grid_row(content);
    if (plain.stray.empty() && !has_only(plain.marks, "-") &&
        !read_grid_row(content, '\t').stray.empty())
      return '\0';
  }
  char best = '\0';
  std::ptrdiff_t most = 0;
  for (const char separator : kSeparators) {
    std::ptrdiff_t found = 0;
    for (const std::string& line : lines) {
      const std::string_view content = without_comment(line, std::string{separator, '"'});
      // If a row with a stray cell were cut at its `;`, it would pass for a board of one square.
      const bool is_cut = separator == ';' && content.find("; ") == std::string_view::npos;
      if (is_cut || read_grid_row(content, separator).stray.empty())
        found += std::ranges::count(content, separator);
    }
    if (found > most) std::tie(best, most) = std::pair(separator, found);
  }
  return best;
}

struct Row {
  std::string marks;
  support::Origin origin;
};

using Rows = std::vector<Row>;

bool uses(const Rows& rows, std::string_view marks) {
  return std::ranges::any_of(rows, [marks](const Row& row) { return has_any(row.marks, marks); });
}

bool is_square(const Rows& rows) {
  return std::ranges::all_of(rows, [&](const Row& row) { return row.marks.size() == rows.size(); });
}

[[noreturn]] void refuse_stray(const support::Origin& origin, std::string_view stray) {
  origin.refuse("{} is no square; {}", support::quote(stray),
                is_digit(stray.front())
                    ? "leave out the numbers of rows and columns, and write X for blocked"
                    : "use . for free, Q for a queen, and X or # for blocked");
}

class Grid {
 public:
  Grid(Lines lines, std::string_view name) : separator_(find_separator(lines)) {
    // Beside dots, "# ----" and "# 1" are comments.
    const bool has_dots = std::ranges::any_of(lines, [](const std::string& line) {
      const GridRow row = read_grid_row(without_comment(line));
      return row.stray.empty() && has_any(row.marks, ".");
    });
    std::string also_in_rows = has_dots ? "" : "01_-";
    if (separator_) also_in_rows += {separator_, '"'};
    support::Origin origin{name};
    for (const std::string& line : lines) {
      ++origin.line;
      read_line(without_comment(line, also_in_rows), origin);
    }

    // A lone # is an empty comment, and a line of dashes a rule, if other rows show that.
    if (std::ranges::any_of(rows_, [](const Row& row) { return row.marks.size() > 1; }))
      std::erase_if(rows_,
                    [&](const Row& row) { return trimmed(lines[row.origin.line - 1]) == "#"; });
    if (uses(rows_, ".0")) {
      std::erase_if(rows_, [](const Row& row) { return has_only(row.marks, "-"); });
      drop_margins();
    }
    if (title_ && rows_.size() > 1 && rows_.size() == rows_.back().marks.size() + 1 &&
        has_only(lines[rows_.front().origin.line - 1], "-"))
      rows_.erase(rows_.begin());  // it underlines the title
    if (rows_.empty() && title_) refuse_stray(title_->first, title_->second);
    if (rows_.empty())
      support::refuse<BadFile>("{} holds no board; give a text grid or a CSPLib file", name);
    const auto& [marks, first] = rows_.front();
    if (marks.size() == 1 && std::ranges::count(lines[first.line - 1], ';') > 1)
      first.refuse(
          "these semicolons may set cells apart, but not every cell is a square; use . "
          "for free, Q for a queen, and X or # for blocked");
  }

  Puzzle puzzle(std::optional<int> size) const {
    Puzzle puzzle{static_cast<int>(rows_.front().marks.size())};
    const char* const cells = uses(rows_, " ") ? "; every empty cell counts as a square" : "";
    int row = 0;
    for (const auto& [marks, origin] : rows_) {
      const int width = static_cast<int>(marks.size());
      if (width != puzzle.size)
        origin.refuse("this row has {} squares, but the first has {}{}", width, puzzle.size, cells);
      if (width > Board::kMaxSize)
        origin.refuse("this row has {} squares; the limit is {}", width, Board::kMaxSize);
      if (size && width != *size)
        origin.refuse("this row has {} squares, but N is {}; correct N or leave it out", width,
                      *size);
      if (row == width)
        origin.refuse("one row too many for a board {} squares wide{}", width, cells);
      for (int column = 0; column < width; ++column) {
        if (marks[column] == 'Q' || marks[column] == '1') puzzle.queens.push_back({row, column});
        if (marks[column] == 'X') puzzle.blocked.push_back({row, column});
      }
      ++row;
    }
    if (row < puzzle.size)
      rows_.back().origin.refuse(
          "the board ends after {} of its {} rows; it must be square{}{}", row, puzzle.size, cells,
          title_ ? fmt::format("; line {} was taken for a title, since {} is no square",
                               title_->first.line, support::quote(title_->second))
                 : "");

    // Programs also write masks of blocked or allowed squares in 0 and 1.
    if (uses(rows_, "1") && (uses(rows_, "Q") || puzzle.conflict()))
      rows_.front().origin.refuse(
          "1 is a queen, but here it may mark blocked or allowed squares; write Q for a queen and "
          "X for blocked");
    return puzzle;
  }

 private:
  void read_line(std::string_view content, const support::Origin& origin) {
    const bool has_cells = separator_ && has_any(content, {&separator_, 1});
    if (!has_cells && trimmed(content).empty()) return;
    if (has_only(content, "-_=+:`| \t")) {
      const bool divides_cells = separator_ && (!has_cells || content.find("--") != content.npos);
      if (divides_cells || has_any(content, "=+:`")) return;
    }
    GridRow row = read_grid_row(content, separator_);
    if (row.stray.empty()) {
      rows_.push_back({std::move(row.marks), origin});
      return;
    }
    if (uses(rows_, ".QX01")) refuse_stray(origin, row.stray);
    rows_.clear();
    if (!title_) title_ = {origin, row.stray};
  }

  // Where free squares have a mark, empty cells may be only a margin around the board.
  void drop_margins() {
    Rows inner = rows_;
    std::erase_if(inner, [](const Row& row) { return has_only(row.marks, " "); });
    const std::size_t left = inner.front().marks.find_first_not_of(' ');
    for (Row& row : inner) {
      const bool is_aligned =
          row.marks.find_first_not_of(' ') == left && !has_any(trimmed(row.marks), " ");
      if (!is_aligned && separator_ != '\t') return;
      std::erase(row.marks, ' ');
    }
    if (!is_square(inner)) return;
    if (is_square(rows_) && rows_.size() != inner.size())
      rows_.front().origin.refuse(
          "the board has size {}, or {} if its empty cells are squares; fill or remove them",
          inner.size(), rows_.size());
    rows_ = std::move(inner);
  }

  char separator_;
  Rows rows_;
  std::optional<std::pair<support::Origin, std::string_view>> title_;  // and why it is no row
};

// Then a first line such as "N = 8" is a title.
bool ends_in_a_row(Lines lines) {
  for (const std::string& line : lines)
    if (has_any(line, "[")) return false;
  const auto last = std::find_if(lines.rbegin(), lines.rend(),
                                 [](const std::string& line) { return !has_only(line, " \t"); });
  return last->size() > 2 && has_only(*last, ".QqXx01_-,;|\" \t");
}

}  // namespace

std::string_view with_ascii_signs(std::string_view line, std::string& changed) {
  char bits = 0;
  for (const char c : line) bits |= c;
  if (!(bits & 0x80)) return line;
  // Each range differs only in its last byte.
  static constexpr std::tuple<std::string_view, std::string_view, char> kRanges[] = {
      {"！", "＿", '!'},         {"｀", "～", '`'},
      {"\u3000", "\u3000", ' '}, {"、", "、", ','},
      {"\u060c", "\u060c", ','}, {"\u0660", "\u0669", '0'},
      {"\u06f0", "\u06f9", '0'}, {"०", "९", '0'}};
  changed.clear();
  for (std::string_view next; !line.empty(); line.remove_prefix(next.size())) {
    next = support::first_character(line);
    char sign = '\0';
    for (const auto& [first, last, ascii] : kRanges)
      if (next.size() == first.size() && first <= next && next <= last)
        sign = static_cast<char>(ascii + next.back() - first.back());
    changed += sign ? std::string_view(&sign, 1) : next;
  }
  return changed;
}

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

Board read_board(const std::string& path) {
  std::ifstream file = support::open_to_read(path);
  return read_board_file(file, support::quote(path)).board();
}

Puzzle read_board_file(std::istream& input, std::string_view name, std::optional<int> size,
                       std::optional<int> diagonals) {
  const std::vector<std::string> lines = read_lines(input, name);
  if (is_csplib(lines) && !ends_in_a_row(lines)) return read_csplib(lines, name, size, diagonals);
  if (diagonals)
    support::refuse("a number of diagonals needs a CSPLib file with diags, and {} is none", name);
  return Grid(lines, name).puzzle(size);
}

}  // namespace nqueens
