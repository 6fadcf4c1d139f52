// Hands out the families of one board, ready for a join. A large family comes in tiles of whole
// lists, so that memory stays bounded.
#pragma once

#include <array>
#include <compare>
#include <memory>
#include <vector>

#include "nqueens/split/cache.hpp"
#include "nqueens/split/columns.hpp"
#include "nqueens/split/model.hpp"
#include "nqueens/split/slices.hpp"
#include "support/isa.hpp"

namespace nqueens::split {

// The largest pieces in which work is done. They keep a thread within 256 MiB up to N = 28.
struct Limits {
  std::size_t table_cells = 6 << 20;
  std::size_t streamed_placements = 3 << 18;
  std::size_t sliced_placements = 3 << 20;
};

// Names the first tile of some lists of a family.
struct TileKey {
  int k;
  Colour colour;
  int column_parity;
  bool sliced;
  Method method;
  Half rows;
  Lists lists;

  auto operator<=>(const TileKey&) const = default;
};

// What all threads that count one board share.
struct Context {
  Context(const Board& the_board, const Walks& walks, const support::Isa& the_isa);

  Board board;
  Scheme scheme;
  support::Isa isa;
  Limits limits;
  std::vector<Columns> columns;  // by k
  Cache<TileKey> cache;
};

// One thread's way to the tiles.
class Tiles {
 public:
  explicit Tiles(Context& context) : context_(context) {}

  std::shared_ptr<const Stream> stream(const TileKey& key, const std::stop_token& stop);
  std::shared_ptr<const Slices> slices(const TileKey& key, const std::stop_token& stop);

  // The time spent on tiles that were not in the cache, by their column parity.
  std::array<double, 2> build_seconds{};

 private:
  void generate_tile(const TileKey& key, std::size_t limit, int step, const std::stop_token& stop);

  Context& context_;
  Stream generated_;
};

}  // namespace nqueens::split
