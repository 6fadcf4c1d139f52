#include "nqueens/operations/device.hpp"

#include "support/error.hpp"

namespace nqueens {

void require_device(std::string_view name) {
  if (name == "auto" || name == "cpu") return;
  if (name == "gpu" || name == "all" || name.starts_with("gpu:"))
    support::refuse("the device {} needs a GPU, but GPU support is not built; choose auto or cpu",
                    support::quote(name));
  support::refuse("unknown device {}; choose auto, cpu, gpu, some GPUs as in gpu:0,2, or all",
                  support::quote(name));
}

}  // namespace nqueens
