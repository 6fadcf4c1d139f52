// The plan of a row-by-row solver: each unit is the subtree below one placement of the first rows.
#pragma once

#include <cstdint>
#include <vector>

#include "nqueens/core/bits.hpp"
#include "nqueens/core/queens.hpp"
#include "nqueens/solvers/rows/reference.hpp"

namespace nqueens {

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

}  // namespace nqueens
