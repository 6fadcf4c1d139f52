// Runs a plan's units on oneTBB, adds up their subtotals, and tells how far they have come. Every
// solver, and every rank of a cluster, goes through here.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <unordered_map>
#include <utility>

#include "nqueens/core/plan.hpp"
#include "support/error.hpp"

namespace nqueens {

struct Gpu {
  int index = 0;  // among the visible ones
  std::string name, host;
  std::shared_ptr<std::atomic<bool>> is_retired = std::make_shared<std::atomic<bool>>();

  std::string device() const { return fmt::format("gpu:{}", index); }
};

// A finished unit.
struct Record {
  Count subtotal = 0;
  Unit unit = 0;
  double seconds = 0;        // of all the threads that worked on it, or of its GPU
  const Gpu* gpu = nullptr;  // that has just counted it
};

// Gives the next unit, or nothing when there are no more. Never called by two threads at once.
using UnitSource = std::function<std::optional<Unit>()>;

// Takes each finished unit, from any thread but never from two at once.
using RecordSink = std::function<void(const Record&)>;

// About this much more of an unfinished unit is done, from 0 to 1.
struct Advance {
  Unit unit = 0;
  double share = 0;
};

// Called as a RecordSink is, and never at the same time.
using AdvanceSink = std::function<void(const Advance&)>;

// Hands out `units` in order. They must outlive it.
UnitSource each_of(std::span<const Unit> units);

// Passes on what any threads tell it, one call at a time. Once a sink has thrown, it calls none.
class SerialSinks {
 public:
  SerialSinks(const RecordSink& sink, const AdvanceSink& on_advance)
      : sink_(sink), on_advance_(on_advance) {}

  void operator()(const Record& record) { tell(sink_, record); }
  void operator()(const Advance& advance) { tell(on_advance_, advance); }

 private:
  void tell(const auto& sink, const auto& news) {
    const std::scoped_lock lock(mutex_);
    if (!sink || !std::exchange(is_sound_, false)) return;
    sink(news);
    is_sound_ = true;
  }

  const RecordSink& sink_;
  const AdvanceSink& on_advance_;
  std::mutex mutex_;
  bool is_sound_ = true;
};

// Keeps the first exception of several threads, but for Stopped. Its token asks for a stop when the
// caller's does, and once any has thrown.
class FirstFailure {
 public:
  explicit FirstFailure(const std::stop_token& stop) : forward_(stop, [this] { halt(); }) {}

  std::stop_token token() const { return halt_.get_token(); }
  void halt() { halt_.request_stop(); }
  void guard(const std::function<void()>& task);
  void rethrow() const;

 private:
  std::stop_source halt_;
  std::stop_callback<std::function<void()>> forward_;
  std::once_flag first_;
  std::exception_ptr failure_;
};

// Calls `task` on that many threads, under a FirstFailure.
void run_on_each_thread(int threads, const std::function<void(const std::stop_token&)>& task,
                        const std::stop_token& stop);

enum class Method { kCount, kRecount };

// Counts units until the source is dry or a stop is requested. Only whole units reach the sink,
// so the caller learns from them whether all was done. An exception from the plan, the source or
// the sink stops the other threads, and is thrown again here.
void run_units(const Plan& plan, int threads, const UnitSource& source, const RecordSink& sink,
               const std::stop_token& stop, const AdvanceSink& on_advance = {},
               Method method = Method::kCount);

// The sum over finished units, each of which must be added once.
struct Tally {
  Count sum = 0;
  Unit units_done = 0;

  void add(const Record& record) {
    if (__builtin_add_overflow(sum, record.subtotal, &sum))
      support::refuse("the subtotals add up to more than 128 bits, so they are not true");
    ++units_done;
  }
};

using UnitCost = std::function<double(Unit)>;

// The plan's costs, until a stop. Those of millions of units take seconds, and then matter no more.
inline UnitCost costs_until(const Units& plan, const std::stop_token& stop) {
  return [&plan, stop](Unit unit) { return stop.stop_requested() ? 1 : plan.cost(unit); };
}

// How far some units have come, by their expected cost.
class ProgressMeter {
 public:
  ProgressMeter(UnitCost cost, std::span<const Unit> units) : cost_(std::move(cost)) {
    progress_.units_total = units.size();
    for (const Unit unit : units) total_cost_ += cost_(unit);
  }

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

  UnitCost cost_;
  std::function<void(const Progress&)> listener_;
  double done_cost_ = 0, total_cost_ = 0;
  std::unordered_map<Unit, double> open_shares_;
  Progress progress_;
};

}  // namespace nqueens
