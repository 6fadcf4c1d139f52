// The Plan of `split`: a unit is a walk, and a portion of it is one stripe of its tables.
#include "nqueens/solvers/split/split.hpp"

#include "nqueens/core/board.hpp"
#include "nqueens/solvers/split/counting/tuning.hpp"
#include "nqueens/solvers/split/counting/walker.hpp"
#include "nqueens/solvers/split/gpu/counter.hpp"
#include "nqueens/solvers/split/units/recount.hpp"

namespace nqueens::split {
namespace {

class SplitPlan final : public Plan {
 public:
  SplitPlan(const Board& board, Ranking ranking, const support::Isa& isa, const Tuning& tuning)
      : n_(board.size()),
        wanted_(tuning),
        shared_(board, ranking, isa, tuning),
        workspaces_(std::ref(shared_)) {
    fit_memory(UINT64_MAX, 1);
    for (Unit unit = 0; unit < units(); ++unit) {
      const int k = walks_.k(unit);
      const Half key = walks_.key(unit);
      if (key < step_costs_[k].size()) continue;  // keys rise within a k
      step_costs_[k].resize(key + 1, step_seconds(Layout(shared_, k, key)));
    }
  }

  Unit units() const override { return walks_.size(); }

  // Neighbouring walks are made of the same families. A run keeps enough batches to scatter.
  Unit batch() const override { return std::clamp<Unit>(units() / 128, 1, 256); }

  double cost(Unit unit) const override {
    return walks_.steps(unit) * step_costs_[walks_.k(unit)][walks_.key(unit)];
  }

  bool suits_gpus() const override { return shared_.board.is_open(); }
  std::unique_ptr<Device> open_gpu(int index) const override {
    return split::open_gpu(shared_, index);
  }

  int portions(Unit unit) const override {
    return Layout(shared_, walks_.k(unit), walks_.key(unit)).stripes;
  }

  Work count_portion(Unit unit, int portion, const std::stop_token& stop) const override {
    const bool as_tasks = cost(unit) >= shared_.tuning.task_seconds;
    return split::count_stripe(shared_, walks_.at(unit), portion, as_tasks, workspaces_, stop);
  }

  Count count(Unit unit, const std::stop_token& stop) const override {
    Work total;
    for (int portion = 0, all = portions(unit); portion < all; ++portion)
      total += count_portion(unit, portion, stop);
    return total.count;
  }

  Count recount(Unit unit, const std::stop_token& stop) const override {
    return recount_with_progress(unit, {}, stop).count;
  }

  double recount_cost(Unit unit) const override {
    return recount_nodes(shared_.board, walks_.at(unit));
  }

  Work recount_with_progress(Unit unit, const OnAdvance& advance,
                             const std::stop_token& stop) const override {
    return split::recount(shared_.board, walks_.at(unit), advance, stop);
  }

  SpotCheck spot_check(Unit unit, std::uint64_t seed, const std::stop_token& stop) const override {
    return split::spot_check(shared_, walks_.at(unit), seed, workspaces_.local(), stop);
  }

  Sample sample(Unit unit, std::uint64_t seed, double seconds,
                const std::stop_token& stop) const override {
    return sample_walk(shared_, walks_.at(unit), seconds, static_cast<int>(neighbours_), seed,
                       workspaces_.local(), stop);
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

  void change_route() override {
    wanted_.takes_other_route = shared_.tuning.takes_other_route = true;
    // A tile that serves one walk has no time to repay many small bundles.
    wanted_.least_bundle = shared_.tuning.least_bundle = 2 * Tuning().least_bundle;
  }

 private:
  // Each step of an even board keeps one of its two tables, and every other step of an odd board.
  double step_seconds(const Layout& layout) const {
    constexpr double kLeastSeconds = 2e-6;
    return kLeastSeconds + (n_ % 2 == 0 ? 0.5 : 0.75) *
                               (layout.table_seconds[kBlack] + layout.table_seconds[kWhite]);
  }

  int n_;
  Tuning wanted_;
  Memory memory_, recount_memory_;
  Unit neighbours_ = 1;                                       // that share tiles
  std::array<std::vector<double>, kMaxHalf + 1> step_costs_;  // by k and key
  BoardState shared_;
  const Walks& walks_ = shared_.walks;
  mutable Workspaces workspaces_;
};

// A board without symmetry has no classes to rank, so plan 2 turns it by a quarter. That would give
// a board of one row set all of them, so such a board turns by a half.
Board turned(const Board& board) {
  const int last = board.size() - 1;
  const bool by_half = has_one_colour_per_row(board);
  Board image(board.size());
  for (int row = 0; row <= last; ++row) {
    for (std::uint64_t blocked = first_bits(last + 1) & ~board.allowed(row); blocked;) {
      const int column = pop_lowest(blocked);
      image.block(by_half ? last - row : column, last - (by_half ? column : row));
    }
  }
  return image;
}

}  // namespace

std::unique_ptr<Plan> make_plan(const Board& board, const support::Isa& isa, const Tuning& tuning,
                                int version) {
  if (version == 1) return std::make_unique<SplitPlan>(board, Ranking::kRising, isa, tuning);
  return std::make_unique<SplitPlan>(turned(board), Ranking::kFalling, isa, tuning);
}

}  // namespace nqueens::split
