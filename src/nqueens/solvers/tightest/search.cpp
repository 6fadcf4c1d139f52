// The tree of the `tightest` solver: forced queens, the choice of a line, and a walk that can
// pause.
#include "nqueens/solvers/tightest/tightest.hpp"

#include <algorithm>
#include <bit>

#include "nqueens/core/bits.hpp"

namespace nqueens::tightest {
namespace {

constexpr int highest(std::uint64_t set) { return 63 - std::countl_zero(set); }

// Of some lines, the one nearest the middle of the free ones, where a queen attacks the most.
int most_central(std::uint64_t lines, std::uint64_t free_lines) {
  const int middle = (std::countr_zero(free_lines) + highest(free_lines) + 1) / 2;
  const std::uint64_t before = lines & first_bits(middle), after = lines ^ before;
  if (!before) return std::countr_zero(after);
  if (!after) return highest(before);
  const bool before_is_nearer = middle - highest(before) <= std::countr_zero(after) - middle;
  return before_is_nearer ? highest(before) : std::countr_zero(after);
}

// Without a popcount instruction, std::popcount is a call into the runtime library.
constexpr int count_bits(std::uint64_t set) {
  set -= set >> 1 & 0x5555555555555555;
  set = (set & 0x3333333333333333) + (set >> 2 & 0x3333333333333333);
  return static_cast<int>(((set + (set >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

}  // namespace

// The lines that some new queens take.
struct Position::Taken {
  __extension__ using Diagonals = unsigned __int128;

  std::uint64_t columns = 0;
  Diagonals rising = 0;   // bit row + column
  Diagonals falling = 0;  // bit 63 - row + column

  std::uint64_t attacks(int row) const {
    return columns | static_cast<std::uint64_t>(rising >> (row & 63)) |
           static_cast<std::uint64_t>(falling >> (~row & 63));
  }
};

Position::Position(const Board& board)
    : free_rows_(first_bits(board.size())), free_columns_(free_rows_) {
  for (int row = 0; row < board.size(); ++row) squares_[row] = board.allowed(row);
  settle(squares_.data(), {});
}

void Position::descend(const Position& parent, int place) {
  queens_ = parent.queens_;
  free_rows_ = parent.free_rows_;
  free_columns_ = parent.free_columns_;
  const Line& line = parent.line_;
  Taken taken;
  put(line.is_column ? place : line.index, bit(line.is_column ? line.index : place), taken);
  settle(parent.squares_.data(), taken);
}

void Position::put(int row, std::uint64_t queen, Taken& taken) {
  queens_[row] = std::countr_zero(queen);
  free_rows_ ^= bit(row);
  free_columns_ ^= queen;
  taken.columns |= queen;
  taken.rising |= Taken::Diagonals{queen} << (row & 63);
  taken.falling |= Taken::Diagonals{queen} << (~row & 63);
}

// Each round removes the attacked squares, and then places all the forced queens at once.
void Position::settle(const std::uint64_t* before, Taken taken) {
  line_ = {};
  for (; free_rows_; before = squares_.data()) {
    std::uint64_t once = 0, twice = 0, forced_rows = 0;
    for (std::uint64_t rows = free_rows_; rows; rows &= rows - 1) {
      const int row = __builtin_ctzll(rows);
      const std::uint64_t squares = squares_[row] = before[row] & ~taken.attacks(row);
      if (!squares) return;
      twice |= once & squares;
      once |= squares;
      forced_rows |= rows & -rows & -std::uint64_t{(squares & (squares - 1)) == 0};
    }
    if (once != free_columns_) return;

    const std::uint64_t forced_columns = once ^ twice;
    if (forced_columns) forced_rows |= rows_meeting(forced_columns);
    if (!forced_rows) {
      line_ = tightest_line();
      return;
    }
    while (forced_rows) {
      const int row = pop_lowest(forced_rows);
      const std::uint64_t needed = squares_[row] & forced_columns;
      const std::uint64_t queen = needed ? needed : squares_[row];
      if (queen & ((queen - 1) | taken.attacks(row))) return;
      put(row, queen, taken);
    }
  }
}

std::uint64_t Position::rows_meeting(std::uint64_t columns) const {
  std::uint64_t found = 0;
  for (std::uint64_t rows = free_rows_; rows; rows &= rows - 1)
    found |= rows & -rows & -std::uint64_t{(squares_[__builtin_ctzll(rows)] & columns) != 0};
  return found;
}

Line Position::tightest_line() const {
  // All the columns are counted at once: digits[d] holds binary digit d of each one's count.
  std::array<std::uint64_t, 7> digits{};
  std::array<std::uint64_t, Board::kMaxSize + 1> rows_by_count{};
  int row_count = Board::kMaxSize;
  for (std::uint64_t rows = free_rows_; rows; rows &= rows - 1) {
    std::uint64_t carry = squares_[__builtin_ctzll(rows)];
    const int count = count_bits(carry);
    rows_by_count[count] |= rows & -rows;
    row_count = std::min(count, row_count);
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
  if (column_count < row_count) {
    const int column = most_central(best_columns, free_columns_);
    return {true, column, rows_meeting(bit(column))};
  }
  const int row = most_central(rows_by_count[row_count], free_rows_);
  return {false, row, squares_[row]};
}

Position follow(Position position, const Path& path) {
  for (const int place : path) position.descend(Position(position), place);
  return position;
}

Cut cut_tree(const Position& root, std::size_t wanted) {
  // Positions are large, so only the levels that get expanded hold them.
  std::vector<Position> positions = {root};
  std::vector<Path> paths = {{}};
  std::uint64_t nodes = 0;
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
        ++nodes;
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
  return {std::move(paths), nodes};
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

const QueenColumns* Search::next(std::uint64_t node_limit) {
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
