#include "nqueens/backtrack/prefix_plan.hpp"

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

 private:
  // Knuth's estimator: a random path down, scaled by the number of choices at each step.
  Sample probe(Prefix root, std::mt19937_64& random, const std::stop_token& stop) const {
    std::vector<int> path(root.begin(), root.end());
    double scale = 1;
    while (board_.size() - std::ssize(path) > kProbedRows) {
      std::vector<int> choices;
      walk_reference(board_, path, stop, [&](Prefix node) {
        if (node.size() == path.size()) return Walk::kDeeper;
        choices.push_back(node.back());
        return Walk::kPast;
      });
      if (choices.empty()) return {};
      scale *= static_cast<double>(choices.size());
      path.push_back(choices[random() % choices.size()]);
    }
    const support::Stopwatch clock;
    const auto solutions = static_cast<double>(count_(board_, path, stop));
    return {.count = scale * solutions, .seconds = scale * clock.seconds()};
  }

  Board board_;
  Prefixes prefixes_;
  SubtreeCounter count_, recount_;
};

}  // namespace

std::unique_ptr<Plan> make_prefix_plan(const Board& board, Prefixes prefixes, SubtreeCounter count,
                                       SubtreeCounter recount) {
  return std::make_unique<PrefixPlan>(board, std::move(prefixes), count, recount);
}

}  // namespace nqueens
