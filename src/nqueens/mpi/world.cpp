#include "nqueens/mpi/world.hpp"

#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "support/machine.hpp"

namespace nqueens::mpi {
namespace {

constexpr std::chrono::microseconds kShortestNap{20}, kLongestNap{500};

int cores_of_machine() { return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)); }

}  // namespace

// MPI's default handler ends the whole job on any error, and the ledger resumes it.
World::World(int& argc, char**& argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &ranks_here_);
  MPI_Comm_free(&machine);
}

World::~World() { MPI_Finalize(); }

void World::send(int rank, Tag tag, std::string_view bytes) const {
  MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, static_cast<int>(tag),
           MPI_COMM_WORLD);
}

// A blocking receive spins, and would take a core from the count.
Message World::receive(int rank) const {
  MPI_Status status{};
  for (auto nap = kShortestNap;; nap = std::min(2 * nap, kLongestNap)) {
    int arrived = 0;
    MPI_Iprobe(rank == kAnyRank ? MPI_ANY_SOURCE : rank, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived,
               &status);
    if (arrived) break;
    std::this_thread::sleep_for(nap);
  }
  int length = 0;
  MPI_Get_count(&status, MPI_BYTE, &length);
  Message message{status.MPI_SOURCE, static_cast<Tag>(status.MPI_TAG), std::string(length, '\0')};
  MPI_Recv(message.bytes.data(), length, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG,
           MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return message;
}

CountOptions World::local_options(CountOptions options) const {
  const int fair_share = (cores_of_machine() + ranks_here_ - 1) / ranks_here_;
  if (options.threads == 0) options.threads = std::min(support::available_threads(), fair_share);
  if (options.memory == 0) options.memory = support::available_memory() / ranks_here_;
  return options;
}

bool World::is_bound_to_one_core() const {
  return support::available_threads() == 1 && ranks_here_ < cores_of_machine();
}

}  // namespace nqueens::mpi
