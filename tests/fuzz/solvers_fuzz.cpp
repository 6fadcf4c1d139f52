// Every solver on every kernel against `reference`, on boards that coverage steers into corners.
#include "nqueens/run/solvers.hpp"

#include "fuzz/target.hpp"
#include "nqueens/black_rows.hpp"

namespace {

using namespace nqueens;

constexpr int kLargestSize = 9;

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

}  // namespace

void fuzz(const std::string& input) {
  const Board board = board_from(input);
  const auto expected = count(board, {.solver = "reference", .threads = 1}).count;
  for (const Solver& solver : solvers()) {
    for (const support::Isa& isa : support::supported_isas()) {
      if (!solver.vectorised && isa.family != "scalar") continue;
      const auto plan = solver.make_plan(board, isa);
      Count total = 0;
      for (Unit unit = 0; unit < plan->units(); ++unit) {
        const Count subtotal = plan->count(unit, {});
        if (isa.family == "scalar") require(subtotal == plan->recount(unit, {}));
        total += subtotal;
      }
      require(total == expected);
    }
  }
}
