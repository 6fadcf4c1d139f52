#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "nqueens/run/schedule.hpp"

namespace nqueens::mpi {

// The job's queue of units. The units of a batch share tables, so a batch goes to one rank whole,
// until so little is left that another rank might stand idle for it.
class Dealer {
 public:
  Dealer(const Plan& plan, const std::vector<Unit>& units, int threads, int ranks)
      : plan_(plan), order_(schedule(plan, units, threads)), left_(order_), ranks_(ranks) {
    for (const Unit unit : units) cost_left_ += plan.cost(unit);
  }

  // For another rank. Fewer than it wants only at the end.
  std::vector<Unit> deal(std::size_t wanted) {
    const std::scoped_lock lock(mutex_);
    const std::span<const Unit> hand = cut(wanted);
    return {hand.begin(), hand.end()};
  }

  // For a thread of rank 0.
  std::optional<Unit> take_own() {
    const std::scoped_lock lock(mutex_);
    if (own_.empty()) own_ = cut(1);
    if (own_.empty()) return std::nullopt;
    const Unit unit = own_.front();
    own_ = own_.subspan(1);
    return unit;
  }

 private:
  // Costs are only expected, so a hand stays well below a rank's share of what is left.
  static constexpr double kMargin = 4;

  std::span<const Unit> cut(std::size_t wanted) {
    const Unit batch = plan_.batch();
    const double most = cost_left_ / (kMargin * ranks_);
    double cost = 0;
    std::size_t size = 0;
    const auto goes_on = [&] {
      return size > 0 && cost < most && left_[size] / batch == left_[size - 1] / batch;
    };
    while (size < left_.size() && (size < wanted || goes_on())) cost += plan_.cost(left_[size++]);
    cost_left_ -= cost;
    const std::span<const Unit> hand = left_.first(size);
    left_ = left_.subspan(size);
    return hand;
  }

  const Plan& plan_;
  std::vector<Unit> order_;
  std::span<const Unit> left_, own_;
  int ranks_;
  double cost_left_ = 0;
  std::mutex mutex_;
};

}  // namespace nqueens::mpi
