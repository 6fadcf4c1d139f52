#pragma once

#include <functional>

namespace support {

constexpr int kMaxThreads = 4096;

// The threads that a request gets: itself, or for 0 those of the caller's oneTBB arena, which by
// default are all that the process may use. Refuses a request outside 0 to kMaxThreads.
int resolve_threads(int requested);

// Runs `work` in a oneTBB arena of that many threads, also past the number of cores. That is the
// caller's own arena if it has the right size.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace support
