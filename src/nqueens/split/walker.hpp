// Counts the solutions along a walk, one thread at a time.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <span>

#include "nqueens/split/cache.hpp"
#include "nqueens/split/columns.hpp"
#include "nqueens/split/model.hpp"

namespace nqueens::split {

// Names a piece of a family in one of its forms.
struct TileKey {
  int k;
  Colour colour;
  int column_parity;  // even columns are streamed, odd ones sliced
  Half rows;
  int first_list, last_list;

  auto operator<=>(const TileKey&) const = default;
};

// What all walkers of one board share.
struct Context {
  Board board;
  Scheme scheme;
  support::Isa isa;
  std::vector<Columns> columns;  // by k
  Cache<TileKey> tiles;
};

// Unbiased estimates for a whole walk.
struct Trial {
  double count = 0;
  double join_seconds = 0;
  double build_seconds = 0;  // for the families that were not in the cache
};

class Walker {
 public:
  explicit Walker(Context& context) : context_(context) {}

  // The weighted solutions of the walk's steps, not yet times its multiplicity.
  Count count(const Walk& walk, const std::stop_token& stop);

  // Works on about this share of a walk, picked at random.
  Trial sample(const Walk& walk, double share, std::uint64_t seed, const std::stop_token& stop);

  // A bound on the memory of one walker.
  static std::uint64_t most_bytes(int n);

 private:
  // The rows of one colour's queens: on even columns, on odd columns, and how the two lie to each
  // other. On an open board it is the same wherever the rows stand, and so is the colour's table.
  struct Shape {
    std::array<Half, 2> rows;
    int falling_shift;

    bool operator==(const Shape&) const = default;
  };
  using Step = std::array<Shape, 2>;  // by colour

  std::vector<Step> begin_walk(const Walk& walk, const std::stop_token& stop);
  void begin_stripe(Lists lists);
  std::vector<Step> steps_of(const Walk& walk) const;
  Shape shape_of(Colour colour, std::uint64_t rows) const;

  Count count_steps(std::span<const Step> steps);
  Count count_dense(std::span<const Step> steps);
  Count count_sparse(std::span<const Step> steps);
  const Table& table_of(Colour colour, const Shape& shape);

  template <class Action>
  void for_each_join(Colour colour, const Shape& shape, Method method, Action action);
  Stream build_stream(const TileKey& key, Method method);
  Slices build_slices(const TileKey& key, Method method);
  Family family_of(const TileKey& key, int parts) const;

  Context& context_;

  // The walk in hand, and its stripe.
  int k_ = 0, even_lists_ = 0, odd_lists_ = 0;
  Half key_ = 0;
  Colour heavy_ = kBlack;
  Method method_ = Method::kDense;
  Lists stripe_;
  int stream_end_ = 0;
  Weights weights_;
  std::stop_token stop_;

  std::array<Table, 2> tables_;
  std::array<std::optional<Shape>, 2> tabled_;  // whose counts each table holds
  Placements generated_;
  Scratch scratch_;
  std::array<double, 2> build_seconds_{};  // by column parity
};

}  // namespace nqueens::split
