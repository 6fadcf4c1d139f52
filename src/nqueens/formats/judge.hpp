// Puts placements together from columns, pairs or rows of squares, and finds the first fault.
#pragma once

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "nqueens/formats/placements.hpp"
#include "nqueens/solutions.hpp"
#include "support/lines.hpp"

namespace nqueens::placements {

using support::Origin;

[[noreturn]] inline void refuse_form(const Origin& origin, std::string_view problem) {
  origin.refuse(
      "{}; the forms are columns such as 1 3 0 2, a list of columns or of (row, column) pairs, a "
      "grid of Q and ., a 0/1 matrix, JSON and MiniZinc output",
      problem);
}

[[noreturn]] inline void refuse_size(const Origin& origin) {
  origin.refuse("the limit is {} queens", kMaxQueens);
}

class Judge {
 public:
  Judge(const Puzzle& demands, std::function<void(std::uint64_t)> on_progress)
      : demanded_size_(demands.size),
        placed_(demands.queens.begin(), demands.queens.end()),
        blocked_(demands.blocked.begin(), demands.blocked.end()),
        on_progress_(std::move(on_progress)) {
    for (const auto* squares : {&placed_, &blocked_})
      for (const Square square : *squares)
        if (const int reach = std::max(square.row, square.column) + 1; reach > reach_)
          std::tie(reach_, outermost_) = std::pair(reach, square);
  }

  Inspection& result() { return result_; }
  bool is_inside_board() const { return !rows_.empty(); }
  bool counts_from_one() const { return base_ == 1; }

  // The columns of a placement, or a row of a 0/1 matrix.
  void add_numbers(std::span<const int> numbers, const Origin& origin) {
    const bool are_bits =
        numbers.size() > 2 && std::ranges::all_of(numbers, [](int number) { return number <= 1; });
    if (!are_bits || numbers.size() != first_bits_.size()) end_board();
    if (are_bits && rows_.empty()) first_bits_.assign(numbers.begin(), numbers.end());
    are_bits ? add_row(numbers, origin) : add_columns(numbers, origin);
  }

  // A row of a board, in the marks of a GridRow.
  void add_squares(std::string_view marks, const Origin& origin) {
    if (!first_bits_.empty()) end_board();
    add_row(marks, origin);
  }

  // Each queen's row, and then its column.
  void add_pairs(std::span<const int> numbers, const Origin& origin) {
    end_board();
    if (numbers.size() == 2)
      origin.refuse("a single pair in a list may be one square or the columns of two queens");
    const int size = static_cast<int>(numbers.size() / 2), base = find_base(numbers, size, origin);
    columns_.assign(size, kNoQueen);
    for (std::size_t i = 0; i < numbers.size(); i += 2)
      put({numbers[i] - base, numbers[i + 1] - base});
    rows_.push_back(origin);
    judge();
  }

  // Refuses a board that still lacks rows, unless its 0s and 1s are more likely columns.
  void end_board() {
    if (rows_.empty()) return;
    const bool has_one_queen_a_row = !extra_ && std::ranges::min(columns_) != kNoQueen;
    if (first_bits_.empty() || saw_matrix_ || (rows_.size() > 1 && has_one_queen_a_row))
      rows_.back().refuse("the board ends after {} of its {} rows; it must be square", rows_.size(),
                          width_);
    if (const std::size_t ones = std::ranges::count(first_bits_, 1);
        ones >= 4 && ones * ones == width_)
      rows_.front().refuse("this seems to be a whole 0/1 matrix; give each row a line or a list");
    // The first of them clashes, so the others need only be counted.
    const std::vector<int> numbers = std::exchange(first_bits_, {});
    extra_.reset();
    for (const Origin& origin : std::exchange(rows_, {})) add_columns(numbers, origin);
  }

  // All the columns of a file count from 0, or all from 1.
  void count_from(int base, const Origin& origin) {
    if (base_ == base) return;
    if (base_ && result_.largest == 2) refuse_form(origin, "two numbers alone are no placement");
    if (base_)
      origin.refuse(
          "these columns seem to count from {}, but those on line {} from {}; one of the two is "
          "off its board",
          base, base_line_, *base_);
    base_ = base;
    base_line_ = origin.line;
    if (base == 0) return;
    result_.notes.emplace_back("the file counts from 1; messages and options count from 0");
    std::optional<Fault>& fault = result_.first_fault;
    if (!fault_awaits_base_ || fault->queens.empty()) return;
    for (Square& queen : fault->queens) --queen.column;
    fault = clash(fault->line, fault->queens.front(), fault->queens.back());
  }

 private:
  static constexpr int kNoQueen = -1, kQueensPerReport = 1 << 18;

  static Fault clash(std::size_t line, Square a, Square b) {
    const char* shared = a.row == b.row ? "row" : a.column == b.column ? "column" : "diagonal";
    return {line,
            fmt::format("the queens on {},{} and {},{} share a {}", a.row, a.column, b.row,
                        b.column, shared),
            {a, b}};
  }

  int find_base(std::span<const int> numbers, int size, const Origin& origin) {
    int least = size, most = 0;  // std::minmax would branch, and mispredict
    for (const int number : numbers) {
      least = std::min(least, number);
      most = std::max(most, number);
    }
    if (most > size || (most == size && least == 0)) {
      if (size == 2) refuse_form(origin, "two numbers alone are no placement");
      origin.refuse(
          "column {} is off a board of size {}, whose columns are 0 to {}, or else 1 to {}", most,
          size, size - 1, size);
    }
    if (least == 0 || most == size) count_from(least == 0 ? 0 : 1, origin);
    return base_.value_or(0);
  }

  void add_columns(std::span<const int> numbers, const Origin& origin) {
    const int base = find_base(numbers, static_cast<int>(numbers.size()), origin);
    if (!result_.first_fault && numbers.size() > 1 &&
        std::ranges::all_of(numbers, [](int number) { return number <= 1; }))
      result_.notes.push_back(
          fmt::format("read line {} as columns, not as a row of a 0/1 matrix", origin.line));
    columns_.assign(numbers.begin(), numbers.end());
    for (int& column : columns_) column -= base;
    rows_.push_back(origin);
    // Columns without 0 and N surely clash, but a later placement must tell on which squares.
    fault_awaits_base_ |= !base_ && !result_.first_fault;
    judge();
  }

  void add_row(const auto& squares, const Origin& origin) {
    if (rows_.empty()) is_drawn_with_x_ = (width_ = squares.size()) > 1;
    if (squares.size() != width_)
      origin.refuse("this row has {} squares, but the first of its board, on line {}, has {}",
                    squares.size(), line_of(0), width_);
    if (width_ > kMaxQueens) refuse_size(origin);
    columns_.push_back(kNoQueen);
    for (int column = 0; const auto mark : squares) {
      if (mark == 'Q' || mark == '1' || mark == 1) put({static_cast<int>(rows_.size()), column});
      ++column;
    }
    rows_.push_back(origin);
    is_drawn_with_x_ &= columns_.back() == kNoQueen && std::ranges::count(squares, 'X') == 1;
    if (rows_.size() < width_) return;
    if (is_drawn_with_x_ && !result_.first_fault)
      origin.refuse(
          "this board has no Q, and X is a blocked square (as is #); write Q for a queen");
    saw_matrix_ |= !first_bits_.empty();
    judge();
  }

  void put(Square queen) {
    if (columns_[queen.row] == kNoQueen)
      columns_[queen.row] = queen.column;
    else if (!extra_ || queen.row < extra_->row)
      extra_ = queen;
  }

  // Judges the placement at hand, and clears it.
  void judge() {
    const int size = static_cast<int>(columns_.size());
    if (demanded_size_ == 0 && size < reach_)
      rows_.front().refuse("the square {},{} is off this placement's board, of size {}",
                           outermost_.row, outermost_.column, size);
    if (!result_.first_fault) result_.first_fault = find_fault(size);
    columns_.clear();
    rows_.clear();
    first_bits_.clear();
    extra_.reset();
    ++result_.placements;
    result_.smallest = std::min(result_.smallest, size);
    result_.largest = std::max(result_.largest, size);
    unreported_queens_ += size;
    if (unreported_queens_ < kQueensPerReport) return;
    if (on_progress_) on_progress_(result_.placements);
    unreported_queens_ = 0;
  }

  std::optional<Fault> find_fault(int size) {
    const auto queen = [this](int row) { return Square{row, columns_[row]}; };
    const auto fault = [&](int row, const std::string& reason) {
      return Fault{line_of(row), reason, {queen(row)}};
    };
    if (demanded_size_ != 0 && size != demanded_size_)
      return Fault{line_of(0), fmt::format("the placement has size {}, but the board {}", size,
                                           demanded_size_)};
    if (extra_ || !is_solution(columns_)) {
      const int empty = std::ranges::find(columns_, kNoQueen) - columns_.begin();
      const int flawed = extra_ ? std::min(extra_->row, empty) : empty;
      std::fill(columns_.begin() + empty, columns_.end(), 0);  // on the board, and unheeded
      if (const auto rows = first_clash(columns_);
          rows && rows->lower < std::min(flawed + 1, empty))
        return clash(line_of(rows->lower), queen(rows->upper), queen(rows->lower));
      if (extra_ && flawed < empty) return clash(line_of(flawed), queen(flawed), *extra_);
      return Fault{line_of(empty), fmt::format("row {} has no queen", empty)};
    }
    for (const auto [row, column] : placed_)
      if (columns_[row] != column)
        return fault(row, fmt::format("a queen must stand on {0},{1}, but that row's is on {0},{2}",
                                      row, column, columns_[row]));
    for (int row = 0; row < reach_; ++row)
      if (blocked_.contains(queen(row)))
        return fault(
            row, fmt::format("the queen on {},{} stands on a blocked square", row, columns_[row]));
    return std::nullopt;
  }

  std::size_t line_of(int row) const { return rows_[rows_.size() == 1 ? 0 : row].line; }

  int demanded_size_, reach_ = 0;  // the latter is the least size that has the demands' squares
  std::set<Square> placed_, blocked_;
  Square outermost_;

  // The placement at hand.
  std::vector<int> columns_;     // of each row's first queen, from 0
  std::optional<Square> extra_;  // the topmost queen that is the second in its row
  std::vector<Origin> rows_;     // of each row, or one for them all
  std::vector<int> first_bits_;  // its first row, if that came as numbers
  std::size_t width_ = 0;

  std::optional<int> base_;
  std::size_t base_line_ = 0;
  bool is_drawn_with_x_ = false, fault_awaits_base_ = false, saw_matrix_ = false;
  Inspection result_;
  int unreported_queens_ = 0;
  std::function<void(std::uint64_t)> on_progress_;
};

}  // namespace nqueens::placements
