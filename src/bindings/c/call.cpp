#include "bindings/c/call.hpp"

#include <pthread.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <future>

#include "support/build.hpp"
#include "support/threads.hpp"

namespace nqueens::c {
namespace {

thread_local std::array<char, 1024> message;  // no string, since memory may be what ran out

nqueens_code explain(nqueens_code code, const char* text) {
  std::snprintf(message.data(), message.size(), "%s", text);
  return code;
}

const char* meaning_of(nqueens_code code) {
  if (code == NQUEENS_CANCELLED) return "the call was cancelled";
  if (code == NQUEENS_NO_SOLUTION) return "the board has no solution";
  if (code == NQUEENS_OUT_OF_TIME) return "the call was not done within its time limit";
  if (code == NQUEENS_INCOMPLETE) return "there is no total yet, since units are missing";
  return "";
}

// If a callback throws or the calling thread is cancelled, the work stops and saves what it has.
class Worker {
 public:
  Worker(std::packaged_task<nqueens_code()>& task, std::stop_source& source)
      : source_(source), thread_(support::start_thread([&task] { task(); })) {}

  ~Worker() {
    int before = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);  // a destructor must not unwind
    source_.request_stop();
    thread_.join();
    pthread_setcancelstate(before, nullptr);
  }

 private:
  const support::TbbInUse in_use_;  // until the thread has ended, which takes oneTBB's locks too
  std::stop_source& source_;
  std::jthread thread_;
};

}  // namespace

nqueens_code guard(nqueens_code (*body)(const void*), const void* closure) try {
  const nqueens_code code = body(closure);
  return explain(code, meaning_of(code));
} catch (const BadFile& error) {
  return explain(NQUEENS_BAD_FILE, error.what());
} catch (const FileFailure& error) {
  return explain(NQUEENS_FILE_FAILURE, error.what());
} catch (const TooLittleMemory& error) {
  return explain(NQUEENS_NO_MEMORY, error.what());
} catch (const std::bad_alloc&) {
  return explain(NQUEENS_NO_MEMORY, "out of memory; try fewer threads");
} catch (const Mismatch& error) {
  return explain(NQUEENS_MISMATCH, error.what());
} catch (const std::invalid_argument& error) {
  return explain(NQUEENS_BAD_ARGUMENT, error.what());
} catch (const std::exception& error) {
  return explain(NQUEENS_FAILURE, error.what());
} catch (...) {
  if (!std::current_exception()) throw;  // no exception of C++, but the end of this thread
  return explain(NQUEENS_FAILURE, "a callback threw an exception");
}

nqueens_code Call::run(const std::function<bool()>& work, bool work_keeps_time) {
  using namespace std::chrono_literals;
  support::shun_thread_pool();
  tell(0);
  std::packaged_task<nqueens_code()> task([&] {
    const TimeLimit limit(time_limit());
    const std::stop_callback forward(limit.token(), [&] {
      if (!work_keeps_time) source_.request_stop();
    });
    return work() ? NQUEENS_OK : limit.has_run_out() ? NQUEENS_OUT_OF_TIME : NQUEENS_CANCELLED;
  });
  std::future<nqueens_code> end = task.get_future();
  for (const Worker worker(task, source_); end.wait_for(100ms) == std::future_status::timeout;
       tell(fraction_))
    pthread_testcancel();
  const nqueens_code code = end.get();
  if (code == NQUEENS_OK) tell(1);
  return code;
}

std::optional<TimeLimit::Seconds> Call::time_limit() const {
  if (options.time_limit == 0) return std::nullopt;
  return TimeLimit::Seconds(options.time_limit);
}

void Call::tell(double fraction) {
  if (options.progress == nullptr || is_cancelled_) return;
  const std::scoped_lock lock(callbacks_);
  is_cancelled_ = options.progress(fraction, options.context) != 0;
  if (is_cancelled_) source_.request_stop();
}

}  // namespace nqueens::c

const char* nqueens_message() { return nqueens::c::message.data(); }

const char* nqueens_version() { return nqueens::support::version().data(); }
