#include "nqueens/formats/board_file.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <tuple>
#include <vector>

#include "nqueens/formats/csplib.hpp"
#include "nqueens/formats/grid.hpp"
#include "support/lines.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

using support::has_any;
using support::has_only;
using Lines = std::span<const std::string>;

std::vector<std::string> read_lines(std::istream& input, std::string_view name) {
  std::string text;
  for (std::array<char, 4096> piece; input && text.size() <= kMaxBoardFileBytes;)
    text.append(piece.data(), input.read(piece.data(), piece.size()).gcount());
  if (input.bad()) support::refuse("cannot read {}", name);
  if (text.size() > kMaxBoardFileBytes)
    support::refuse("{} is larger than the limit of {} for a board file", name,
                    support::format_bytes(kMaxBoardFileBytes));

  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (support::LineReader reader(stream, name, kMaxBoardFileBytes); reader.next();)
    lines.emplace_back(reader.line());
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
                support::is_digit(stray.front())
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
      std::erase_if(rows_, [&](const Row& row) {
        return support::trimmed(lines[row.origin.line - 1]) == "#";
      });
    if (uses(rows_, ".0")) {
      std::erase_if(rows_, [](const Row& row) { return has_only(row.marks, "-"); });
      drop_margins();
    }
    if (title_ && rows_.size() > 1 && rows_.size() == rows_.back().marks.size() + 1 &&
        has_only(lines[rows_.front().origin.line - 1], "-"))
      rows_.erase(rows_.begin());  // it underlines the title
    if (rows_.empty() && title_) refuse_stray(title_->first, title_->second);
    if (rows_.empty())
      support::refuse("{} holds no board; give a text grid or a CSPLib file", name);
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
    if (!has_cells && support::trimmed(content).empty()) return;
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
          row.marks.find_first_not_of(' ') == left && !has_any(support::trimmed(row.marks), " ");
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

Puzzle read_board_file(std::istream& input, std::string_view name, std::optional<int> size,
                       std::optional<int> diagonals) {
  const std::vector<std::string> lines = read_lines(input, name);
  if (is_csplib(lines) && !ends_in_a_row(lines)) return read_csplib(lines, name, size, diagonals);
  if (diagonals)
    support::refuse("--diagonals needs a CSPLib file with diags, and {} is none", name);
  return Grid(lines, name).puzzle(size);
}

}  // namespace nqueens
