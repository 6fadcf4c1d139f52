#include "support/fork.hpp"

#include <pthread.h>

#include <atomic>
#include <stdexcept>

namespace nqueens::support {
namespace {

std::atomic<int> uses = 0;
std::atomic<bool> may_hold_locks = false, shuns_pool = false;

[[maybe_unused]] const int registered = pthread_atfork(nullptr, nullptr, [] {
  if (uses > 0) may_hold_locks = true;
  shuns_pool = true;
});

}  // namespace

TbbInUse::TbbInUse() {
  if (may_hold_locks)
    throw std::runtime_error(
        "this process was forked during another call of nqueens, and cannot start work; fork "
        "between calls, or start a new program, as multiprocessing's method 'spawn' does");
  ++uses;
}

TbbInUse::~TbbInUse() { --uses; }

void shun_thread_pool() { shuns_pool = true; }

bool shuns_thread_pool() { return shuns_pool; }

}  // namespace nqueens::support
