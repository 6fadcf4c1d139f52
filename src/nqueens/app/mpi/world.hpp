// All that touches MPI. Only a process's main thread may use it.
//
//   rank 0                          each other rank
//   kOrder (the job)          ->
//                             <-    kReady (its threads and GPUs), or kFailed
//                             <-    kRecords, if it has any        \  over and over. Rank 0 only
//                             <-    kWant (how many units)         |  ever answers, so two sends
//   kUnits, kDry or kStop     ->                                   /  cannot wait for each other
//                             <-    kRetired (its GPUs that have failed)
//                             <-    kDone, kInterrupted or kFailed
//   the next kOrder, or kQuit ->
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nqueens/run/job.hpp"
#include "support/machine.hpp"

namespace nqueens::mpi {

enum class Tag {
  kOrder,
  kReady,
  kAdvances,
  kRecords,
  kWant,
  kUnits,
  kDry,
  kStop,
  kRetired,
  kDone,
  kInterrupted,
  kFailed,
  kQuit,
};

// Values travel as their bytes: all ranks run the same build.
template <class Value>
std::string_view bytes_of(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

struct SentRecord {
  Record record;
  int gpu;  // its index, or -1
};

struct Message {
  int sender = 0;
  Tag tag = Tag::kQuit;
  std::string bytes;

  template <class Value>
  std::vector<Value> values() const {
    std::vector<Value> result(bytes.size() / sizeof(Value));
    bytes.copy(reinterpret_cast<char*>(result.data()), result.size() * sizeof(Value));
    return result;
  }
};

class World {
 public:
  static constexpr int kAnyRank = -1;

  World(int& argc, char**& argv);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  int rank() const { return rank_; }
  int size() const { return size_; }

  void send(int rank, Tag tag, std::string_view bytes = {}) const;
  Message receive(int rank) const;

  // Where the user chose nothing, the ranks on a machine share its cores and its memory. They
  // always share its GPUs.
  CountOptions local_options(CountOptions options) const;

  // The CPUs of this machine that stay idle because its ranks are bound to others.
  int cpus_lost_to_binding() const;

 private:
  int rank_ = 0, size_ = 1;
  std::vector<support::CpuAllowance> neighbours_;  // of each rank on this machine
  int rank_here_ = 0;                              // among those
};

// An order is a job, as rank 0 tells it to the others. `asked` holds the user's threads, memory,
// ISA and device, since each rank resolves those for itself.
std::string write_order(const Job& job, const CountOptions& asked);

// Refuses an order that this rank cannot follow exactly.
Job read_order(std::string_view order, const World& world);

// The life of every rank but 0: it counts the units that it is given, until it is dismissed.
void serve_orders(const World& world);

}  // namespace nqueens::mpi
