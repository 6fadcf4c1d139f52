// The solvers that fill a board row by row from the top, and the plan that they share: each unit
// is the subtree below one placement of the first rows.
#pragma once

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

// The tree below `prefix`, and just its solutions. Both throw Stopped.
Searched search_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop);
Count count_bitmask(const Board& board, Prefix prefix, const std::stop_token& stop);

inline NextRow row_after(Prefix prefix) {
  NextRow next;
  for (const int column : prefix) next = next.after(bit(column));
  return next;
}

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

// Ledgers store the units of these two, as docs/units.md defines them.
std::unique_ptr<Plan> make_first_row_plan(const Board& board, const support::Isa& isa);
std::unique_ptr<Plan> make_bitmask_plan(const Board& board, const support::Isa& isa);

}  // namespace nqueens
