// Every solver on every kernel against `reference`, on boards that coverage steers into corners.
#include "nqueens/operations/solvers.hpp"

#include "fuzz/target.hpp"
#include "nqueens/core/board.hpp"
#include "nqueens/solvers/split/split.hpp"

namespace solvers_fuzz {
namespace {

using namespace nqueens;

constexpr int kLargestSize = 10;

// The first byte is the size, and each further pair a constraint.
Board board_from(const std::string& input) {
  const auto byte = [&input](std::size_t at) { return static_cast<unsigned char>(input[at]); };
  const int size = 1 + byte(0) % kLargestSize;
  Board board(size);
  for (std::size_t at = 1; at + 1 < input.size(); at += 2) {
    const int row = byte(at) % size, column = byte(at + 1) % size, last = size - 1;
    switch (byte(at) / 32) {
      case 0: board.place(row, column); break;
      case 1: board.block(row, column).block(row, last - column); break;
      case 2: board.block(row, column).block(last - row, last - column); break;
      case 3: board.block(row, column).block(column, row); break;
      case 4: board = with_black_rows(board, byte(at + 1) * 0x101 & first_bits(size)); break;
      default: board.block(row, column);
    }
  }
  return board;
}

// Only large boards fold their tables, search and come in pieces, unless tuned to. A last byte that
// is left over from the pairs does that.
split::Tuning tuning_from(unsigned char bits) {
  const auto filling = [](bool searches) {
    return searches ? split::Filling::kSearch : split::Filling::kJoin;
  };
  return {.stripe_cells = bits & 1 ? 8U : 1000U,
          .sliced_placements = bits & 4 ? 8U : 1000U,
          .stream_placements = bits & 64 ? 1U : 1000U,
          .heavy = filling(!(bits & 8)),
          .light = filling(!(bits & 16)),
          .fold_from = bits & 32 ? 0 : 99,
          .tiles_below = bits & 128 ? 0.0 : 99.0,
          .halve_from = bits & 2 ? 0.0 : 99.0,
          .mirror_from = 0};
}

void check_plan(const Plan& plan, const support::Isa& isa, Count expected) {
  Count total = 0;
  for (Unit unit = 0; unit < plan.units(); ++unit) {
    const Count subtotal = plan.count(unit, {});
    total += subtotal;
    if (isa.family != "scalar") continue;
    const SpotCheck spot = plan.spot_check(unit, unit, {});
    require(subtotal == plan.recount(unit, {}) && spot.fast == spot.plain);
  }
  require(total == expected);
}

void fuzz(const std::string& input) {
  const Board board = board_from(input);
  const Count expected = *count(board, {.solver = "reference", .threads = 1}).count;
  for (const support::Isa& isa : support::supported_isas()) {
    for (const Solver& solver : solvers())
      if (solver.vectorised || isa.family == "scalar")
        check_plan(*solver.make_plan(board, isa), isa, expected);
    if (input.empty() || input.size() % 2 == 1) continue;
    for (const bool replays : {false, true}) {
      const auto tuned = split::make_plan(board, isa, tuning_from(input.back()));
      if (replays) tuned->change_route();
      check_plan(*tuned, isa, expected);
    }
  }
}

FUZZ_TARGET(solvers)

}  // namespace
}  // namespace solvers_fuzz
