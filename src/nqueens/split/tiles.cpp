#include "nqueens/split/tiles.hpp"

#include "support/stopwatch.hpp"

namespace nqueens::split {

Context::Context(const Board& the_board, const Walks& walks, const support::Isa& the_isa)
    : board(the_board), scheme(scheme_of(board)), isa(the_isa) {
  for (int k = 0; k <= half_size(board.size(), 0); ++k) columns.emplace_back(board, walks, k);
}

void Tiles::generate_tile(const TileKey& key, std::size_t limit, int step,
                          const std::stop_token& stop) {
  const int row_parity = key.colour ^ key.column_parity;
  RowMasks allowed{};
  for (Half rows = key.rows; rows;) {
    const int row = pop_lowest(rows);
    // On an open board the rows have been moved, and are all alike.
    const int board_row = context_.scheme == Scheme::kPlain ? 2 * row + row_parity : 0;
    allowed[row] = half_of(context_.board.allowed(board_row), key.column_parity);
  }
  generate(Family(key.rows, allowed), context_.columns[key.k].sets(key.colour, key.column_parity),
           key.lists, limit, step, generated_, stop);
}

std::shared_ptr<const Stream> Tiles::stream(const TileKey& key, const std::stop_token& stop) {
  return context_.cache.get<Stream>(key, [&] {
    const support::Stopwatch clock;
    const int step = key.method == Method::kDense ? kStreamStep : 1;
    generate_tile(key, context_.limits.streamed_placements, step, stop);
    Stream snug = generated_;
    build_seconds[key.column_parity] += clock.seconds();
    return snug;
  });
}

std::shared_ptr<const Slices> Tiles::slices(const TileKey& key, const std::stop_token& stop) {
  return context_.cache.get<Slices>(key, [&] {
    const support::Stopwatch clock;
    const bool dense = key.method == Method::kDense;
    generate_tile(key, context_.limits.sliced_placements, dense ? kLaneBits : 1, stop);
    Slices slices = dense ? slice_by_lanes(generated_) : slice_by_bits(generated_);
    build_seconds[key.column_parity] += clock.seconds();
    return slices;
  });
}

}  // namespace nqueens::split
