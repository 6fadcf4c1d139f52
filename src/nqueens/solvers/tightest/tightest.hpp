// The solver for tight boards. Every row and every column needs a queen, so it may branch on any of
// them, and takes the one with the fewest squares left. Forced queens then cost no branching, and a
// line without squares ends a branch at once, wherever on the board it lies.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "nqueens/core/board.hpp"
#include "nqueens/core/plan.hpp"

namespace nqueens {

std::unique_ptr<Plan> make_tightest_plan(const Board& board, const support::Isa& isa);

// The nodes of a count up to N = 32, from a sample that is the same on every machine.
Count estimate_tightest_nodes(const Board& board);

// Whether a constrained board is too large or too tight for `split` and `bitmask`.
bool suits_tightest(const Board& board);

namespace tightest {

// A row or column to fill, and the places along it that remain.
struct Line {
  bool is_column = false;
  int index = 0;
  std::uint64_t places = 0;
};

// A board with some queens on it, and all the queens that those force.
class Position {
 public:
  Position() = default;
  explicit Position(const Board& board);

  bool is_solved() const { return free_rows_ == 0; }

  // The tightest line: of equals a row before a column, then the most central. It has no places if
  // the position is solved or hopeless.
  const Line& line() const { return line_; }

  // The queens so far, in the rows that are not free.
  const QueenColumns& queens() const { return queens_; }
  std::uint64_t free_rows() const { return free_rows_; }

  // Becomes `parent` with a queen at that place on its tightest line.
  void descend(const Position& parent, int place);

 private:
  struct Taken;

  void put(int row, std::uint64_t queen, Taken& taken);
  void settle(const std::uint64_t* before, Taken taken);
  std::uint64_t rows_meeting(std::uint64_t columns) const;
  Line tightest_line() const;

  std::array<std::uint64_t, Board::kMaxSize> squares_{};  // what remains of each free row
  std::uint64_t free_rows_ = 0, free_columns_ = 0;
  Line line_;
  QueenColumns queens_{};
};

// The places of the queens that lead from the empty board to a position.
using Path = std::vector<std::uint8_t>;

struct Cut {
  std::vector<Path> paths;
  std::uint64_t nodes = 0;  // that it took to find them
};

// Cuts the tree at the first depth that has `wanted` live positions, or else at its leaves. Each
// solution lies below exactly one of the paths, which come in lexicographic order.
Cut cut_tree(const Position& root, std::size_t wanted);

Position follow(Position position, const Path& path);

// A depth-first walk that can pause.
class Search {
 public:
  // With a seed it tries each line's places in an order of its own, and else from the lowest.
  explicit Search(const Position& root, std::optional<std::uint64_t> seed = std::nullopt);

  // Walks on to the next solution, which lasts until the next call. Null once the tree is done or
  // nodes() reaches the limit.
  const QueenColumns* next(std::uint64_t node_limit);

  bool is_done() const { return depth_ < 0; }
  std::uint64_t nodes() const { return nodes_; }

 private:
  struct Frame {
    Position position;
    std::uint64_t untried = 0;
  };

  int pick(std::uint64_t places);

  std::vector<Frame> stack_;
  int depth_ = 0;
  std::uint64_t nodes_ = 0;
  std::optional<std::uint64_t> random_;
};

}  // namespace tightest
}  // namespace nqueens
