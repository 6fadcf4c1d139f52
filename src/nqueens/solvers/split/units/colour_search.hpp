// The plain search for the queens of one colour, a queen at a time, on the real board.
#pragma once

#include <algorithm>
#include <functional>
#include <random>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/core/bits.hpp"

namespace nqueens::split {

// Counts the nodes of searches. It beats every few milliseconds.
class Odometer {
 public:
  static constexpr std::uint64_t kNodesPerBeat = 1 << 20;

  explicit Odometer(std::function<void()> beat) : beat_(std::move(beat)) {}

  void tick() {
    if (++nodes_ % kNodesPerBeat == 0) beat_();
  }

  std::uint64_t nodes() const { return nodes_; }

 private:
  std::function<void()> beat_;
  std::uint64_t nodes_ = 0;
};

class ColourSearch {
 public:
  // For a queen in each of `rows`, within `columns`.
  ColourSearch(const Board& board, bool black, std::uint64_t rows,
               std::uint64_t columns = ~std::uint64_t{0})
      : n_(board.size()) {
    while (rows) {
      const int row = pop_lowest(rows);
      const std::uint64_t colour = black ? black_squares(row) : ~black_squares(row);
      rows_.push_back({row, board.allowed(row) & colour & columns});
    }
    // Central rows attack the most, so the tree stays narrow.
    std::ranges::sort(rows_, {}, [&](const Row& row) { return std::abs(2 * row.index + 1 - n_); });
  }

  // Calls `visit` with the columns of each placement.
  template <class Visit>
  void run(Odometer& odometer, Visit visit) const {
    extend(0, {}, odometer, visit);
  }

  // Knuth's unbiased estimate of the nodes that run() meets, from one random path.
  double probe(std::mt19937_64& random) const {
    double nodes = 1, width = 1;
    Taken taken;
    for (const Row& row : rows_) {
      std::uint64_t open = open_squares(row, taken);
      if (!open) break;
      const int choices = std::popcount(open);
      nodes += width *= choices;
      for (auto skipped = random() % choices; skipped > 0; --skipped) pop_lowest(open);
      taken = with_queen(taken, row, pop_lowest(open));
    }
    return nodes;
  }

 private:
  struct Row {
    int index;
    std::uint64_t squares;
  };

  struct Taken {
    std::uint64_t columns = 0, rising = 0, falling = 0;
  };

  std::uint64_t open_squares(const Row& row, const Taken& taken) const {
    return row.squares &
           ~(taken.columns | taken.rising >> row.index | taken.falling >> (n_ - row.index));
  }

  Taken with_queen(const Taken& taken, const Row& row, int column) const {
    const std::uint64_t queen = bit(column);
    return {taken.columns | queen, taken.rising | queen << row.index,
            taken.falling | queen << (n_ - row.index)};
  }

  template <class Visit>
  void extend(std::size_t depth, const Taken& taken, Odometer& odometer, Visit& visit) const {
    odometer.tick();
    if (depth == rows_.size()) return visit(taken.columns);
    const Row& row = rows_[depth];
    for (std::uint64_t open = open_squares(row, taken); open;)
      extend(depth + 1, with_queen(taken, row, pop_lowest(open)), odometer, visit);
  }

  int n_;
  std::vector<Row> rows_;
};

}  // namespace nqueens::split
