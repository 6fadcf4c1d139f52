// Counts the solutions that a half or a quarter turn keeps, and from them the classes.
//
// A symmetric solution is fixed by a half or a quarter of its queens, so these searches are only
// about the square root or the fourth root of the whole count in size.
#include "nqueens/solutions/symmetry.hpp"

#include <array>
#include <atomic>

#include "nqueens/core/bits.hpp"
#include "nqueens/core/stop.hpp"
#include "support/error.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

// A line and the one that a half turn makes of it, among the lines 0 to `last`.
constexpr std::uint64_t with_opposite(int line, int last) { return bit(line) | bit(last - line); }

// The middle line of an odd board belongs to the queen in the centre.
constexpr std::uint64_t outer_lines(int size) {
  return first_bits(size) & ~(size % 2 ? bit(size / 2) : 0);
}

// Places opposite pairs of queens, from the middle rows outwards: the middle rows cross the most
// diagonals, so clashes show early.
class HalfTurnSearch {
 public:
  HalfTurnSearch(int size, const std::stop_token& stop) : last_(size - 1), stop_(stop) {}

  Count count() const {
    // A queen on a main diagonal would attack its own opposite.
    const int size = last_ + 1;
    const Taken start{outer_lines(size), bit(last_), bit(last_)};

    // The first queen stays in the left half; the mirror doubles the count.
    const int row = size / 2 - 1;
    return 2 * share_out(start, row, free(start, row) & first_bits(size / 2), kSharedRows);
  }

 private:
  static constexpr int kSharedRows = 3, kRowsPerPoll = 7;

  struct Taken {
    std::uint64_t free_columns;
    std::uint64_t rising;   // bit row + column
    std::uint64_t falling;  // bit last - row + column
  };

  std::uint64_t free(const Taken& taken, int row) const {
    return taken.free_columns & ~(taken.rising >> row | taken.falling >> (last_ - row));
  }

  Taken with_pair(const Taken& taken, int row, int column) const {
    return {taken.free_columns ^ with_opposite(column, last_),
            taken.rising | with_opposite(row + column, 2 * last_),
            taken.falling | with_opposite(last_ - row + column, 2 * last_)};
  }

  // As completions(), with a task for each square of the next `rows` rows.
  std::uint64_t share_out(Taken taken, int row, std::uint64_t open, int rows) const {
    poll(stop_);
    if (rows == 0 || row < kRowsPerPoll) return completions(taken, row, open);
    std::atomic<std::uint64_t> sum = 0;
    support::run_tasks(last_ + 1, [&](int column) {
      if (!(open & bit(column))) return;
      const Taken next = with_pair(taken, row, column);
      sum += share_out(next, row - 1, free(next, row - 1), rows - 1);
    });
    return sum;
  }

  std::uint64_t completions(Taken taken, int row, std::uint64_t open) const {
    if (row == 0) return std::popcount(open);
    if (row >= kRowsPerPoll) poll(stop_);
    std::uint64_t sum = 0;
    while (open) {
      const Taken next = with_pair(taken, row, pop_lowest(open));
      if (const std::uint64_t next_open = free(next, row - 1))
        sum += completions(next, row - 1, next_open);
    }
    return sum;
  }

  int last_;
  const std::stop_token& stop_;
};

// Places queens in fours. A quarter turn swaps rows with columns and rising diagonals with falling
// ones, so one set of lines and one of diagonals serve for both.
std::uint64_t quarter_turn_completions(int last, std::uint64_t free_lines, std::uint64_t diagonals,
                                       const std::stop_token& stop) {
  if (!free_lines) return 1;
  poll(stop);
  const int row = std::countr_zero(free_lines);
  free_lines ^= with_opposite(row, last);
  std::uint64_t sum = 0;
  for (std::uint64_t open = free_lines & ~(diagonals >> row | diagonals >> (last - row)); open;) {
    const int column = pop_lowest(open);
    const std::uint64_t crossed =
        with_opposite(row + column, 2 * last) | with_opposite(last - row + column, 2 * last);
    sum += quarter_turn_completions(last, free_lines ^ with_opposite(column, last),
                                    diagonals | crossed, stop);
  }
  return sum;
}

}  // namespace

SymmetricCounts count_symmetric(int size, const CountOptions& options) {
  if (size < 0 || size > kMaxSymmetricSize)
    support::refuse("symmetric solutions are counted for N from 0 to {}, not {}", kMaxSymmetricSize,
                    size);
  if (size <= 1) return {1, 1};
  SymmetricCounts counts;
  support::with_threads(support::resolve_threads(options.threads),
                        [&] { counts.half_turn = HalfTurnSearch(size, options.stop).count(); });
  if (size % 4 <= 1)
    counts.quarter_turn = quarter_turn_completions(size - 1, outer_lines(size), 0, options.stop);
  return counts;
}

std::optional<Count> count_unique(int size, Count all, const SymmetricCounts& symmetric) {
  // No reflection keeps a solution of two queens or more.
  const Count kept_by_reflections = size <= 1 ? 4 : 0;
  const Count kept = all + symmetric.half_turn + 2 * symmetric.quarter_turn + kept_by_reflections;
  if (kept % 8 != 0) return std::nullopt;
  return kept / 8;
}

bool is_first_of_class(std::span<const std::uint8_t> columns) {
  const int last = static_cast<int>(columns.size()) - 1;
  std::array<std::uint8_t, Board::kMaxSize> rows{};
  for (int row = 0; row <= last; ++row) rows[columns[row]] = row;

  // Each of the other seven images is some mix of transposing, flipping and mirroring.
  for (int image = 1; image < 8; ++image) {
    const std::uint8_t* source = image & 4 ? rows.data() : columns.data();
    for (int row = 0; row <= last; ++row) {
      const int read = source[image & 2 ? last - row : row];
      const int column = image & 1 ? last - read : read;
      if (column < columns[row]) return false;
      if (column > columns[row]) break;
    }
  }
  return true;
}

}  // namespace nqueens
