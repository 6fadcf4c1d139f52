// Counts the solutions along a walk. Each thread has a walker of its own.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "nqueens/split/kernels.hpp"
#include "nqueens/split/steps.hpp"
#include "nqueens/split/tiles.hpp"

namespace nqueens::split {

// Unbiased estimates for a whole walk.
struct Trial {
  double count = 0;
  double join_seconds = 0;
  double build_seconds = 0;  // for the tiles that were not in the cache
};

class Walker {
 public:
  explicit Walker(Context& context) : context_(context), tiles_(context) {}

  // The weighted solutions of the walk's steps, not yet times its multiplicity.
  Count count(const Walk& walk, const std::stop_token& stop);

  // Works on about this share of a walk, picked at random.
  Trial sample(const Walk& walk, double share, std::uint64_t seed, const std::stop_token& stop);

 private:
  const Columns& columns() const { return context_.columns[k_]; }

  std::vector<Step> begin_walk(const Walk& walk, const std::stop_token& stop);
  void begin_stripe(Lists odd, Lists even);
  int widest_stripe() const;

  Count count_steps(std::span<const Step> steps);
  Count count_dense(std::span<const Step> steps);
  Count count_sparse(std::span<const Step> steps);
  const Table& table_of(Colour colour, const Shape& shape);

  template <class Action>
  void for_each_join(Colour colour, const Shape& shape, Method method, bool turned, Action action);

  Context& context_;
  Tiles tiles_;
  Scratch scratch_;

  // The walk in hand.
  int k_ = 0, even_lists_ = 0, odd_lists_ = 0;
  Half key_ = 0;
  Colour heavy_ = kBlack;           // the colour with more queens
  Method method_ = Method::kDense;  // for that colour
  std::stop_token stop_;

  // The stripe of its tables in hand.
  int stream_end_ = 0;
  Weights weights_;
  std::array<Table, 2> tables_;
  Table turned_;                                // for a join that slices the even columns
  std::array<std::optional<Shape>, 2> tabled_;  // whose counts each table holds
};

}  // namespace nqueens::split
