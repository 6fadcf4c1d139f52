#include "nqueens/split/split.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <random>

#include "nqueens/split/model.hpp"
#include "nqueens/split/recount.hpp"
#include "nqueens/split/walker.hpp"
#include "support/stopwatch.hpp"

namespace nqueens::split {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;

class SplitPlan final : public Plan {
 public:
  SplitPlan(const Board& board, const support::Isa& isa)
      : n_(board.size()),
        walks_(board),
        context_(board, walks_, isa),
        walkers_(std::ref(context_)) {
    give_cache(useful_cache());
    for (Unit unit = 0; unit < units(); ++unit) {
      const int k = std::popcount(walks_.start(unit) & kEvenLines);
      const Half key = walks_.key(unit);
      if (key < step_costs_[k].size()) continue;  // keys rise within a k
      const Columns& columns = context_.columns[k];
      step_costs_[k].resize(key + 1,
                            step_seconds(n_, k, columns.wanted(0, key), columns.wanted(1, key)));
    }
  }

  Unit units() const override { return walks_.size(); }

  // Neighbouring walks are made of the same families.
  Unit batch() const override { return std::max(1, n_ / 2); }

  double cost(Unit unit) const override {
    const int k = std::popcount(walks_.start(unit) & kEvenLines);
    return walks_.steps(unit) * step_costs_[k][walks_.key(unit)];
  }

  Count count(Unit unit, const std::stop_token& stop) const override {
    const Walk walk = walks_.at(unit);
    return walk.multiplicity * walkers_.local().count(walk, stop);
  }

  Count recount(Unit unit, const std::stop_token& stop) const override {
    return split::recount(context_.board, walks_.at(unit), stop);
  }

  Sample sample(Unit unit, std::uint64_t seed, double seconds,
                const std::stop_token& stop) const override {
    const Walk walk = walks_.at(unit);
    const Trial trial = walkers_.local().sample(walk, seconds / cost(unit), seed, stop);
    return {.count = walk.multiplicity * trial.count,
            .seconds = trial.join_seconds + trial.build_seconds / batch()};
  }

  Memory memory() const override {
    return {.shared = fixed_bytes() + cache_bytes_, .per_thread = thread_bytes()};
  }

  // The cache takes what the threads leave. A smaller one only costs time.
  void fit_memory(std::uint64_t limit, int threads) override {
    const std::uint64_t taken = fixed_bytes() + threads * thread_bytes();
    give_cache(std::min(useful_cache(), limit - std::min(limit, taken)));
  }

 private:
  // Evictions leave holes in the heap, which take up to a third of it.
  void give_cache(std::uint64_t bytes) {
    cache_bytes_ = bytes;
    context_.cache.set_budget(bytes / 3 * 2);
  }

  // The program itself, the walks, and what a run keeps for each unit.
  std::uint64_t fixed_bytes() const { return 16 * kMiB + 48 * std::uint64_t{units()}; }

  // Generous. From N = 25 on the Limits bound it, and at N = 32 the table of a recount.
  std::uint64_t thread_bytes() const {
    return kMiB * (n_ <= 16   ? 2
                   : n_ <= 20 ? 8
                   : n_ <= 22 ? 32
                   : n_ <= 24 ? 128
                   : n_ <= 28 ? 256
                              : 640);
  }

  // Up to N = 20 that is every family, and from then on those of the batches in hand.
  std::uint64_t useful_cache() const {
    return n_ <= 16 ? 24 * kMiB : n_ <= 20 ? 240 * kMiB : n_ <= 24 ? 1152 * kMiB : 1792 * kMiB;
  }

  int n_;
  std::uint64_t cache_bytes_ = 0;
  Walks walks_;
  std::array<std::vector<double>, kMaxHalf + 1> step_costs_;  // by k and key
  mutable Context context_;
  mutable tbb::enumerable_thread_specific<Walker> walkers_;
};

}  // namespace
}  // namespace nqueens::split

namespace nqueens {

std::unique_ptr<Plan> make_split_plan(const Board& board, const support::Isa& isa) {
  return std::make_unique<split::SplitPlan>(board, isa);
}

}  // namespace nqueens
