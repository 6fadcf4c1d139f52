// The two joins, and the operations on whole tables. All are vector kernels.
#pragma once

#include "nqueens/count.hpp"
#include "nqueens/solvers/split/families/cover.hpp"
#include "nqueens/solvers/split/families/slices.hpp"
#include "nqueens/solvers/split/families/stream.hpp"
#include "nqueens/solvers/split/joins/alignment.hpp"
#include "nqueens/solvers/split/joins/table.hpp"
#include "support/simd/isa.hpp"

namespace nqueens::split {

// A thread's working memory for the joins.
struct JoinScratch {
  Buffer<Plane> safe;  // the placements of a block that each group of streamed queens spares
  Buffer<std::uint16_t> lane_counts;
  Buffer<std::uint32_t> survivors;
  Buffer<std::uint32_t> picks, matches;
  Buffer<std::uint16_t> cells;
};

struct Join {
  const support::Isa& isa;
  Alignment alignment;
  JoinScratch& scratch;
  const std::stop_token& stop;
};

// Adds to each cell the pairs of placements, from its two lists, that share no diagonal. Throws
// std::overflow_error if a cell might not hold its pairs.
void dense_join(const Stream& stream, const Slices& slices, const Join& join, Table& table);

// Sums, over each such pair, the cell of its two lists. All blocks of `stream` must be streamable.
Count sparse_join(const Cover& stream, const Cover& slices, const Join& join, const Table& table);

// The sum of weight * a * b over all cells. Throws std::overflow_error at kCellLimit.
Count weighted_dot(const support::Isa& isa, const Weights& weights, const Table& a, const Table& b);

// sum += times * weight * table, cell by cell. Throws std::overflow_error at kCellLimit.
void add_weighted(const support::Isa& isa, const Weights& weights, std::uint32_t times,
                  const Table& table, Table& sum);

}  // namespace nqueens::split
