#pragma once

#include <cstddef>
#include <functional>

namespace nqueens {

// Runs task(0) to task(count - 1) on the current oneTBB arena. All of them run, or it throws:
// cancelling a caller's own parallel loop cannot cut this one short.
void run_tasks(std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace nqueens
