// The search fills lines as plain backtracking does.
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "harness/each_isa.hpp"
#include "nqueens/solvers/split/kernels/search.hpp"

namespace nqueens::split {
namespace {

// Backtracks on the whole board, and tallies the placements by their columns.
struct PlainSearch {
  const Board& board;
  bool black;
  std::uint64_t usable_columns;
  std::map<std::uint64_t, std::uint32_t> placements{};

  void run(std::uint64_t rows, std::uint64_t columns = 0, std::uint64_t falling = 0,
           std::uint64_t rising = 0) {
    if (!rows) {
      ++placements[columns];
      return;
    }
    const int row = pop_lowest(rows);
    std::uint64_t squares = board.allowed(row) & (black ? black_squares(row) : ~black_squares(row));
    for (squares &= usable_columns & ~(columns | falling >> (31 - row) | rising >> row); squares;) {
      const std::uint64_t queen = bit(pop_lowest(squares));
      run(rows, columns | queen, falling | queen << (31 - row), rising | queen << row);
    }
  }
};

class SplitSearch : public testing::TestWithParam<support::Isa> {
 protected:
  // So many random members of each half.
  std::uint64_t random_lines(int n, int even, int odd) {
    const auto pick = [&](int parity, int members) {
      const std::vector<Half> sets = subsets(half_size(n, parity), members);
      return sets[random() % sets.size()];
    };
    const Half even_lines = pick(0, even);
    return lines_of(even_lines, pick(1, odd));
  }

  std::mt19937_64 random{24};
  SearchScratch scratch;
};

INSTANTIATE_TEST_SUITE_P(EachIsa, SplitSearch, testing::ValuesIn(support::supported_isas()),
                         harness::kernel_name);

TEST_P(SplitSearch, FillsLinesAsPlainBacktrackingDoesAtEverySize) {
  std::uint64_t all_placements = 0;
  for (int turn = 0; turn < 120; ++turn) {
    const int n = 3 + turn % 30, width = half_size(n, 1);
    const bool black = random() % 2;
    const int outer = static_cast<int>(random() % std::min(width + 1, 6));
    const int inner = static_cast<int>(random() % std::min(width + 1, 5));
    Board board(n);
    for (int square = 0; turn >= 60 && square < n * n; ++square)
      if (random() % 4 == 0) board.block(square / n, square % n);
    const std::uint64_t rows =
        black ? random_lines(n, outer, inner) : random_lines(n, inner, outer);
    std::vector<SearchRow> order = search_order(board, black, rows);
    if (random() % 2) swap_neighbours(order);

    const std::vector<Half> odd_columns = subsets(width, inner);
    std::vector<std::uint32_t> cells(3 * odd_columns.size(), 99);
    std::vector<Line> lines;
    lines.reserve(3);
    for (std::size_t i = 0; i < 3; ++i)
      lines.push_back({half_of(random_lines(n, outer, 0), 0), i == 1 && inner > 0, &cells[i]});
    fill_lines({GetParam(), order, width, odd_columns, lines.size()}, lines, scratch, {});

    for (const Line& line : lines) {
      PlainSearch plain{board, black, lines_of(line.even_columns, first_bits(width))};
      plain.run(rows);
      for (std::size_t cell = 0; cell < odd_columns.size(); ++cell) {
        const bool is_needed = !line.needs_last_column || odd_columns[cell] >> (width - 1);
        const std::uint32_t expected =
            is_needed ? plain.placements[lines_of(line.even_columns, odd_columns[cell])] : 0;
        ASSERT_EQ(line.first_cell[cell * lines.size()], expected) << "turn " << turn;
        all_placements += expected;
      }
    }
  }
  EXPECT_GT(all_placements, 100'000U);
}

TEST_P(SplitSearch, NoticesAStop) {
  std::stop_source source;
  source.request_stop();
  const std::vector<SearchRow> order = search_order(Board(32), true, 0xf0f00f0f);
  const std::array lines = {Line{0xaaaa, false, nullptr}};
  EXPECT_THROW(fill_lines({GetParam(), order, 16, {}, 1}, lines, scratch, source.get_token()),
               Stopped);
}

}  // namespace
}  // namespace nqueens::split
