// The solvers that fill a board row by row from the top, and the plan that they share: each unit
// is the subtree below one placement of the first rows.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "nqueens/core/board.hpp"
#include "nqueens/core/plan.hpp"

namespace nqueens {

// The columns of queens that do not attack each other, in the first rows, top row first. One with
// a queen in every row is a solution.
using Prefix = std::span<const int>;

enum class Next {
  kDeeper,  // go on, through the nodes below this one
  kPast,    // go on, without them
  kEnd,
};

// Visits `root` and the nodes of the search tree below it, in lexicographic order. Throws Stopped.
void walk_reference(const Board& board, Prefix root, const std::stop_token& stop,
                    const std::function<Next(Prefix)>& visit);

// The solutions that start with `prefix`. Throws Stopped.
Count count_reference(const Board& board, Prefix prefix, const std::stop_token& stop);

inline NextRow row_after(Prefix prefix) {
  NextRow next;
  for (const int column : prefix) next = next.after(bit(column));
  return next;
}

// The nodes below a prefix in lexicographic order, by backtracking on the masks of NextRow.
//
// Whether a row has a square left cannot be predicted, and a recursion pays for each wrong guess.
// Here every step writes both the node and its child, and keeps each by moving the stack's top.
class RowSearch {
 public:
  // It fills the first `rows` rows of the board.
  RowSearch(const Board& board, Prefix prefix, int rows) {
    for (int row = 0; row < rows; ++row) allowed_[row] = board.allowed(row);
    top_ = push(stack_.data(), row_after(prefix), std::ssize(prefix));
  }
  RowSearch(const RowSearch&) = delete;
  RowSearch& operator=(const RowSearch&) = delete;

  bool is_done() const { return top_ == stack_.data(); }

  // Calls `visit(row, queen)` for the next nodes, with the queen as a bit, until it returns false
  // or a poll is due. Returns how many those were. Throws Stopped.
  int advance(const std::stop_token& stop, auto visit) {
    constexpr int kStepsBetweenPolls = 1 << 20;
    poll(stop);
    Node* top = top_;
    int steps = 0;
    while (steps < kStepsBetweenPolls && top != stack_.data()) {
      Node& node = *--top;  // a copy would be read in vectors, and wait for the scalar stores
      const std::uint64_t queen = node.untried & -node.untried;
      node.untried ^= queen;
      top += node.untried != 0;
      const bool goes_on = visit(node.row, queen);
      top = push(top, node.next.after(queen), node.row + 1);
      ++steps;
      if (!goes_on) break;
    }
    top_ = top;
    return steps;
  }

 private:
  // A row with squares still to try.
  struct Node {
    NextRow next;
    std::uint64_t untried;
    std::ptrdiff_t row;
  };

  Node* push(Node* top, NextRow next, std::ptrdiff_t row) const {
    const std::uint64_t open = next.safe() & allowed_[row];
    *top = {next, open, row};
    return top + (open != 0);
  }

  std::array<std::uint64_t, Board::kMaxSize + 1> allowed_{};
  std::array<Node, Board::kMaxSize + 1> stack_;
  Node* top_;
};

// The tree below `prefix`, and just its solutions. Both throw Stopped.
Searched search_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop);
Count count_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop);

// On a board that is its own mirror image, one of two twin prefixes can stand for both.
enum class Mirror { kIgnore, kUse };

// Prefixes of one depth. Each has a weight: the number of prefixes that it stands for.
class Prefixes {
 public:
  explicit Prefixes(int depth) : depth_(depth) {}

  // The empty prefix.
  static Prefixes root();

  // All their children.
  Prefixes one_row_deeper(const Board& board, Mirror mirror) const;

  void add(Prefix prefix, int weight) {
    columns_.insert(columns_.end(), prefix.begin(), prefix.end());
    weights_.push_back(weight);
  }

  // The nodes that it took to find them.
  void add_nodes(std::uint64_t more) { nodes_ += more; }
  std::uint64_t nodes() const { return nodes_; }

  int depth() const { return depth_; }
  Unit size() const { return static_cast<Unit>(weights_.size()); }
  Prefix operator[](Unit unit) const { return Prefix(columns_).subspan(unit * depth_, depth_); }
  int weight(Unit unit) const { return weights_[unit]; }

 private:
  int depth_;
  std::uint64_t nodes_ = 0;
  std::vector<int> columns_;
  std::vector<std::uint8_t> weights_;
};

using SubtreeCounter = Count (*)(const Board&, Prefix, const std::stop_token&);

std::unique_ptr<Plan> make_prefix_plan(const Board& board, Prefixes prefixes, SubtreeCounter count,
                                       SubtreeCounter recount);

std::unique_ptr<Plan> make_reference_plan(const Board& board, const support::Isa& isa);

// Ledgers store the units of these two, as docs/ledger.md defines them.
std::unique_ptr<Plan> make_first_row_plan(const Board& board, const support::Isa& isa);
std::unique_ptr<Plan> make_bitmask_plan(const Board& board, const support::Isa& isa);

}  // namespace nqueens
