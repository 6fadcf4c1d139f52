// The units of the `tightest` solver, and the estimate by which `auto` chooses it.
//
// Unit i is the i-th position at the first depth of the tree that has 4096 live ones, and its
// subtotal is the number of solutions that hold that position's queens. Ledgers depend on this, and
// so on the choice of the tightest line.
#include "nqueens/solvers/tightest/tightest.hpp"

#include <bit>
#include <random>

#include "nqueens/core/bits.hpp"
#include "nqueens/core/board.hpp"
#include "nqueens/core/tree_size.hpp"
#include "support/stopwatch.hpp"

namespace nqueens {
namespace {

using tightest::Position;
using tightest::Search;

constexpr std::size_t kWantedUnits = 4096;
constexpr std::uint64_t kNodesPerPoll = 4096;
constexpr int kSpotRows = 16;  // a spot check leaves so many free

// The solutions among the next few nodes.
std::uint64_t count_some(Search& search, const std::stop_token& stop) {
  poll(stop);
  std::uint64_t found = 0;
  for (const std::uint64_t limit = search.nodes() + kNodesPerPoll; search.next(limit);) ++found;
  return found;
}

struct TreeSize {
  double nodes = 0, solutions = 0;
};

// Returns the number of places that it had to choose from.
int step_at_random(Position& position, std::mt19937_64& random) {
  std::uint64_t places = position.line().places;
  const int choices = std::popcount(places);
  for (auto skip = random() % choices; skip > 0; --skip) pop_lowest(places);
  position.descend(Position(position), pop_lowest(places));
  return choices;
}

// Knuth's unbiased estimate, from one random walk to a leaf.
TreeSize probe(Position position, std::mt19937_64& random) {
  TreeSize size;
  double width = 1;
  while (position.line().places) size.nodes += width *= step_at_random(position, random);
  if (position.is_solved()) size.solutions = width;
  return size;
}

// The plain method: Board::place on the row with the fewest squares.
Count count_plainly(const Board& board, std::uint64_t free_rows, const std::stop_token& stop) {
  if (!free_rows) return 1;
  poll(stop);
  int best = std::countr_zero(free_rows);
  std::uint64_t columns = 0;
  for (std::uint64_t rows = free_rows; rows;) {
    const int row = pop_lowest(rows);
    columns |= board.allowed(row);
    if (std::popcount(board.allowed(row)) < std::popcount(board.allowed(best))) best = row;
  }
  if (std::popcount(columns) < std::popcount(free_rows)) return 0;

  Count sum = 0;
  for (std::uint64_t open = board.allowed(best); open;)
    sum += count_plainly(Board(board).place(best, pop_lowest(open)), free_rows ^ bit(best), stop);
  return sum;
}

class TightestPlan : public Plan {
 public:
  explicit TightestPlan(const Board& board)
      : board_(board), root_(board), cut_(cut_tree(root_, kWantedUnits)) {}

  Unit units() const override { return cut_.paths.size(); }

  Count count(Unit unit, const std::stop_token& stop) const override {
    return count_from(start(unit), stop);
  }

  Count recount(Unit unit, const std::stop_token& stop) const override {
    return recount_from(start(unit), stop);
  }

  std::optional<Count> nodes_above_units() const override { return cut_.nodes; }

  Count nodes_in(Unit unit, const std::stop_token& stop) const override {
    Search search(start(unit));
    while (!search.is_done()) count_some(search, stop);
    return search.nodes();
  }

  SpotCheck spot_check(Unit unit, std::uint64_t seed, const std::stop_token& stop) const override {
    std::mt19937_64 random(seed);
    Position position = start(unit);
    while (position.line().places && std::popcount(position.free_rows()) > kSpotRows)
      step_at_random(position, random);
    if (!position.line().places && !position.is_solved()) return {};
    return {count_from(position, stop), recount_from(position, stop)};
  }

  // Half of the time goes to the search itself, which either ends or gives the time of a node. The
  // other half goes to random walks.
  Sample sample(Unit unit, std::uint64_t seed, double seconds,
                const std::stop_token& stop) const override {
    const support::Stopwatch clock;
    const Position position = start(unit);
    Search search(position);
    std::uint64_t found = 0;
    do found += count_some(search, stop);
    while (!search.is_done() && clock.seconds() < seconds / 2);
    if (search.is_done()) return {static_cast<double>(found), clock.seconds()};
    const double node_seconds = clock.seconds() / static_cast<double>(search.nodes());

    // The number of walks is fixed ahead, since stopping by the clock would favour long ones.
    const std::uint64_t walks = search.nodes() / board_.size();
    std::mt19937_64 random(seed);
    Sample mean;
    for (std::uint64_t walk = 0; walk < walks; ++walk) {
      poll(stop);
      const TreeSize size = probe(position, random);
      mean.count += size.solutions / static_cast<double>(walks);
      mean.seconds += size.nodes * node_seconds / static_cast<double>(walks);
    }
    return mean;
  }

  Memory memory() const override {
    return {.shared = cut_.paths.size() * (sizeof(tightest::Path) + Board::kMaxSize),
            .per_thread = (Board::kMaxSize + 2) * sizeof(Position)};
  }

 private:
  Position start(Unit unit) const { return follow(root_, cut_.paths.at(unit)); }

  static Count count_from(const Position& position, const std::stop_token& stop) {
    Count sum = 0;
    for (Search search(position); !search.is_done();) sum += count_some(search, stop);
    return sum;
  }

  Count recount_from(const Position& position, const std::stop_token& stop) const {
    Board board = board_;
    for (int row = 0; row < board.size(); ++row)
      if (!(position.free_rows() & bit(row))) board.place(row, position.queens()[row]);
    return count_plainly(board, first_bits(board.size()), stop);
  }

  Board board_;
  Position root_;
  tightest::Cut cut_;
};

}  // namespace

std::unique_ptr<Plan> make_tightest_plan(const Board& board, const support::Isa& /*isa*/) {
  return std::make_unique<TightestPlan>(board);
}

Count estimate_tightest_nodes(const Board& board) {
  const auto expand = [](const Position& parent, std::vector<Position>& live) {
    for (std::uint64_t places = parent.line().places; places;) {
      live.emplace_back().descend(parent, pop_lowest(places));
      if (!live.back().line().places) live.pop_back();
    }
    return std::popcount(parent.line().places);
  };
  return estimate_nodes(std::vector{Position(board)}, 1, expand);
}

bool suits_tightest(const Board& board) {
  constexpr int kLargestForOthers = 32;
  const int size = board.size();
  if (size > kLargestForOthers) return true;
  if (3 * allowed_squares(board) >= 2 * size * size || has_one_colour_per_row(board)) return false;

  // `split` works through about 2^N sets of rows however few the solutions are, and spends on each
  // the time of some 16 nodes here.
  return estimate_tightest_nodes(board) < Count{16} << size;
}

}  // namespace nqueens
