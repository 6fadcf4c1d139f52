// Puts placements together from numbers, pairs or rows of squares, and judges them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "nqueens/core/board.hpp"
#include "nqueens/formats/placements.hpp"
#include "nqueens/formats/tokens.hpp"
#include "support/lines.hpp"

namespace nqueens::placements {

using support::Origin;

constexpr std::uint64_t kQueensPerReport = 1 << 18;

// No smaller board has a solution but that of size 1, so nothing is lost by reading columns there.
constexpr std::size_t kSmallestMatrix = 3;

inline int reach(Square square) { return std::max(square.row, square.column); }

inline Fault clash_fault(std::size_t line, Square first, Square second) {
  const char* shared = first.row == second.row         ? "row"
                       : first.column == second.column ? "column"
                                                       : "diagonal";
  return {line,
          fmt::format("the queens on {},{} and {},{} share a {}", first.row, first.column,
                      second.row, second.column, shared),
          {first, second}};
}

class Judge {
 public:
  Judge(const Puzzle& demands, std::function<void(std::uint64_t)> on_progress)
      : demanded_size_(demands.size), on_progress_(std::move(on_progress)) {
    const auto mark = [this](auto& rows, Square square) {
      rows.at(square.row) |= std::uint64_t{1} << square.column;
      if (!outermost_ || reach(square) > reach(*outermost_)) outermost_ = square;
    };
    for (const Square square : demands.queens) mark(placed_, square);
    for (const Square square : demands.blocked) mark(blocked_, square);
  }

  // The columns of a placement, or a row of a 0/1 matrix.
  void add_numbers(std::span<const int> numbers, const Origin& origin) {
    const bool are_bits = numbers.size() >= kSmallestMatrix &&
                          std::ranges::all_of(numbers, [](int number) { return number <= 1; });
    if (!are_bits || numbers.size() != first_bits_.size()) end_board();
    if (!are_bits) {
      add_columns(numbers, origin);
      return;
    }
    if (rows_.empty()) first_bits_.assign(numbers.begin(), numbers.end());
    std::string marks;
    for (const int number : numbers) marks += number ? '1' : '0';
    add_row(marks, origin);
  }

  void add_pairs(std::span<const Square> queens, const Origin& origin) {
    end_board();
    if (queens.size() == 1)
      origin.refuse("a single pair in a list may be one square or the columns of two queens");
    const int size = static_cast<int>(queens.size());
    int least = size, most = 0;
    for (const auto [row, column] : queens) {
      least = std::min({least, row, column});
      most = std::max({most, row, column});
    }
    settle_base(least, most, size, origin);
    columns_.assign(size, kNoQueen);
    for (const auto [row, column] : queens) {
      const Square queen{row - base_.value_or(0), column - base_.value_or(0)};
      if (columns_[queen.row] == kNoQueen)
        columns_[queen.row] = queen.column;
      else if (!extra_ || queen.row < extra_->row)
        extra_ = queen;
    }
    rows_ = {origin};
    judge();
  }

  // A row of a board, in the marks of a GridRow.
  void add_squares(std::string_view marks, const Origin& origin) {
    if (!first_bits_.empty()) end_board();
    add_row(marks, origin);
  }

  bool is_inside_board() const { return !rows_.empty(); }

  // Refuses a board that still lacks rows.
  void end_board() {
    if (rows_.empty()) return;
    const bool has_one_queen_a_row = !extra_ && std::ranges::min(columns_) != kNoQueen;
    if (first_bits_.empty() || saw_matrix_ || (rows_.size() > 1 && has_one_queen_a_row))
      rows_.back().refuse("the board ends after {} of its {} rows; it must be square", rows_.size(),
                          width_);
    if (const std::size_t ones = std::ranges::count(first_bits_, 1);
        ones >= 4 && ones * ones == width_)
      rows_.front().refuse("this seems to be a whole 0/1 matrix; give each row a line or a list");

    // They were columns after all. The first of them clash, so the others need only be counted.
    const std::vector<int> numbers = std::exchange(first_bits_, {});
    extra_.reset();
    for (const Origin& origin : std::exchange(rows_, {})) add_columns(numbers, origin);
  }

  // All the columns of a file count from 0, or all from 1.
  void count_from(int base, const Origin& origin) {
    if (base_ == base) return;
    if (base_ && inspection_.largest == 2)
      refuse_form(origin, "two numbers alone are no placement");
    if (base_)
      origin.refuse(
          "these columns seem to count from {}, but those on line {} from {}; one of the "
          "two is off its board",
          base, base_line_, *base_);
    base_ = base;
    base_line_ = origin.line;
    if (base == 0) return;

    inspection_.notes.emplace_back("the file counts from 1; messages and options count from 0");
    std::optional<Fault>& fault = inspection_.first_fault;
    if (!fault_awaits_base_ || fault->queens.empty()) return;
    for (Square& queen : fault->queens) --queen.column;
    fault = clash_fault(fault->line, fault->queens.front(), fault->queens.back());
  }

  bool counts_from_one() const { return base_ == 1; }

  Inspection& inspection() { return inspection_; }

 private:
  static constexpr int kNoQueen = -1;

  void add_columns(std::span<const int> numbers, const Origin& origin) {
    int least = kMaxQueens, most = 0;
    for (const int number : numbers) {  // unlike std::minmax, it has no branch to mispredict
      least = std::min(least, number);
      most = std::max(most, number);
    }
    settle_base(least, most, static_cast<int>(numbers.size()), origin);
    if (most <= 1 && numbers.size() > 1 && !std::exchange(saw_columns_of_bits_, true))
      inspection_.notes.push_back(
          fmt::format("read line {} as columns, not as a row of a 0/1 matrix", origin.line));
    columns_.assign(numbers.begin(), numbers.end());
    if (counts_from_one())
      for (int& column : columns_) --column;
    rows_ = {origin};

    // Columns without 0 and N surely clash, but a later placement must tell on which squares.
    if (!base_ && !inspection_.first_fault) fault_awaits_base_ = true;
    judge();
  }

  void add_row(std::string_view marks, const Origin& origin) {
    if (rows_.empty()) {
      width_ = marks.size();
      looks_drawn_with_x_ = width_ > 1;
    }
    if (marks.size() != width_)
      origin.refuse("this row has {} squares, but the first of its board, on line {}, has {}",
                    marks.size(), line_of(0), width_);
    if (width_ > kMaxQueens) origin.refuse("the limit is {} queens", kMaxQueens);

    const int row = static_cast<int>(rows_.size());
    int& queen = columns_.emplace_back(kNoQueen);
    for (int column = 0; std::cmp_less(column, width_); ++column) {
      if (marks[column] != 'Q' && marks[column] != '1') continue;
      if (queen == kNoQueen)
        queen = column;
      else if (!extra_)
        extra_ = {row, column};
    }
    rows_.push_back(origin);
    looks_drawn_with_x_ =
        looks_drawn_with_x_ && queen == kNoQueen && std::ranges::count(marks, 'X') == 1;
    if (rows_.size() < width_) return;

    if (looks_drawn_with_x_ && !inspection_.first_fault)
      origin.refuse(
          "this board has no Q, and X is a blocked square (as is #); write Q for a queen");
    saw_matrix_ |= !first_bits_.empty();
    judge();
  }

  void settle_base(int least, int most, int size, const Origin& origin) {
    if (most > size || (most == size && least == 0)) {
      if (size == 2) refuse_form(origin, "two numbers alone are no placement");
      origin.refuse(
          "column {} is off a board of size {}, whose columns are 0 to {}, or else 1 to {}", most,
          size, size - 1, size);
    }
    if (least == 0) count_from(0, origin);
    if (most == size) count_from(1, origin);
  }

  // Judges the placement at hand, and clears it.
  void judge() {
    const int size = static_cast<int>(columns_.size());
    if (demanded_size_ == 0 && outermost_ && reach(*outermost_) >= size)
      rows_.front().refuse("the square {},{} is off this placement's board, of size {}",
                           outermost_->row, outermost_->column, size);
    std::optional<Fault>& fault = inspection_.first_fault;
    if (!fault && demanded_size_ != 0 && size != demanded_size_)
      fault = {line_of(0),
               fmt::format("the placement has size {}, but the board {}", size, demanded_size_)};
    if (!fault) fault = flaw();
    if (!fault && outermost_) fault = breach();
    columns_.clear();
    extra_.reset();
    rows_.clear();
    first_bits_.clear();

    ++inspection_.placements;
    inspection_.smallest = std::min(inspection_.smallest, size);
    inspection_.largest = std::max(inspection_.largest, size);
    unreported_queens_ += size;
    if (unreported_queens_ < kQueensPerReport || !on_progress_) return;
    on_progress_(inspection_.placements);
    unreported_queens_ = 0;
  }

  // The topmost reason why the queens are no solution on an open board.
  std::optional<Fault> flaw() {
    const int empty = std::ranges::find(columns_, kNoQueen) - columns_.begin();
    const bool is_crowded = extra_ && extra_->row < empty;
    std::replace(columns_.begin() + empty, columns_.end(), kNoQueen,
                 0);  // on the board, and unheeded
    if (const auto clash = first_clash(columns_);
        clash && clash->lower < (is_crowded ? extra_->row + 1 : empty))
      return clash_fault(line_of(clash->lower), {clash->upper, columns_[clash->upper]},
                         {clash->lower, columns_[clash->lower]});
    if (is_crowded)
      return clash_fault(line_of(extra_->row), {extra_->row, columns_[extra_->row]}, *extra_);
    if (empty == std::ssize(columns_)) return std::nullopt;
    return Fault{line_of(empty), fmt::format("row {} has no queen", empty)};
  }

  std::optional<Fault> breach() const {
    for (int row = 0; row <= reach(*outermost_); ++row) {
      const int column = columns_[row];
      const std::uint64_t queen = column < Board::kMaxSize ? std::uint64_t{1} << column : 0;
      std::string reason;
      if (const std::uint64_t missed = placed_[row] & ~queen)
        reason = fmt::format("a queen must stand on {0},{1}, but that row's is on {0},{2}", row,
                             std::countr_zero(missed), column);
      else if (blocked_[row] & queen)
        reason = fmt::format("the queen on {},{} stands on a blocked square", row, column);
      if (!reason.empty()) return Fault{line_of(row), reason, {{row, column}}};
    }
    return std::nullopt;
  }

  std::size_t line_of(int row) const { return rows_[rows_.size() == 1 ? 0 : row].line; }

  // The demands. Bit c of a row is column c.
  int demanded_size_;
  std::array<std::uint64_t, Board::kMaxSize> placed_{}, blocked_{};
  std::optional<Square> outermost_;

  // The placement at hand.
  std::vector<int> columns_;     // of each row's first queen, from 0
  std::optional<Square> extra_;  // the topmost queen that is the second in its row
  std::vector<Origin> rows_;     // of each row, or one for them all
  std::size_t width_ = 0;
  std::vector<int> first_bits_;  // its first row, if that came as numbers
  bool looks_drawn_with_x_ = false;

  std::optional<int> base_;
  std::size_t base_line_ = 0;
  bool fault_awaits_base_ = false, saw_matrix_ = false, saw_columns_of_bits_ = false;

  Inspection inspection_;
  std::uint64_t unreported_queens_ = 0;
  std::function<void(std::uint64_t)> on_progress_;
};

}  // namespace nqueens::placements
