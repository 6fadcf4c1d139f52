// The threads take portions of units from one queue, so they work on the same few units, in order.
// One that finds the queue dry returns to the arena, and helps with the tasks of the last portions.
#include "nqueens/run/runner.hpp"

#include <tbb/task_arena.h>

#include <memory>

#include "support/threads.hpp"

namespace nqueens {
namespace {

// A unit whose portions are being counted.
struct OpenUnit {
  Unit unit;
  int portions;
  int dealt = 0;  // by the queue
  int done = 0;   // and `work` with it, under a lock
  Work work = {};
};

struct Portion {
  std::shared_ptr<OpenUnit> of;
  int index;
};

class PortionQueue {
 public:
  PortionQueue(const Plan& plan, Method method, const UnitSource& source)
      : plan_(plan), method_(method), source_(source) {}

  std::optional<Portion> take() {
    const std::scoped_lock lock(mutex_);
    if (!open_ || open_->dealt == open_->portions) {
      const std::optional<Unit> unit = source_();
      if (!unit) return std::nullopt;
      const int portions = method_ == Method::kCount ? plan_.portions(*unit) : 1;
      open_ = std::make_shared<OpenUnit>(OpenUnit{*unit, portions});
    }
    return Portion{open_, open_->dealt++};
  }

 private:
  const Plan& plan_;
  const Method method_;
  const UnitSource& source_;
  std::mutex mutex_;
  std::shared_ptr<OpenUnit> open_;
};

// Isolated, so that a thread which waits inside its portion never starts on another.
Work work_on(const Plan& plan, Method method, const Portion& portion, const OnAdvance& advance,
             const std::stop_token& stop) {
  return tbb::this_task_arena::isolate([&] {
    return method == Method::kCount ? plan.count_portion(portion.of->unit, portion.index, stop)
                                    : plan.recount_with_progress(portion.of->unit, advance, stop);
  });
}

}  // namespace

UnitSource each_of(std::span<const Unit> units) {
  return [units, taken = std::size_t{0}]() mutable {
    return taken < units.size() ? std::optional(units[taken++]) : std::nullopt;
  };
}

void FirstFailure::guard(const std::function<void()>& task) try { task(); } catch (const Stopped&) {
  halt();
} catch (...) {
  std::call_once(first_, [this] { failure_ = std::current_exception(); });
  halt();
}

void FirstFailure::rethrow() const {
  if (failure_) std::rethrow_exception(failure_);
}

// No exception leaves these tasks. It would cancel any oneTBB loop inside another unit, which would
// then give some of its subtotal as the whole.
void run_on_each_thread(int threads, const std::function<void(const std::stop_token&)>& task,
                        const std::stop_token& stop) {
  FirstFailure failure(stop);
  const auto guarded = [&](std::size_t) { failure.guard([&] { task(failure.token()); }); };
  support::with_threads(threads, [&] { support::run_tasks(threads, guarded); });
  failure.rethrow();
}

void run_units(const Plan& plan, int threads, const UnitSource& source, const RecordSink& sink,
               const std::stop_token& stop, const AdvanceSink& on_advance, Method method) {
  PortionQueue queue(plan, method, source);
  SerialSinks tell(sink, on_advance);
  std::mutex mutex;
  const auto work = [&](const std::stop_token& token) {
    for (std::optional<Portion> portion; !token.stop_requested() && (portion = queue.take());) {
      OpenUnit& open = *portion->of;
      const auto advance = [&](double share) { tell(Advance{open.unit, share}); };
      const Work done = work_on(plan, method, *portion, std::ref(advance), token);
      const std::scoped_lock lock(mutex);
      open.work += done;
      if (++open.done < open.portions)
        advance(1.0 / open.portions);
      else
        tell(Record{open.work.count, open.unit, open.work.seconds});
    }
  };
  run_on_each_thread(threads, work, stop);
}

}  // namespace nqueens
