#include "nqueens/solvers/split/walk/tiles.hpp"

#include "support/stopwatch.hpp"

namespace nqueens::split {

Shared::Shared(const Board& the_board, Ranking ranking, const support::Isa& the_isa,
               const Tuning& the_tuning)
    : board(the_board),
      symmetry(symmetry_of(board)),
      isa(the_isa),
      tuning(the_tuning),
      walks(board, ranking) {
  list_columns();
}

void Shared::list_columns() {
  columns.clear();
  for (int k = 0; k <= half_size(board.size(), 0); ++k)
    columns.emplace_back(board, walks, k, tuning.fold_from);
}

namespace {

RowMasks allowed_squares(const Shared& shared, const TileKey& key) {
  const int row_parity = key.colour ^ key.column_parity;
  RowMasks allowed{};
  for (Half rows = key.rows; rows;) {
    const int row = pop_lowest(rows);
    // On an open board the rows have been moved, and are all alike.
    const int board_row = shared.symmetry == Symmetry::kNone ? 2 * row + row_parity : 0;
    allowed[row] = half_of(shared.board.allowed(board_row), key.column_parity);
  }
  return allowed;
}

template <class Tile>
struct Timed : Tile {
  double seconds;  // that it took to build
};

}  // namespace

double expected_placements(const Shared& shared, int k, Colour colour, int column_parity,
                           int lists) {
  const int n = shared.board.size(), black = k - column_parity * (n % 2);
  const double joined = shared.columns[k].joined_share(colour, column_parity);
  return lists * joined *
         list_length(n, colour == kBlack ? black : half_size(n, column_parity) - black);
}

template <class Tile>
Tile Tiles::build(const TileKey& key, Lists& lists, std::size_t limit,
                  const std::stop_token& stop) {
  const RowMasks allowed = allowed_squares(shared_, key);
  generate(Family(key.rows, allowed), shared_.columns[key.k].sets(key.colour, key.column_parity),
           key.lists, limit, lists, stop);
  if constexpr (std::same_as<Tile, Stream>)
    return Stream(lists, allowed);
  else if constexpr (std::same_as<Tile, Slices>)
    return slice(shared_.isa, lists, stop);
  else
    return make_cover(shared_.isa, lists, key.is_sliced ? shared_.tuning.weak_share : 1, stop);
}

template <class Tile>
std::shared_ptr<const Tile> Tiles::get(const TileKey& key, const std::stop_token& stop) {
  const Tuning& tuning = shared_.tuning;
  const bool is_large =
      key.is_sliced && tuning.shared_placements > tuning.own_placements &&
      2 * expected_placements(shared_, key.k, key.colour, key.column_parity, key.lists.size()) >
          tuning.own_placements;
  std::size_t limit = tuning.own_placements;
  if (std::same_as<Tile, Stream>) limit = std::min(limit, tuning.stream_placements);
  const auto timed_build = [&] {
    const support::Stopwatch clock;
    Lists large;
    if (is_large) large.placements.reserve(tuning.shared_placements / 8 * 9);
    Tile tile = is_large ? build<Tile>(key, large, tuning.shared_placements, stop)
                         : build<Tile>(key, lists_, limit, stop);
    const double seconds = clock.seconds();
    bill.spent += seconds;
    return Timed<Tile>{std::move(tile), seconds};
  };
  const std::size_t room = is_large ? kBuildingBytes * tuning.shared_placements : 0;
  auto tile = shared_.cache.get<Timed<Tile>>(key, room, timed_build, stop);
  bill.worth[key.colour][key.column_parity] += tile->seconds;
  return tile;
}

template std::shared_ptr<const Stream> Tiles::get(const TileKey&, const std::stop_token&);
template std::shared_ptr<const Slices> Tiles::get(const TileKey&, const std::stop_token&);
template std::shared_ptr<const Cover> Tiles::get(const TileKey&, const std::stop_token&);

}  // namespace nqueens::split
