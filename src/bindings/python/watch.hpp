// The extension's functions work without the GIL, on a thread that python/nqueens/_run.py starts.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <atomic>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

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

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

// A message may quote a file's name, which is any bytes.
inline nb::str decode(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeFSDefault(text.c_str()));
}

void bind_queens(nb::module_& module);
void bind_games(nb::module_& module);

}  // namespace nqueens::python
