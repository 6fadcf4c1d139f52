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

  Board thinned(int n) {
    Board board(n);
    for (int square = 0; square < n * n; ++square)
      if (random() % 4 == 0) board.block(square / n, square % n);
    return board;
  }

  std::vector<Line> three_lines(int n, int outer, bool one_needs_last_column) {
    std::vector<Line> lines(3);
    for (Line& line : lines) line.even_columns = half_of(random_lines(n, outer, 0), 0);
    lines[1].needs_last_column = one_needs_last_column;
    return lines;
  }

  // Fills the lines, and holds each cell to plain backtracking. With two last rows, it fills those
  // of the siblings that have `rows` and one of them.
  std::vector<std::uint32_t> checked_cells(const Board& board, bool black, std::uint64_t rows,
                                           std::vector<Line> lines, std::uint64_t last_rows = 0) {
    std::vector<SearchRow> order = search_order(board, black, rows);
    if (random() % 2) swap_neighbours(order);
    std::vector<std::uint64_t> tables;
    while (last_rows) {
      order.push_back(search_row(board, black, pop_lowest(last_rows)));
      tables.push_back(rows | bit(order.back().row));
    }
    if (tables.empty()) tables = {rows};

    if (first_outer_row) {
      std::erase_if(order, [](const SearchRow& own) { return own.parity == 0; });
      for (SearchRow& own : order) own.row -= *first_outer_row;
    }

    const int width = half_size(board.size(), 1);
    const std::vector<Half> odd_columns = subsets(width, std::popcount(half_of(tables[0], black)));
    const std::size_t stride = tables.size() * lines.size();
    std::vector<std::uint32_t> cells(stride * odd_columns.size(), 99), expected(cells.size());
    for (std::size_t i = 0; i < stride; ++i) {
      Line& line = lines[i / tables.size()];
      line.first_cells[i % tables.size()] = &cells[i];
      PlainSearch plain{board, black, lines_of(line.even_columns, first_bits(width))};
      plain.run(tables[i % tables.size()]);
      for (std::size_t cell = 0; cell < odd_columns.size(); ++cell)
        if (!line.needs_last_column || odd_columns[cell] >> (width - 1))
          expected[cell * stride + i] =
              plain.placements[lines_of(line.even_columns, odd_columns[cell])];
    }
    fill_lines({GetParam(), order, width, odd_columns, stride, tables.size()}, lines, scratch, {});
    EXPECT_EQ(cells, expected);
    return cells;
  }

  std::mt19937_64 random{24};
  std::optional<int> first_outer_row;  // if the lines have starts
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
    const Board board = turn < 60 ? Board(n) : thinned(n);
    const std::uint64_t rows =
        black ? random_lines(n, outer, inner) : random_lines(n, inner, outer);
    SCOPED_TRACE(turn);
    for (const std::uint32_t cell :
         checked_cells(board, black, rows, three_lines(n, outer, inner > 0)))
      all_placements += cell;
  }
  EXPECT_GT(all_placements, 100'000U);
}

TEST_P(SplitSearch, FillsSiblingsAsPlainBacktrackingDoesAtEverySize) {
  std::uint64_t all_placements = 0;
  for (int turn = 0; turn < 108; ++turn) {
    const int n = 6 + turn % 27, width = half_size(n, 1);
    const bool black = random() % 2;
    const int inner = static_cast<int>(random() % std::min(width - 1, 4));
    const int outer = (inner == 0) + static_cast<int>(random() % std::min(width, 5));
    const Board board = turn < 54 ? Board(n) : thinned(n);
    const std::uint64_t rows =
        black ? random_lines(n, outer, inner) : random_lines(n, inner, outer);
    std::uint64_t last_rows = rows;
    while (last_rows & rows) last_rows = black ? random_lines(n, 0, 2) : random_lines(n, 2, 0);
    SCOPED_TRACE(turn);
    for (const std::uint32_t cell :
         checked_cells(board, black, rows, three_lines(n, outer, true), last_rows))
      all_placements += cell;
  }
  EXPECT_GT(all_placements, 100'000U);
}

TEST_P(SplitSearch, StartsFromPlacementsOfTheOuterQueensAtEverySize) {
  std::uint64_t all_placements = 0;
  for (int turn = 0; turn < 100; ++turn) {
    const int n = 8 + turn % 25, width = half_size(n, 1);
    const bool has_siblings = turn % 2;
    const int outer = 2 + static_cast<int>(random() % std::min(width - 1, 4));
    const int inner = 2 - has_siblings + static_cast<int>(random() % 2);
    const std::uint64_t rows = random_lines(n, outer, inner);
    std::uint64_t last_rows = has_siblings ? rows : 0;
    while (last_rows & rows) last_rows = random_lines(n, 0, 2);
    first_outer_row = 2 * std::countr_zero(half_of(rows, 0));

    std::vector<Line> lines = three_lines(n, outer, true);
    const std::array sets = {lines[0].even_columns, lines[1].even_columns, lines[2].even_columns};
    RowMasks allowed;
    allowed.fill(first_bits(half_size(n, 0)));
    Lists lists;
    generate(Family(half_of(rows >> *first_outer_row, 0), allowed), sets, {0, 3}, SIZE_MAX, lists,
             {});
    const OuterLists tile(lists);
    for (int i = 0; i < 3; ++i) lines[i].starts = tile.of(i);
    SCOPED_TRACE(turn);
    for (const std::uint32_t cell : checked_cells(Board(n), true, rows, lines, last_rows))
      all_placements += cell;
  }
  EXPECT_GT(all_placements, 100'000U);
}

TEST_P(SplitSearch, CountsMoreThanTheBytesOfATallyHold) {
  const std::uint64_t outer = lines_of(0xa525, 0);
  const std::vector<Line> lines = {{0xd1a2, false, {}}, {0xb2c4, true, {}}};
  for (const std::vector<std::uint32_t>& cells :
       {checked_cells(Board(32), true, outer | bit(31), lines),
        checked_cells(Board(32), true, outer, lines, bit(1) | bit(31))})
    EXPECT_GT(std::ranges::max(cells), 2 * 0xffU);
}

// Each start leaves row 1 one square. It is column 0 in just the nodes that are usually checked.
TEST_P(SplitSearch, CountsAgainIfATallyRunsFullUnchecked) {
  constexpr std::uint32_t kStarts = 1600;
  const std::vector<std::uint32_t> falling(kStarts);
  std::vector<std::uint32_t> rising(kStarts, 0b010);
  const std::size_t stride = Tallies().stride();
  for (std::size_t i = 0; i < kStarts; i += stride) rising[i] = 0b100;
  const std::vector<SearchRow> rows = {{1, 1, 0b011}, {21, 1, 0b100}, {23, 1, 0b100}};
  const std::vector<Half> odd_columns = {0b101, 0b110};
  for (const std::size_t tables : {1, 2}) {
    std::array<std::array<std::uint32_t, 2>, 2> cells{};
    const std::array lines = {Line{
        0, false, {cells[0].data(), cells[1].data()}, {falling.data(), rising.data(), kStarts}}};
    fill_lines({GetParam(), std::span(rows).first(1 + tables), 3, odd_columns, 1, tables}, lines,
               scratch, {});
    for (const auto& table : std::span(cells).first(tables))
      EXPECT_THAT(table, testing::ElementsAre(kStarts / stride, kStarts - kStarts / stride));
  }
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
  const std::vector<Line> lines = {{half_of(columns, 0), false, {}}};
  EXPECT_GT(std::ranges::max(checked_cells(board, true, rows, lines)), 0U);

  const std::uint64_t inner = lines_of(0, 0xffff);
  const std::uint64_t own = std::bit_floor(rows & inner), spare = std::bit_floor(~rows & inner);
  EXPECT_GT(std::ranges::max(checked_cells(board, true, rows ^ own, lines, own | spare)), 0U);
}

TEST_P(SplitSearch, FindsNothingIfARowHasNoSquare) {
  for (const std::uint64_t rows : {0x0303, 0x0313})
    for (std::uint64_t left = rows; left;) {
      Board board(12);
      for (int row = pop_lowest(left), column = 0; column < 12; ++column) board.block(row, column);
      const Half columns = first_bits(std::popcount(half_of(rows, 0)));
      EXPECT_THAT(checked_cells(board, true, rows, {{columns, false, {}}}), testing::Each(0));
    }
}

TEST_P(SplitSearch, NoticesAStop) {
  std::stop_source source;
  source.request_stop();
  const std::vector<SearchRow> order = search_order(Board(32), true, 0xf0f00f0f);
  const std::array lines = {Line{0xaaaa, false, {}}};
  EXPECT_THROW(fill_lines({GetParam(), order, 16, {}, 1}, lines, scratch, source.get_token()),
               Stopped);
}

}  // namespace
}  // namespace nqueens::split
