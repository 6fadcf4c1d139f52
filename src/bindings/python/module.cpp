// The extension `nqueens._core`, and the translation of errors into Python's exceptions.
#include <utility>

#include "bindings/python/watch.hpp"
#include "support/build.hpp"
#include "support/error.hpp"
#include "support/machine.hpp"

namespace nqueens::python {
namespace {

void raise(nb::handle type, const std::exception& error) {
  PyErr_SetObject(type.ptr(), decode(error.what()).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto own = [](const char* name) {
    return nb::getattr(nb::module_::import_("nqueens"), name);
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const TooLittleMemory& error) {
    raise(own("TooLittleMemoryError"), error);
  } catch (const Mismatch& error) {
    raise(own("MismatchError"), error);
  } catch (const FileFailure& error) {
    if (error.error_number == 0) return raise(PyExc_OSError, error);
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.error_number, decode(error.what())).ptr());
  } catch (const std::invalid_argument& error) {
    raise(PyExc_ValueError, error);
  }
}

nb::list take_warnings(Watch& watch) {
  nb::list texts;
  const std::scoped_lock lock(watch.mutex);
  for (const std::string& text : std::exchange(watch.warnings, {})) texts.append(decode(text));
  return texts;
}

}  // namespace
}  // namespace nqueens::python

NB_MODULE(_core, module) {
  using namespace nqueens;
  using namespace nqueens::python;
  nb::set_leak_warnings(false);  // a daemon thread may still be at work when Python ends
  support::shun_thread_pool();
  nb::register_exception_translator(translate);

  module.attr("version") = decode(std::string(support::version()));
  module.def("available_memory", support::available_memory);
  nb::class_<Watch>(module, "Watch")
      .def(nb::init<>())
      .def_prop_ro("fraction", [](const Watch& watch) { return watch.fraction.load(); })
      .def("stop", [](Watch& watch) { watch.source.request_stop(); })
      .def("take_warnings", take_warnings);
  bind_queens(module);
  bind_games(module);
}
