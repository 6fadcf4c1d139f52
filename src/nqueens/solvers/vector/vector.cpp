// The units of the `vector` solver. Each is a border and, on a large board, the queens of the first
// inner rows. Those are the digits of the unit's number, so that millions of units need no memory.
#include "nqueens/solvers/vector/vector.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdlib>
#include <optional>
#include <random>
#include <span>
#include <tuple>
#include <vector>

#include "nqueens/core/bits.hpp"
#include "nqueens/core/tree_size.hpp"
#include "nqueens/solvers/rows/rows.hpp"
#include "support/stopwatch.hpp"

namespace nqueens {
namespace vector {
namespace {

// Each size past this one earns an inner row. It defines the units, so a change needs a new plan
// version.
constexpr int kLargestPlainSize = 23;

// Sampling leaves this many rows to the kernel: enough that its batches are full nearly throughout.
constexpr std::size_t kSampledRows = 15;

// The queens on a board's four outer lines. Turning or mirroring a solution turns or mirrors its
// border, so the symmetry is settled here, once, and the search never has to think of it.
struct Border {
  std::uint8_t top, bottom;  // the columns of the queens in the first and the last row
  std::uint8_t left, right;  // the rows of the queens in the first and the last column
  std::uint8_t weight;       // the number of borders that this one stands for

  // A queen in a corner lies on two lines, and is listed twice.
  std::array<Square, 4> queens(int size) const {
    return {{{0, top}, {size - 1, bottom}, {left, 0}, {right, size - 1}}};
  }
};

using Places = std::array<int, 4>;  // top, bottom, left, right

bool fits(const Board& board, Square queen, std::initializer_list<Square> others) {
  return (board.allowed(queen.row) & bit(queen.column)) &&
         std::ranges::none_of(others, [queen](Square other) { return attacks(queen, other); });
}

// The size of a border's symmetry class if it is the one to search, and else 0. That is the one
// whose top queen is nearest the middle: it attacks the most of the rows that are filled first.
int class_weight(const Places& border, int last) {
  const auto rank = [last](const Places& places) {
    return std::tuple(std::abs(2 * places[0] - last), places);
  };
  int fixed = 0;
  Places image = border;
  for (int step = 0; step < 8; ++step) {
    // Mirroring and transposing by turns goes through all eight images.
    const auto [top, bottom, left, right] = image;
    image = step % 2 ? Places{left, right, top, bottom}
                     : Places{last - top, last - bottom, right, left};
    if (rank(image) < rank(border)) return 0;
    fixed += image == border;
  }
  return 8 / fixed;
}

// The borders whose queens stand on allowed squares and leave each other in peace, in the order of
// (top, bottom, left, right). On an open board, one of each symmetry class stands for all of it.
std::vector<Border> list_borders(const Board& board) {
  const int last = board.size() - 1;
  const bool symmetric = board.is_open();
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  std::vector<Border> borders;
  for (Square top{0, 0}; top.column <= last; ++top.column) {
    if (!fits(board, top, {})) continue;
    for (Square bottom{last, 0}; bottom.column <= last; ++bottom.column) {
      if (!fits(board, bottom, {top})) continue;
      for (Square left{0, 0}; left.row <= last; ++left.row) {
        if (!fits(board, left, {top, bottom})) continue;
        for (Square right{0, last}; right.row <= last; ++right.row) {
          const Places places = {top.column, bottom.column, left.row, right.row};
          const int weight = symmetric ? class_weight(places, last) : 1;
          if (weight == 0 || !fits(board, right, {top, bottom, left})) continue;
          borders.push_back(
              {byte(places[0]), byte(places[1]), byte(places[2]), byte(places[3]), byte(weight)});
        }
      }
    }
  }
  return borders;
}

// Takes a queen's row away, and the squares that it attacks.
void place(FreeRows& rows, Square queen) {
  std::erase_if(rows, [queen](const FreeRow& row) { return row.index == queen.row; });
  const std::uint64_t column = bit(queen.column);
  for (FreeRow& row : rows) {
    const int distance = std::abs(row.index - queen.row);
    row.squares &= ~(column | column << distance | column >> distance);
  }
}

// Places random queens until kSampledRows are left, and adds them to `queens`. Returns the number
// of such placements that this one stands for (Knuth's estimator), which is 0 at a dead end.
double descend(FreeRows& rows, std::vector<Square>& queens, std::mt19937_64& random) {
  double branches = 1;
  while (rows.size() > kSampledRows) {
    auto [index, squares] = rows.front();
    const int choices = std::popcount(squares);
    if (choices == 0) return 0;
    for (auto skipped = random() % choices; skipped > 0; --skipped) pop_lowest(squares);
    queens.push_back({index, pop_lowest(squares)});
    place(rows, queens.back());
    branches *= choices;
  }
  return branches;
}

// One step of the kernel, for a single board. Returns the number of queens that it tried.
int expand(const FreeRows& rows, std::vector<FreeRows>& live) {
  if (rows.size() < 2) return 0;
  for (std::uint32_t open = rows.front().squares; open;) {
    FreeRows child = rows;
    place(child, {rows.front().index, pop_lowest(open)});
    std::uint32_t least = ~0U, columns = 0;
    for (const FreeRow& row : std::span(child).first(std::min<int>(child.size(), kLookAhead))) {
      least = std::min(least, row.squares);
      columns |= row.squares;
    }
    if (least && (child.size() > kLookAhead || std::popcount(columns) >= std::ssize(child)))
      live.push_back(std::move(child));
  }
  return std::popcount(rows.front().squares);
}

class VectorPlan : public Plan {
 public:
  VectorPlan(const Board& board, const support::Isa& isa)
      : board_(board), isa_(isa), borders_(list_borders(board)) {
    const int size = board.size();
    for (int digits = 0; digits < size - kLargestPlainSize; ++digits)
      if (!borders_.empty() && borders_.size() * units_per_border_ * size <= kMaxUnits)
        units_per_border_ *= size;
  }

  Unit units() const override { return static_cast<Unit>(borders_.size()) * units_per_border_; }

  // The work grows like the number of solutions. Simkin showed that an open board has about
  // (0.143 N)^N, which gives each allowed square its worth.
  double cost(Unit unit) const override {
    constexpr double kWorthOfSquare = 0.143, kOverhead = 0.01;
    const std::optional<FreeRows> rows = free_rows(unit);
    if (!rows) return kOverhead;
    double solutions = 1;
    for (const FreeRow& row : *rows) solutions *= kWorthOfSquare * std::popcount(row.squares);
    return kOverhead + solutions;
  }

  Count count(Unit unit, const std::stop_token& stop) const override {
    const std::optional<FreeRows> rows = free_rows(unit);
    return rows ? border(unit).weight * complete(*rows, isa_, stop).solutions : 0;
  }

  Count recount(Unit unit, const std::stop_token& stop) const override {
    return border(unit).weight * count_plainly(queens(unit), stop);
  }

  std::optional<Count> nodes_above_units() const override { return units(); }

  Count nodes_in(Unit unit, const std::stop_token& stop) const override {
    const std::optional<FreeRows> rows = free_rows(unit);
    return rows ? complete(*rows, isa_, stop).nodes : 0;
  }

  SpotCheck spot_check(Unit unit, std::uint64_t seed, const std::stop_token& stop) const override {
    std::mt19937_64 random(seed);
    std::vector<Square> placed = queens(unit);
    std::optional<FreeRows> rows = free_rows(unit);
    const bool is_alive = rows && descend(*rows, placed, random) > 0;
    return {is_alive ? complete(*rows, isa_, stop).solutions : 0, count_plainly(placed, stop)};
  }

  // The probe that runs past the time is left out, unless it is the only one: that keeps the mean
  // unbiased although long probes are the likelier to be cut.
  Sample sample(Unit unit, std::uint64_t seed, double seconds,
                const std::stop_token& stop) const override {
    const support::Stopwatch clock;
    const std::optional<FreeRows> rows = free_rows(unit);
    if (!rows || rows->size() <= kSampledRows)
      return {static_cast<double>(count(unit, stop)), clock.seconds()};

    std::mt19937_64 random(seed);
    Sample sum;
    int probes = 0;
    do {
      poll(stop);
      const Sample next = probe(*rows, random, stop);
      if (probes > 0 && clock.seconds() > seconds) break;
      sum = {sum.count + next.count, sum.seconds + next.seconds};
      ++probes;
    } while (clock.seconds() <= seconds);
    return {border(unit).weight * sum.count / probes, sum.seconds / probes};
  }

  Memory memory() const override { return {borders_.capacity() * sizeof(Border), kSearchBytes}; }

  // It starts from borders, since nearly all the units of a large board may be empty.
  Count estimate_nodes_in_units() const {
    const std::size_t draws = std::min(borders_.size(), kSampledNodes);
    std::vector<FreeRows> sample(draws);
    for (std::size_t draw = 0; draw < draws; ++draw)
      sample[draw] = *rows_left_by(borders_[draw * borders_.size() / draws].queens(board_.size()));
    return estimate_nodes(sample, borders_.size(), expand);
  }

 private:
  const Border& border(Unit unit) const { return borders_[unit / units_per_border_]; }

  // The border's, then one for each digit. Those may attack others, and then the unit is empty.
  std::vector<Square> queens(Unit unit) const {
    const Border& outer = border(unit);
    const Unit size = board_.size();
    const auto on_border = outer.queens(board_.size());
    std::vector<Square> all(on_border.begin(), on_border.end());
    int row = 1;
    for (Unit digit = units_per_border_ / size; digit > 0; digit /= size, ++row) {
      while (row == outer.left || row == outer.right) ++row;
      all.push_back({row, static_cast<int>(unit / digit % size)});
    }
    return all;
  }

  // What the unit's queens leave to search, or nothing if they cannot stand together.
  std::optional<FreeRows> free_rows(Unit unit) const { return rows_left_by(queens(unit)); }

  std::optional<FreeRows> rows_left_by(std::span<const Square> placed) const {
    FreeRows rows(board_.size());
    for (int row = 0; row < board_.size(); ++row)
      rows[row] = {row, static_cast<std::uint32_t>(board_.allowed(row))};
    for (const Square queen : placed) {
      const auto row = std::ranges::find(rows, queen.row, &FreeRow::index);
      if (row == rows.end()) continue;  // a corner's queen, for the second time
      if (!(row->squares & bit(queen.column))) return std::nullopt;
      place(rows, queen);
    }
    return rows;
  }

  Count count_plainly(const std::vector<Square>& placed, const std::stop_token& stop) const {
    Board board = board_;
    for (const Square queen : placed) board.place(queen.row, queen.column);
    return count_bitmask(board, {}, stop);
  }

  Sample probe(FreeRows rows, std::mt19937_64& random, const std::stop_token& stop) const {
    std::vector<Square> placed;
    const double branches = descend(rows, placed, random);
    if (branches == 0) return {};
    const support::Stopwatch clock;
    const auto solutions = static_cast<double>(complete(rows, isa_, stop).solutions);
    return {branches * solutions, branches * clock.seconds()};
  }

  Board board_;
  support::Isa isa_;
  std::vector<Border> borders_;
  Unit units_per_border_ = 1;
};

}  // namespace
}  // namespace vector

std::unique_ptr<Plan> make_vector_plan(const Board& board, const support::Isa& isa) {
  assert(board.size() <= vector::kMaxSize);
  // These have no four lines to speak of.
  if (board.size() <= 1) return make_bitmask_plan(board, isa);
  return std::make_unique<vector::VectorPlan>(board, isa);
}

VectorWork estimate_vector_work(const Board& board) {
  if (board.size() <= 1) return {};
  const vector::VectorPlan plan(board, support::choose_isa("scalar"));
  return {plan.units(), plan.estimate_nodes_in_units()};
}

}  // namespace nqueens
