#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>

#include "nqueens/run/runner.hpp"

namespace nqueens {

// How far some units have come, by their expected cost.
class ProgressMeter {
 public:
  using Cost = std::function<double(Unit)>;

  ProgressMeter(Cost cost, std::span<const Unit> units) : cost_(std::move(cost)) {
    progress_.units_total = units.size();
    for (const Unit unit : units) total_cost_ += cost_(unit);
  }

  ProgressMeter(const Plan& plan, std::span<const Unit> units)
      : ProgressMeter([&plan](Unit unit) { return plan.cost(unit); }, units) {}

  // From now on, it hears of each change.
  void report_to(std::function<void(const Progress&)> listener) { listener_ = std::move(listener); }

  void finish(Unit unit) {
    const auto open = open_shares_.extract(unit);
    ++progress_.units_done;
    gain(unit, 1 - (open ? open.mapped() : 0));
  }

  // A unit that outlasts its expected work stands still just short of its end.
  AdvanceSink advance_sink() {
    return [this](const Advance& advance) {
      double& done = open_shares_[advance.unit];
      const double more = std::min(advance.share, 0.99 - done);
      done += more;
      gain(advance.unit, more);
    };
  }

  const Progress& progress() const { return progress_; }
  bool is_done() const { return progress_.units_done == progress_.units_total; }

 private:
  void gain(Unit unit, double share) {
    done_cost_ += std::max(share, 0.0) * cost_(unit);
    progress_.fraction = is_done() ? 1 : std::min(done_cost_ / total_cost_, 1.0);
    if (listener_) listener_(progress_);
  }

  Cost cost_;
  std::function<void(const Progress&)> listener_;
  double done_cost_ = 0, total_cost_ = 0;
  std::unordered_map<Unit, double> open_shares_;
  Progress progress_;
};

}  // namespace nqueens
