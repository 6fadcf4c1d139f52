#include "nqueens/solvers/split/counting/tiles.hpp"

#include "support/stopwatch.hpp"

namespace nqueens::split {

BoardState::BoardState(const Board& the_board, Ranking ranking, const support::Isa& the_isa,
                       const Tuning& the_tuning)
    : board(the_board),
      symmetry(symmetry_of(board)),
      isa(the_isa),
      tuning(the_tuning),
      walks(board, ranking) {
  const int n = board.size(), even = half_size(n, 0), odd = half_size(n, 1);
  for (int k = 0; k <= even; ++k) {
    columns.emplace_back(board, walks, k, tuning);
    const int on_odd = std::max(0, k - n % 2);
    prices.push_back({Prices(n, k, on_odd), Prices(n, even - k, odd - on_odd)});
  }
}

namespace {

RowMasks allowed_squares(const BoardState& shared, const TileName& name) {
  const int row_parity = name.colour ^ name.column_parity;
  RowMasks allowed{};
  for (Half rows = name.rows; rows;) {
    const int row = pop_lowest(rows);
    // On an open board the rows have been moved, and are all alike.
    const int board_row = shared.symmetry == Symmetry::kNone ? 2 * row + row_parity : 0;
    allowed[row] = half_of(shared.board.allowed(board_row), name.column_parity);
  }
  return allowed;
}

template <class Tile>
struct Timed : Tile {
  double seconds;  // that it took to build
};

}  // namespace

template <class Tile>
Tile Tiles::build(const TileName& name, const std::stop_token& stop) {
  constexpr bool kIsSliced = std::same_as<Tile, Slices>, kIsOuter = std::same_as<Tile, OuterLists>;
  const ColumnSets& columns = shared_.columns[name.k];
  const Tuning& tuning = shared_.tuning;
  const RowMasks allowed = allowed_squares(shared_, name);
  const std::span<const Half> sets = kIsOuter ? columns.sets(name.colour, name.column_parity)
                                              : columns.joined(name.colour, name.column_parity);
  generate(Family(name.rows, allowed), sets, name.lists,
           kIsSliced ? tuning.sliced_placements : tuning.stream_placements, lists_, stop);
  if constexpr (kIsSliced)
    return slice(shared_.isa, lists_, tuning.least_bundle, stop);
  else if constexpr (kIsOuter)
    return OuterLists(lists_);
  else
    return Stream(lists_, allowed);
}

template <class Tile>
std::shared_ptr<const Tile> Tiles::get(const TileName& name, const std::stop_token& stop) {
  const auto timed_build = [&] {
    const support::Stopwatch clock;
    Timed<Tile> tile{build<Tile>(name, stop), clock.seconds()};
    bill.spent += tile.seconds;
    return tile;
  };
  auto tile = shared_.cache.get<Timed<Tile>>(name, timed_build, stop);
  bill.uncached[name.colour][name.column_parity] += tile->seconds;
  return tile;
}

template std::shared_ptr<const Stream> Tiles::get(const TileName&, const std::stop_token&);
template std::shared_ptr<const Slices> Tiles::get(const TileName&, const std::stop_token&);
template std::shared_ptr<const OuterLists> Tiles::get(const TileName&, const std::stop_token&);

}  // namespace nqueens::split
