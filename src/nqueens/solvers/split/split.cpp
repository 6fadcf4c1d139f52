#include "nqueens/solvers/split/split.hpp"

#include "nqueens/solvers/split/units/recount.hpp"
#include "nqueens/solvers/split/walk/budget.hpp"
#include "nqueens/solvers/split/walk/sampler.hpp"

namespace nqueens::split {
namespace {

class SplitPlan final : public Plan {
 public:
  SplitPlan(const Board& board, const support::Isa& isa, const Tuning& tuning)
      : n_(board.size()),
        wanted_(tuning),
        shared_(board, isa, tuning),
        workspaces_(std::ref(shared_)) {
    fit_memory(UINT64_MAX, 1);
    for (Unit unit = 0; unit < units(); ++unit) {
      const int k = walks_.k(unit);
      const Half key = walks_.key(unit);
      if (key < step_costs_[k].size()) continue;  // keys rise within a k
      const ColumnSets& columns = shared_.columns[k];
      step_costs_[k].resize(key + 1,
                            step_seconds(n_, k, columns.wanted(0, key), columns.wanted(1, key)));
    }
  }

  Unit units() const override { return walks_.size(); }

  // Neighbouring walks are made of the same families. A run keeps enough batches to scatter.
  Unit batch() const override { return std::clamp<Unit>(units() / 128, 1, 256); }

  double cost(Unit unit) const override {
    return walks_.steps(unit) * step_costs_[walks_.k(unit)][walks_.key(unit)];
  }

  int parts(Unit unit) const override {
    return Layout(shared_, walks_.k(unit), walks_.key(unit)).parts();
  }

  Work count_part(Unit unit, int part, const std::stop_token& stop) const override {
    const bool as_tasks = cost(unit) >= shared_.tuning.task_seconds;
    return split::count_part(shared_, walks_.at(unit), part, as_tasks, workspaces_, stop);
  }

  Count count(Unit unit, const std::stop_token& stop) const override {
    Work total;
    for (int part = 0, all = parts(unit); part < all; ++part) total += count_part(unit, part, stop);
    return total.count;
  }

  Count recount(Unit unit, const std::stop_token& stop) const override {
    return split::recount(shared_.board, walks_.at(unit), stop);
  }

  Sample sample(Unit unit, std::uint64_t seed, double seconds,
                const std::stop_token& stop) const override {
    return sample_walk(shared_, walks_.at(unit), seconds / cost(unit),
                       static_cast<int>(neighbours_), seed, workspaces_.local(), stop);
  }

  Memory memory() const override { return memory_; }
  Memory recount_memory() const override { return recount_memory_; }

  void fit_memory(std::uint64_t limit, int threads) override {
    const Budget budget(n_, units(), wanted_, limit, threads);
    shared_.tuning = budget.tuning;
    shared_.cache.set_budget(budget.cache_bytes);
    memory_ = budget.memory;
    recount_memory_ = budget.recount_memory;
    neighbours_ = budget.keeps_every_tile ? units() : batch();
  }

 private:
  int n_;
  Tuning wanted_;
  Memory memory_, recount_memory_;
  Unit neighbours_ = 1;                                       // that share tiles
  std::array<std::vector<double>, kMaxHalf + 1> step_costs_;  // by k and key
  Shared shared_;
  const Walks& walks_ = shared_.walks;
  mutable Workspaces workspaces_;
};

}  // namespace

std::unique_ptr<Plan> make_plan(const Board& board, const support::Isa& isa, const Tuning& tuning) {
  return std::make_unique<SplitPlan>(board, isa, tuning);
}

}  // namespace nqueens::split
