// The `bitmask` solver: a RowSearch below each of some thousand prefixes, of which one of two
// mirror images stands for both.
#include "nqueens/solvers/rows/rows.hpp"

#include <algorithm>

namespace nqueens {
namespace {

// These two define the units, so a change needs a new plan version.
constexpr Unit kEnoughUnits = 16384;  // 64 for each of 256 cores
constexpr int kLeastRowsInUnit = 10;  // smaller units would cost more to hand out than to count

}  // namespace

Searched search_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop) {
  const int last_row = board.size() - 1;
  if (std::ssize(prefix) > last_row) return {.solutions = 1};
  Searched searched;
  for (RowSearch search(board, prefix, board.size()); !search.is_done();) {
    std::uint64_t found = 0;
    searched.nodes += search.advance(stop, [&](std::ptrdiff_t row, std::uint64_t /*queen*/) {
      found += row == last_row;
      return true;
    });
    searched.solutions += found;
  }
  return searched;
}

Count count_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop) {
  return search_bitmask(board, prefix, stop).solutions;
}

std::unique_ptr<Plan> make_bitmask_plan(const Board& board, const support::Isa& /*isa*/) {
  const int deepest = std::max(board.size() - kLeastRowsInUnit, std::min(board.size(), 1));
  Prefixes prefixes = Prefixes::root();
  while (prefixes.depth() < deepest && prefixes.size() < kEnoughUnits)
    prefixes = prefixes.one_row_deeper(board, Mirror::kUse);
  return make_prefix_plan(board, std::move(prefixes), count_bitmask, count_reference);
}

}  // namespace nqueens
