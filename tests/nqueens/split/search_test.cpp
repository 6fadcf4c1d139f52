// The search fills lines as plain backtracking does.
#include <gmock/gmock.h>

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

  // Fills the lines, and holds each cell to plain backtracking.
  std::vector<std::uint32_t> checked_cells(const Board& board, bool black, std::uint64_t rows,
                                           std::vector<Line> lines) {
    std::vector<SearchRow> order = search_order(board, black, rows);
    if (random() % 2) swap_neighbours(order);
    const int width = half_size(board.size(), 1);
    const std::vector<Half> odd_columns = subsets(width, std::popcount(half_of(rows, black)));
    std::vector<std::uint32_t> cells(lines.size() * odd_columns.size(), 99), expected(cells.size());
    for (std::size_t i = 0; i < lines.size(); ++i) {
      lines[i].first_cell = &cells[i];
      PlainSearch plain{board, black, lines_of(lines[i].even_columns, first_bits(width))};
      plain.run(rows);
      for (std::size_t cell = 0; cell < odd_columns.size(); ++cell)
        if (!lines[i].needs_last_column || odd_columns[cell] >> (width - 1))
          expected[cell * lines.size() + i] =
              plain.placements[lines_of(lines[i].even_columns, odd_columns[cell])];
    }
    fill_lines({GetParam(), order, width, odd_columns, lines.size()}, lines, scratch, {});
    EXPECT_EQ(cells, expected);
    return cells;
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
    std::vector<Line> lines(3);
    for (Line& line : lines) line.even_columns = half_of(random_lines(n, outer, 0), 0);
    lines[1].needs_last_column = inner > 0;
    SCOPED_TRACE(turn);
    for (const std::uint32_t cell : checked_cells(board, black, rows, lines))
      all_placements += cell;
  }
  EXPECT_GT(all_placements, 100'000U);
}

TEST_P(SplitSearch, CountsMoreThanTheBytesOfATallyHold) {
  const std::vector cells = checked_cells(Board(32), true, lines_of(0xa525, 0x8000),
                                          {{0xd1a2, false, nullptr}, {0xb2c4, true, nullptr}});
  EXPECT_GT(std::ranges::max(cells), 2 * 0xffU);
}

// The board keeps a few squares beside those of one placement.
TEST_P(SplitSearch, FillsALineOfVeryManyQueens) {
  constexpr int kN = 32, kQueens = 23;
  Board board(kN);
  std::uint64_t rows = 0, columns = 0, falling = 0, rising = 0;
  std::array<int, kN> queens{};
  for (int tries = 1; std::popcount(rows) < kQueens; ++tries) {
    if (tries % 1000 == 0) rows = columns = falling = rising = 0;
    const auto row = static_cast<int>(random() % kN);
    const auto column = static_cast<int>(random() % (kN / 2) * 2 + row % 2);
    if ((rows >> row | columns >> column | falling >> (column + 31 - row) |
         rising >> (column + row)) &
        1)
      continue;
    rows |= bit(row);
    columns |= bit(queens[row] = column);
    falling |= bit(column + 31 - row);
    rising |= bit(column + row);
  }
  for (int square = 0; square < kN * kN; ++square)
    if (square % kN != queens[square / kN] && random() % 4 != 0)
      board.block(square / kN, square % kN);
  const std::vector cells =
      checked_cells(board, true, rows, {{half_of(columns, 0), false, nullptr}});
  EXPECT_GT(std::ranges::max(cells), 0U);
}

TEST_P(SplitSearch, FindsNothingIfARowHasNoSquare) {
  for (const std::uint64_t rows : {0x0303, 0x0313})
    for (std::uint64_t left = rows; left;) {
      Board board(12);
      for (int row = pop_lowest(left), column = 0; column < 12; ++column) board.block(row, column);
      const Half columns = first_bits(std::popcount(half_of(rows, 0)));
      EXPECT_THAT(checked_cells(board, true, rows, {{columns, false, nullptr}}), testing::Each(0));
    }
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
