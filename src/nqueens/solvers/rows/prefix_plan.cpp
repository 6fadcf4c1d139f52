// Cuts the row-by-row tree into prefixes, and counts, samples and spot-checks the units below them.
#include "nqueens/solvers/rows/rows.hpp"

#include <algorithm>
#include <random>

#include "support/stopwatch.hpp"

namespace nqueens {
namespace {

// A probe counts this many rows in full: enough to time, and well under a millisecond.
constexpr int kProbedRows = 11;
constexpr double kProbesPerSecond = 2000, kMostProbes = 64;

class PrefixPlan final : public Plan {
 public:
  PrefixPlan(const Board& board, Prefixes prefixes, SubtreeCounter counter,
             SubtreeCounter recounter)
      : board_(board), prefixes_(std::move(prefixes)), count_(counter), recount_(recounter) {}

  Unit units() const override { return prefixes_.size(); }

  Count count(Unit unit, const std::stop_token& stop) const override {
    return prefixes_.weight(unit) * count_(board_, prefixes_[unit], stop);
  }

  Count recount(Unit unit, const std::stop_token& stop) const override {
    return prefixes_.weight(unit) * recount_(board_, prefixes_[unit], stop);
  }

  std::optional<Count> nodes_above_units() const override { return prefixes_.nodes(); }

  Count nodes_in(Unit unit, const std::stop_token& stop) const override {
    return search_bitmask(board_, prefixes_[unit], stop).nodes;
  }

  // The number of probes is fixed beforehand: stopping by the clock would favour the quick ones.
  Sample sample(Unit unit, std::uint64_t seed, double seconds,
                const std::stop_token& stop) const override {
    const double most = board_.size() - prefixes_.depth() <= kProbedRows ? 1 : kMostProbes;
    const int probes = static_cast<int>(std::clamp(seconds * kProbesPerSecond, 1.0, most));
    std::mt19937_64 random(seed);
    Sample mean;
    for (int i = 0; i < probes; ++i) {
      const Sample one = probe(prefixes_[unit], random, stop);
      mean.count += one.count * prefixes_.weight(unit) / probes;
      mean.seconds += one.seconds / probes;
    }
    return mean;
  }

  SpotCheck spot_check(Unit unit, std::uint64_t seed, const std::stop_token& stop) const override {
    std::mt19937_64 random(seed);
    std::vector<int> path(prefixes_[unit].begin(), prefixes_[unit].end());
    descend(path, random, stop);
    return {count_(board_, path, stop), recount_(board_, path, stop)};
  }

 private:
  // Adds random queens until kProbedRows are left. Returns the number of such paths that this one
  // stands for (Knuth's estimator), which is 0 at a dead end.
  double descend(std::vector<int>& path, std::mt19937_64& random,
                 const std::stop_token& stop) const {
    double scale = 1;
    while (board_.size() - std::ssize(path) > kProbedRows) {
      std::vector<int> choices;
      walk_reference(board_, path, stop, [&](Prefix node) {
        if (node.size() == path.size()) return Next::kDeeper;
        choices.push_back(node.back());
        return Next::kPast;
      });
      if (choices.empty()) return 0;
      scale *= static_cast<double>(choices.size());
      path.push_back(choices[random() % choices.size()]);
    }
    return scale;
  }

  Sample probe(Prefix root, std::mt19937_64& random, const std::stop_token& stop) const {
    std::vector<int> path(root.begin(), root.end());
    const double scale = descend(path, random, stop);
    if (scale == 0) return {};
    const support::Stopwatch clock;
    const auto solutions = static_cast<double>(count_(board_, path, stop));
    return {.count = scale * solutions, .seconds = scale * clock.seconds()};
  }

  Board board_;
  Prefixes prefixes_;
  SubtreeCounter count_, recount_;
};

bool is_own_mirror(const Board& board) {
  for (int row = 0; row < board.size(); ++row)
    if (board.allowed(row) != reversed(board.allowed(row), board.size())) return false;
  return true;
}

}  // namespace

Prefixes Prefixes::root() {
  Prefixes root(0);
  root.add({}, 1);
  return root;
}

// Only a prefix that is still its own image, and so has weight 1, has children that are twins.
Prefixes Prefixes::one_row_deeper(const Board& board, Mirror mirror) const {
  const int last = board.size() - 1;
  const bool halve = mirror == Mirror::kUse && is_own_mirror(board);
  Prefixes children(depth_ + 1);
  std::vector<int> child(depth_ + 1);
  for (Unit parent = 0; parent < size(); ++parent) {
    std::ranges::copy((*this)[parent], child.begin());
    const bool twins = halve && weight(parent) == 1;
    for (std::uint64_t open = row_after((*this)[parent]).safe() & board.allowed(depth_); open;) {
      const int column = child.back() = pop_lowest(open);
      if (twins && column > last - column) break;
      children.add(child, twins && column < last - column ? 2 : weight(parent));
    }
  }
  children.add_nodes(nodes_ + children.size());
  return children;
}

std::unique_ptr<Plan> make_prefix_plan(const Board& board, Prefixes prefixes, SubtreeCounter count,
                                       SubtreeCounter recount) {
  return std::make_unique<PrefixPlan>(board, std::move(prefixes), count, recount);
}

}  // namespace nqueens
