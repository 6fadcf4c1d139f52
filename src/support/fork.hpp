// What keeps oneTBB sound in a process that forks. A child has one thread, but inherits the locks
// that the others held, and a pool of threads that no longer exist.
#pragma once

namespace nqueens::support {

// Marks a use of oneTBB. In a child that was forked while one lived, making another throws, since
// the work might wait for ever.
class TbbInUse {
 public:
  TbbInUse();
  TbbInUse(const TbbInUse&) = delete;
  TbbInUse& operator=(const TbbInUse&) = delete;
  ~TbbInUse();
};

// From now on each call starts threads of its own, and ends them. Those of oneTBB's pool keep the
// affinity of its first use, and still take locks after a call has returned. A child always does.
void shun_thread_pool();
bool shuns_thread_pool();

}  // namespace nqueens::support
