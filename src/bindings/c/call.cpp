#include "bindings/c/call.hpp"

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

}  // namespace

nqueens_code guard(nqueens_code (*body)(const void*), const void* closure) noexcept try {
  const nqueens_code code = body(closure);
  return explain(code, code == NQUEENS_CANCELLED     ? "the call was cancelled"
                       : code == NQUEENS_NO_SOLUTION ? "the board has no solution"
                                                     : "");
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
  return explain(NQUEENS_FAILURE, "a callback threw an exception");
}

nqueens_code Call::run(const std::function<bool()>& work) {
  if (options.progress == nullptr) return work() ? NQUEENS_OK : NQUEENS_CANCELLED;

  tell(0);
  std::packaged_task<bool()> task(work);
  std::future<bool> is_finished = task.get_future();
  // If the callback throws, the thread's destructor stops the work before it waits.
  const std::jthread worker = support::start_thread([&](const std::stop_token& unwinding) {
    const std::stop_callback forward(unwinding, [this] { source_.request_stop(); });
    task();
  });
  using namespace std::chrono_literals;
  while (is_finished.wait_for(100ms) == std::future_status::timeout) tell(fraction_);
  if (!is_finished.get()) return NQUEENS_CANCELLED;
  tell(1);
  return NQUEENS_OK;
}

void Call::tell(double fraction) {
  const std::scoped_lock lock(callbacks_);
  if (!source_.stop_requested() && options.progress(fraction, options.context) != 0)
    source_.request_stop();
}

}  // namespace nqueens::c

const char* nqueens_message() { return nqueens::c::message.data(); }

const char* nqueens_version() { return nqueens::support::version().data(); }
