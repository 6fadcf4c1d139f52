// In the place of channel.cu, in a build without CUDA.
#include "nqueens/errors.hpp"
#include "nqueens/solvers/split/gpu/search.hpp"

namespace nqueens::split::gpu {

Inventory find_gpus() { return {{}, "GPU support is not built"}; }

std::unique_ptr<Channel> open_channel(int /*gpu*/) { throw DeviceFailure(find_gpus().why_none); }

}  // namespace nqueens::split::gpu
