#include "nqueens/backtrack/tightest_search.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "nqueens/bits.hpp"

namespace nqueens::tightest {

Position::Position(const Board& board)
    : free_rows_(first_bits(board.size())), free_columns_(free_rows_) {
  survey([&board](int row) { return board.allowed(row); });
}

void Position::descend(const Position& parent, int place) {
  const Line& filled = parent.line_;
  const int row = filled.is_column ? place : filled.index;
  const int column = filled.is_column ? filled.index : place;
  const std::uint64_t queen = bit(column);
  queens_ = parent.queens_;
  queens_[row] = column;
  free_rows_ = parent.free_rows_ ^ bit(row);
  free_columns_ = parent.free_columns_ ^ queen;
  survey([&](int other) {
    const int distance = std::abs(other - row);
    return parent.squares_[other] & ~(queen | queen << distance | queen >> distance);
  });
}

// Most positions have a line with one square or none, and finding that takes no counting.
template <class Remaining>
void Position::survey(Remaining remaining) {
  std::uint64_t once = 0, twice = 0, forced_rows = 0;
  bool has_empty_row = false;
  for (std::uint64_t rows = free_rows_; rows;) {
    const int row = pop_lowest(rows);
    const std::uint64_t squares = squares_[row] = remaining(row);
    twice |= once & squares;
    once |= squares;
    has_empty_row |= squares == 0;
    forced_rows |= std::uint64_t{(squares & (squares - 1)) == 0} << row;
  }

  if (is_solved() || has_empty_row || once != free_columns_) {
    line_ = {};
    return;
  }
  if (forced_rows) {
    const int row = std::countr_zero(forced_rows);
    line_ = {false, row, squares_[row]};
    return;
  }
  line_ = once == twice ? tightest_by_count() : Line{true, std::countr_zero(once ^ twice)};
  if (!line_.is_column) return;
  for (std::uint64_t rows = free_rows_; rows;) {
    const int row = pop_lowest(rows);
    line_.places |= (squares_[row] >> line_.index & 1) << row;
  }
}

// Leaves a column's places for the caller to gather.
Line Position::tightest_by_count() const {
  // All the columns are counted at once: digits[d] holds binary digit d of each one's count.
  std::array<std::uint64_t, 7> digits{};
  int best_row = 0, row_count = Board::kMaxSize + 1;
  for (std::uint64_t rows = free_rows_; rows;) {
    const int row = pop_lowest(rows);
    const int count = std::popcount(squares_[row]);
    best_row = count < row_count ? row : best_row;
    row_count = std::min(count, row_count);
    std::uint64_t carry = squares_[row];
    for (std::uint64_t& digit : digits) {
      digit ^= carry;
      carry &= ~digit;
    }
  }

  std::uint64_t best_columns = free_columns_;
  int column_count = 0;
  for (int place = digits.size() - 1; place >= 0; --place) {
    const std::uint64_t lower = best_columns & ~digits[place];
    best_columns = lower ? lower : best_columns;
    column_count = 2 * column_count + (lower == 0);
  }
  if (column_count < row_count) return {true, std::countr_zero(best_columns)};
  return {false, best_row, squares_[best_row]};
}

Position follow(Position position, const Path& path) {
  for (const int place : path) position.descend(Position(position), place);
  return position;
}

std::vector<Path> cut_tree(const Position& root, std::size_t wanted) {
  // Positions are large, so only the levels that get expanded hold them.
  std::vector<Position> positions = {root};
  std::vector<Path> paths = {{}};
  for (bool grew = true; grew && paths.size() < wanted;) {
    std::vector<Position> next_positions;
    std::vector<Path> next_paths;
    const auto keep = [&](const Position& position, Path path) {
      if (next_paths.size() < wanted) next_positions.push_back(position);
      next_paths.push_back(std::move(path));
    };
    grew = false;
    Position child;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (positions[i].is_solved()) keep(positions[i], paths[i]);
      for (std::uint64_t places = positions[i].line().places; places;) {
        const int place = pop_lowest(places);
        child.descend(positions[i], place);
        if (!child.is_solved() && !child.line().places) continue;
        Path path = paths[i];
        path.push_back(place);
        keep(child, std::move(path));
        grew = true;
      }
    }
    positions = std::move(next_positions);
    paths = std::move(next_paths);
  }
  return paths;
}

Search::Search(const Position& root, std::optional<std::uint64_t> seed)
    : stack_(std::popcount(root.free_rows()) + 1), random_(seed) {
  stack_[0] = {root, root.line().places};
}

int Search::pick(std::uint64_t places) {
  if (!random_) return std::countr_zero(places);
  // Knuth's linear congruential generator: unlike the library's distributions, it gives the same
  // order everywhere.
  *random_ = *random_ * 6364136223846793005 + 1442695040888963407;
  for (auto skip = (*random_ >> 32) * std::popcount(places) >> 32; skip > 0; --skip)
    pop_lowest(places);
  return std::countr_zero(places);
}

const Columns* Search::next(std::uint64_t node_limit) {
  while (depth_ >= 0 && nodes_ < node_limit) {
    Frame& frame = stack_[depth_];
    if (!frame.untried) {
      --depth_;
      if (frame.position.is_solved()) return &frame.position.queens();
      continue;
    }
    const int place = pick(frame.untried);
    frame.untried ^= bit(place);
    Frame& child = stack_[++depth_];
    child.position.descend(frame.position, place);
    child.untried = child.position.line().places;
    ++nodes_;
  }
  return nullptr;
}

}  // namespace nqueens::tightest
