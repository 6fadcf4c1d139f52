#include "nqueens/formats/placements.hpp"

#include <algorithm>
#include <charconv>

#include "nqueens/formats/grid.hpp"
#include "nqueens/solutions/clash.hpp"

namespace nqueens {
namespace {

using support::is_digit;
using support::Origin;

Fault clash_fault(std::size_t line, Square first, Square second) {
  const char* shared = first.row == second.row         ? "row"
                       : first.column == second.column ? "column"
                                                       : "diagonal";
  return {line,
          fmt::format("the queens on {},{} and {},{} share a {}", first.row, first.column,
                      second.row, second.column, shared),
          {first, second}};
}

constexpr bool is_separator(char c) { return support::is_blank(c) || c == ','; }

void read_columns(std::string_view line, const Origin& origin, std::vector<int>& columns) {
  columns.clear();
  const char* const end = line.data() + line.size();
  for (const char* word = line.data(); (word = std::find_if_not(word, end, is_separator)) != end;) {
    const char* const word_end = std::find_if(word, end, is_separator);
    int column = 0;
    const auto [stop, error] = std::from_chars(word, word_end, column);
    if (!is_digit(*word) || error != std::errc{} || stop != word_end)
      origin.refuse("{} is no column; give whole numbers from 0, separated by spaces",
                    support::quote({word, word_end}));
    if (columns.size() == kMaxQueens) origin.refuse("the limit is {} queens", kMaxQueens);
    columns.push_back(column);
    word = word_end;
  }
  const int size = static_cast<int>(columns.size());
  if (const int highest = std::ranges::max(columns); highest >= size)
    origin.refuse("column {} is off a board of size {}, whose columns are 0 to {}", highest, size,
                  size - 1);
}

class Checker {
 public:
  void read(std::string_view line, const Origin& origin) {
    if (line.starts_with('{') || line.starts_with('['))
      origin.refuse("this is JSON; give the columns or the board format");
    const bool is_numbers = is_digit(line.front()) || line.front() == '-' || line.front() == '+';
    if (!is_numbers) return read_row(read_grid_row(line, origin), origin);
    require_no_open_board();
    read_columns(line, origin, columns_);
    ++inspection_.placements;
    note_clash([&](int /*row*/) { return origin.line; });
  }

  std::uint64_t placements() const { return inspection_.placements; }

  Inspection finish(std::string_view name) const {
    require_no_open_board();
    if (inspection_.placements == 0) support::refuse("{} holds no placement to check", name);
    return inspection_;
  }

 private:
  // A board ends when it is square, so blank lines mean nothing.
  void read_row(std::string_view squares, const Origin& origin) {
    if (row_lines_.empty()) {
      width_ = squares.size();
      columns_.clear();
    }
    if (squares.size() != width_)
      origin.refuse("this row has {} squares, but the first of its board, on line {}, has {}",
                    squares.size(), row_lines_.front(), width_);
    if (width_ > kMaxQueens) origin.refuse("the limit is {} queens", kMaxQueens);
    last_row_ = origin;
    row_lines_.push_back(origin.line);

    const int row = static_cast<int>(columns_.size());
    const std::size_t queen = squares.find('Q'), second = squares.find('Q', queen + 1);
    const auto square = [row](std::size_t column) { return Square{row, static_cast<int>(column)}; };
    if (queen != std::string_view::npos) columns_.push_back(static_cast<int>(queen));
    if (queen == std::string_view::npos)
      note_bad_row({origin.line, fmt::format("row {} has no queen", row)});
    else if (second != std::string_view::npos)
      note_bad_row(clash_fault(origin.line, square(queen), square(second)));

    if (row_lines_.size() < width_) return;
    note_clash([this](int lower) { return row_lines_[lower]; });
    ++inspection_.placements;
    row_lines_.clear();
  }

  // A clash among the queens ahead of the fault comes first.
  void note_bad_row(Fault fault) {
    if (inspection_.first_fault) return;
    const int rows = static_cast<int>(columns_.size());
    columns_.resize(width_);
    if (const auto clash = first_clash(columns_); clash && clash->lower < rows)
      note_clash([this](int lower) { return row_lines_[lower]; });
    else
      inspection_.first_fault = std::move(fault);
  }

  template <class LineOfRow>
  void note_clash(LineOfRow line_of_row) {
    if (inspection_.first_fault) return;
    if (const auto clash = first_clash(columns_))
      inspection_.first_fault =
          clash_fault(line_of_row(clash->lower), {clash->upper, columns_[clash->upper]},
                      {clash->lower, columns_[clash->lower]});
  }

  void require_no_open_board() const {
    if (!row_lines_.empty())
      last_row_.refuse("the board ends after {} of its {} rows; it must be square",
                       row_lines_.size(), width_);
  }

  Inspection inspection_;
  std::vector<int> columns_;

  // The board that is being read.
  std::size_t width_ = 0;
  std::vector<std::size_t> row_lines_;
  Origin last_row_;
};

}  // namespace

Inspection check_placements(std::istream& input, std::string_view name,
                            const std::function<void(std::uint64_t)>& on_progress) {
  constexpr std::size_t kBytesPerReport = 1 << 20;
  Checker checker;
  std::size_t unreported = 0;
  for (support::LineReader reader(input, name, kMaxPlacementLineBytes); reader.next();) {
    // After a number, # always starts a comment, and ; would more likely be meant as a separator.
    std::string_view line = support::trimmed(reader.line());
    if (!line.empty() && is_digit(line.front()))
      line = line.substr(0, std::min(line.find('#'), line.find("//")));
    else
      line = without_comment(line);
    if (!line.empty() && line != "#") checker.read(line, reader.origin());
    unreported += reader.line().size() + 1;
    if (unreported < kBytesPerReport || !on_progress) continue;
    on_progress(checker.placements());
    unreported = 0;
  }
  return checker.finish(name);
}

}  // namespace nqueens
