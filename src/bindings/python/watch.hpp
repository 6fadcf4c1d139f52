// The extension's functions work without the GIL, on a thread that python/nqueens/_run.py starts.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <unistd.h>

#include <atomic>
#include <future>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "support/threads.hpp"

namespace nqueens::python {

namespace nb = nanobind;

template <class Number, std::size_t kDimensions>
using Array = nb::ndarray<Number, nb::ndim<kDimensions>, nb::c_contig, nb::device::cpu>;

// What the thread that waits in Python shares with the work.
struct Watch {
  std::stop_source source;
  std::atomic<double> fraction = 0;
  std::mutex mutex;
  std::vector<std::string> warnings;

  void warn(const std::string& text) {
    const std::scoped_lock lock(mutex);
    warnings.push_back(text);
  }
};

// In place of nb::gil_scoped_release. While Python exits, it ends a thread that asks for the GIL by
// unwinding it, which aborts the process in a destructor. So that thread sleeps, as from 3.14 on.
class GilReleased {
 public:
  GilReleased() = default;
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;

  ~GilReleased() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

// The work gets a thread of C++. One of Python takes oneTBB's locks as it ends, which is after its
// join() has returned, and so perhaps during a fork.
template <class Work>
auto without_gil(const Work& work) {
  const GilReleased released;
  const support::TbbInUse in_use;
  std::packaged_task<decltype(work())()> task(std::cref(work));
  support::start_thread([&task] { task(); }).join();
  return task.get_future().get();
}

// The same for the whole of a function.
template <class Result, class... Arguments>
auto without_gil(Result (*function)(Arguments...)) {
  return [function](Arguments... given) { return without_gil([&] { return function(given...); }); };
}

// A message may quote a file's name, which is any bytes.
inline nb::str decode(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeFSDefault(text.c_str()));
}

void bind_queens(nb::module_& module);
void bind_games(nb::module_& module);

}  // namespace nqueens::python
