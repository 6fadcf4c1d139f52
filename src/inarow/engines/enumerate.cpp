// Counts every game. They are too many to walk, so it counts the ways to reach each position, one
// number of stones at a time.
//
// A position is a set of occupied cells, and the subset of those that is the first player's;
// numbering both densely keeps two layers of the 4x4 board within 32 MB.
//
// Only the cells that are free at the start have a bit in those sets, and "first" is the player who
// moves then.
#include "inarow/engines/enumerate.hpp"

#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "inarow/detect/fast_board.hpp"
#include "inarow/game/policy.hpp"
#include "support/error.hpp"

namespace inarow {
namespace {

using Set = unsigned;

std::uint64_t factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }

// Indexed by a player's set of further stones.
template <class Board>
std::vector<char> find_winning_sets(const Board& start, const std::vector<Cell>& cells,
                                    int player) {
  std::vector<char> wins(std::size_t{1} << cells.size());
  Board board = start;
  for (Set set = 1; set < wins.size(); ++set) {
    // Under the exact rule a run counts only once all its neighbours are there: try each stone
    // as the last.
    for (Set lasts = set; lasts != 0 && !wins[set]; lasts &= lasts - 1) {
      const int last = std::countr_zero(lasts);
      board = start;
      for (Set others = set ^ 1U << last; others != 0; others &= others - 1)
        board.place(cells[std::countr_zero(others)], player);
      wins[set] = board.place(cells[last], player) == win_for(player);
    }
  }
  return wins;
}

// The sets of up to `bits` bits, by size and in increasing order.
class Subsets {
 public:
  explicit Subsets(int bits) : by_size_(bits + 1), ranks_(std::size_t{1} << bits) {
    for (Set set = 0; set < ranks_.size(); ++set) {
      std::vector<Set>& peers = by_size_[std::popcount(set)];
      ranks_[set] = static_cast<std::uint16_t>(peers.size());
      peers.push_back(set);
    }
  }

  std::size_t rank(Set set) const { return ranks_[set]; }
  Set at(int size, std::size_t rank) const { return by_size_[size][rank]; }

  std::size_t count(int bits, int size) const {
    return std::ranges::lower_bound(by_size_[size], 1U << bits) - by_size_[size].begin();
  }

 private:
  std::vector<std::vector<Set>> by_size_;
  std::vector<std::uint16_t> ranks_;
};

// The ways to reach each position with a given number of stones. Bit i of `colours` is set if the
// i-th occupied cell is the first player's.
struct Layer {
  Layer(const Subsets& subsets, int cells, int stone_count, bool gravity)
      : stones(stone_count),
        colourings(subsets.count(stones, (stones + 1) / 2)),
        ways(subsets.count(cells, stones) * colourings),
        chances(gravity ? ways.size() : 0) {}

  int stones;
  std::size_t colourings;
  std::vector<std::uint64_t> ways;
  std::vector<Weight> chances;  // without gravity all ways are equally likely
};

Set first_players_stones(Set occupied, Set colours) {
  Set stones = 0;
  for (; occupied != 0; occupied &= occupied - 1, colours >>= 1)
    stones |= occupied & -occupied & -(colours & 1);
  return stones;
}

class Enumerator {
 public:
  template <class Board>
  Enumerator(const Board& start, const std::vector<Cell>& cells, std::size_t stones)
      : cells_(static_cast<int>(cells.size())),
        player_(static_cast<int>(stones % 2)),
        gravity_(start.rules().gravity),
        subsets_(cells_) {
    // On the empty board, the same sets win for both players.
    wins_[0] = find_winning_sets(start, cells, player_);
    wins_[1] = stones == 0 ? wins_[0] : find_winning_sets(start, cells, 1 - player_);
    for (int i = 0; gravity_ && i < cells_; ++i)
      if (const auto below = std::ranges::find(cells, step(cells[i], kColumn, 1));
          below != cells.end())
        supports_[i] = 1U << (below - cells.begin());
  }

  Enumeration run() {
    Layer layer(subsets_, cells_, 0, gravity_);
    layer.ways[0] = 1;
    if (gravity_) layer.chances[0] = common_denominator();
    for (int stones = 0; stones <= cells_; ++stones) {
      Layer next(subsets_, cells_, std::min(stones + 1, cells_), gravity_);
      for (std::size_t i = 0; i < layer.ways.size(); ++i)
        if (layer.ways[i] != 0) visit(layer, i, next);
      layer = std::move(next);
    }
    return totals_;
  }

 private:
  Set legal_moves(Set occupied) const {
    Set moves = ~occupied & ((1U << cells_) - 1);
    for (int i = 0; gravity_ && i < cells_; ++i)
      if ((supports_[i] & ~occupied) != 0) moves &= ~(1U << i);
    return moves;
  }

  // A game that fills the board chooses among each number of open columns at least once.
  Weight common_denominator() const {
    const int columns = std::popcount(legal_moves(0));
    int multiple = 1;
    for (int open = 2; open <= columns; ++open) multiple = std::lcm(multiple, open);
    Weight product = factorial(columns);
    for (int ply = columns; ply < cells_; ++ply) product *= multiple;
    return product;
  }

  void visit(const Layer& layer, std::size_t index, Layer& next) {
    const std::uint64_t ways = layer.ways[index];
    const Set occupied = subsets_.at(layer.stones, index / layer.colourings);
    const Set colours = subsets_.at((layer.stones + 1) / 2, index % layer.colourings);
    const Set firsts = first_players_stones(occupied, colours);
    const int mover = layer.stones % 2;
    const bool won = wins_[1 - mover][mover == 1 ? firsts : occupied ^ firsts];
    ++totals_.positions;
    if (won || layer.stones == cells_) {
      const Result result = won ? win_for((1 - mover) ^ player_) : Result::kDraw;
      totals_.games[result] += ways;
      totals_.odds[result] +=
          gravity_ ? layer.chances[index] : Weight{ways} * factorial(cells_ - layer.stones);
      return;
    }
    // Counting the free cells as they pass spares a popcount, which portable code lacks.
    const Set moves = legal_moves(occupied);
    int free_below = 0;
    for (Set free = ~occupied; (free & moves) != 0; free &= free - 1, ++free_below) {
      const int cell = std::countr_zero(free);
      if ((moves >> cell & 1) == 0) continue;
      const Set slot = 1U << (cell - free_below);
      const Set widened = (colours & -slot) << 1 | (mover == 0 ? slot : 0) | (colours & (slot - 1));
      const std::size_t child =
          subsets_.rank(occupied | 1U << cell) * next.colourings + subsets_.rank(widened);
      next.ways[child] += ways;
      if (gravity_) next.chances[child] += layer.chances[index] / std::popcount(moves);
    }
  }

  int cells_, player_;
  bool gravity_;
  std::array<Set, kMaxEnumeratedCells> supports_{};  // the cell that each needs below it
  std::array<std::vector<char>, 2> wins_;
  Subsets subsets_;
  Enumeration totals_;
};

// `weight` is the chance of this position, times a common denominator.
void add_odds(const ReferenceBoard& board, int ply, Weight weight,
              const std::array<Policy, 2>& policies, Outcomes& odds) {
  const int player = ply % 2;
  const std::optional<Cell> forced = forced_move(board, player, policies[player]);
  const std::vector<Cell> moves = forced ? std::vector{*forced} : legal_moves(board);
  weight /= moves.size();
  for (const Cell cell : moves) {
    ReferenceBoard next = board;
    const Result result = next.place(cell, player);
    if (result == Result::kUnfinished) {
      add_odds(next, ply + 1, weight, policies, odds);
    } else {
      odds[result] += weight;
    }
  }
}

}  // namespace

template <class Board>
Enumeration enumerate(const Board& empty, const std::vector<Cell>& from) {
  Board board = empty;
  for (int ply = 0; const Cell cell : from) board.place(cell, ply++ % 2);
  std::vector<Cell> cells;
  for (int index = 0; index < cell_count(board.rules()); ++index)
    if (const Cell cell = cell_at(board.rules(), index); board.is_free(cell)) cells.push_back(cell);
  if (cells.size() > kMaxEnumeratedCells)
    support::refuse("enumerate takes up to {} cells that are free, not {}; use selfplay for more",
                    kMaxEnumeratedCells, cells.size());
  return Enumerator(board, cells, from.size()).run();
}

template Enumeration enumerate(const ReferenceBoard&, const std::vector<Cell>&);
template Enumeration enumerate(const FastBoard&, const std::vector<Cell>&);

Outcomes exact_odds(const Rules& rules, Policy first, Policy second) {
  Outcomes odds;
  Weight whole = factorial(cell_count(rules));
  for (int ply = 0; rules.gravity && ply < cell_count(rules); ++ply)
    whole *= factorial(rules.width);
  add_odds(ReferenceBoard(rules), 0, whole, {first, second}, odds);
  return odds;
}

std::string format_fraction(Weight part, Weight whole) {
  Weight common = whole;  // std::gcd takes no 128 bits
  for (Weight rest = part; rest != 0;) common = std::exchange(rest, common % rest);
  return fmt::format("{}/{}", part / common, whole / common);
}

}  // namespace inarow
