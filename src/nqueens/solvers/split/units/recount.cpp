#include "nqueens/solvers/split/units/recount.hpp"

#include <mutex>

#include "support/threads.hpp"

namespace nqueens::split {
namespace {

// What a half of the columns weighs. Both together weigh the lesser.
std::uint32_t weight_of(const Board& board, const Walk& walk, int parity, Half half) {
  const Symmetry symmetry = symmetry_of(board);
  if (symmetry == Symmetry::kNone) return 1;
  if (symmetry == Symmetry::kOdd && parity == 1) return 2;
  const Half rank =
      rank_of(half, half_size(board.size(), parity), symmetry == Symmetry::kEven, walk.ranking);
  return (rank < walk.key) + (rank <= walk.key);
}

class Recount {
 public:
  Recount(const Board& board, const Walk& walk) : board_(board) {
    const int n = board.size();
    for (const int parity : {0, 1}) {
      const int size = half_size(n, parity);
      halves_[parity].resize(bit(size));
      for (const Half half : subsets(size, walk.k - parity * (n % 2)))
        halves_[parity][half] = {sizes_[parity]++, weight_of(board, walk, parity, half)};
    }
  }

  // The weighted solutions with black queens in exactly these rows.
  Count row_set(std::uint64_t black_rows, Odometer& odometer) const {
    const std::uint64_t all = first_bits(board_.size());
    // The colour with fewer queens, 16 at most, is tabled: a cell holds 2 * 8! * 8! at most.
    const bool table_black = 2 * std::popcount(black_rows) <= board_.size();
    const auto search = [&](bool black, auto visit) {
      ColourSearch(board_, black, black ? black_rows : all ^ black_rows)
          .run(odometer, [&](std::uint64_t columns) {
            const std::uint64_t black_columns = black ? columns : all ^ columns;
            const Listed even = halves_[0][half_of(black_columns, 0)];
            const Listed odd = halves_[1][half_of(black_columns, 1)];
            if (const std::uint32_t weight = std::min(even.weight, odd.weight))
              visit(even.index * sizes_[1] + odd.index, weight);
          });
    };
    std::vector<std::uint32_t> table(sizes_[0] * sizes_[1]);
    search(table_black, [&](std::size_t cell, std::uint32_t weight) { table[cell] += weight; });
    Count sum = 0;
    search(!table_black, [&](std::size_t cell, std::uint32_t /*weight*/) { sum += table[cell]; });
    return sum;
  }

 private:
  struct Listed {
    std::uint32_t index = 0, weight = 0;
  };

  const Board& board_;
  std::array<std::vector<Listed>, 2> halves_;
  std::array<std::uint32_t, 2> sizes_{};
};

}  // namespace

Work recount(const Board& board, const Walk& walk, const OnAdvance& advance,
             const std::stop_token& stop) {
  const Recount recount(board, walk);
  const double share_of_beat = advance ? Odometer::kNodesPerBeat / recount_nodes(board, walk) : 0;
  std::mutex mutex;
  Work total;
  support::run_tasks(walk.steps.size(), [&](std::size_t step) {
    const support::Stopwatch clock;
    poll(stop);
    Odometer odometer([&] {
      poll(stop);
      if (advance) advance(share_of_beat);
    });
    const Count sum = recount.row_set(walk.steps[step], odometer);
    const std::scoped_lock lock(mutex);
    total += {walk.multiplicity * sum, clock.seconds()};
  });
  return total;
}

double recount_nodes(const Board& board, const Walk& walk) {
  const std::size_t probes = 1 + (board.size() << 5) / walk.steps.size();
  std::mt19937_64 random(walk.steps.front());
  double nodes = 0;
  for (const std::uint64_t rows : walk.steps) {
    for (const ColourSearch& search : {ColourSearch(board, true, rows),
                                       ColourSearch(board, false, rows ^ first_bits(board.size()))})
      for (std::size_t probe = 0; probe < probes; ++probe) nodes += search.probe(random);
  }
  return nodes / static_cast<double>(probes);
}

Count recount_cell(const Board& board, const Walk& walk, std::uint64_t rows, std::uint64_t columns,
                   Odometer& odometer) {
  const std::uint64_t all = first_bits(board.size());
  std::uint64_t black = 0, white = 0;
  ColourSearch(board, true, rows, columns).run(odometer, [&](std::uint64_t) { ++black; });
  ColourSearch(board, false, all ^ rows, all ^ columns).run(odometer, [&](std::uint64_t) {
    ++white;
  });
  return Count{black} * white *
         std::min(weight_of(board, walk, 0, half_of(columns, 0)),
                  weight_of(board, walk, 1, half_of(columns, 1)));
}

}  // namespace nqueens::split
