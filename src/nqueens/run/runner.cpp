// The threads take parts of units from one queue, so they work on the same few units, in order. One
// that finds the queue dry returns to the arena, and helps with the tasks of the last parts.
#include "nqueens/run/runner.hpp"

#include <tbb/task_arena.h>

#include <exception>
#include <memory>
#include <mutex>

#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

// A unit whose parts are being counted.
struct OpenUnit {
  Unit unit;
  int parts;
  int dealt = 0;  // by the queue
  int done = 0;   // and `work` with it, under the sink's lock
  Work work = {};
};

struct Part {
  std::shared_ptr<OpenUnit> of;
  int index;
};

class PartQueue {
 public:
  PartQueue(const Plan& plan, Method method, const UnitSource& source)
      : plan_(plan), method_(method), source_(source) {}

  std::optional<Part> take() {
    const std::scoped_lock lock(mutex_);
    if (!open_ || open_->dealt == open_->parts) {
      const std::optional<Unit> unit = source_();
      if (!unit) return std::nullopt;
      const int parts = method_ == Method::kCount ? plan_.parts(*unit) : 1;
      open_ = std::make_shared<OpenUnit>(OpenUnit{*unit, parts});
    }
    return Part{open_, open_->dealt++};
  }

 private:
  const Plan& plan_;
  const Method method_;
  const UnitSource& source_;
  std::mutex mutex_;
  std::shared_ptr<OpenUnit> open_;
};

// Isolated, so that a thread which waits inside its part never starts on another.
Work work_on(const Plan& plan, Method method, const Part& part, const std::stop_token& stop) {
  return tbb::this_task_arena::isolate([&]() -> Work {
    if (method == Method::kCount) return plan.count_part(part.of->unit, part.index, stop);
    const support::Stopwatch clock;
    return {plan.recount(part.of->unit, stop), clock.seconds()};
  });
}

}  // namespace

UnitSource each_of(std::span<const Unit> units) {
  return [units, taken = std::size_t{0}]() mutable {
    return taken < units.size() ? std::optional(units[taken++]) : std::nullopt;
  };
}

void run_units(const Plan& plan, int threads, const UnitSource& source, const RecordSink& sink,
               const std::stop_token& stop, Method method) {
  std::stop_source halt;
  const std::stop_callback forward(stop, [&halt] { halt.request_stop(); });
  PartQueue queue(plan, method, source);
  std::mutex mutex;
  std::exception_ptr failure;

  // No exception leaves these tasks. It would cancel any oneTBB loop inside another unit, which
  // would then give a part of its subtotal as the whole.
  const auto work = [&](std::size_t /*thread*/) {
    try {
      const std::stop_token token = halt.get_token();
      for (std::optional<Part> part; !token.stop_requested() && (part = queue.take());) {
        const Work done = work_on(plan, method, *part, token);
        OpenUnit& open = *part->of;
        const std::scoped_lock lock(mutex);
        open.work += done;
        if (++open.done == open.parts && !failure)
          sink({.subtotal = open.work.count, .unit = open.unit, .seconds = open.work.seconds});
      }
    } catch (const Stopped&) {
      halt.request_stop();
    } catch (...) {
      halt.request_stop();
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  support::with_threads(threads, [&] { support::run_tasks(threads, work); });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace nqueens
