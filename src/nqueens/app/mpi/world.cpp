// Sends and receives the messages of the ranks.
#include "nqueens/app/mpi/world.hpp"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "nqueens/operations/solvers.hpp"
#include "support/build.hpp"
#include "support/cli/console.hpp"
#include "support/error.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens::mpi {
namespace {

constexpr std::chrono::microseconds kShortestNap{20}, kLongestNap{500};

}  // namespace

// MPI's default handler ends the whole job on any error, and the ledger resumes it.
World::World(int& argc, char**& argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int ranks_here = 1;
  MPI_Comm_size(machine, &ranks_here);
  MPI_Comm_rank(machine, &rank_here_);
  const support::CpuAllowance own = support::own_cpu_allowance();
  neighbours_.resize(ranks_here);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, neighbours_.data(), sizeof own, MPI_BYTE, machine);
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
  if (options.threads == 0) options.threads = support::fair_threads(neighbours_, rank_here_);
  if (options.memory == 0) options.memory = support::available_memory() / neighbours_.size();
  Devices devices = choose_devices(options.device);
  const auto groups = static_cast<int>(std::min(neighbours_.size(), devices.gpus.size()));
  for (int place = 0; const Gpu& gpu : std::exchange(devices.gpus, {}))
    if (place++ % groups == rank_here_ % groups) devices.gpus.push_back(gpu);
  options.device = name_of(devices);
  return options;
}

int World::cpus_lost_to_binding() const {
  return support::threads_lost_to_binding(neighbours_, support::unbound_cpus());
}

std::string write_order(const Job& job, const CountOptions& asked) {
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", support::build_name(),
                     ledger::problem_text(ledger::problem_of(job)), asked.isa, asked.threads,
                     asked.memory, asked.device);
}

Job read_order(std::string_view order, const World& world) {
  const auto lines = support::split(order, '\n');
  const auto problem = lines.size() == 6 ? ledger::parse_problem(lines[1]) : std::nullopt;
  if (!problem || lines[0] != support::build_name())
    support::refuse("it runs another build than rank 0; install the same one on every machine");
  const CountOptions asked{
      .isa = std::string(lines[2]),
      .threads =
          static_cast<int>(support::parse_number(lines[3], "threads", 0, support::kMaxThreads)),
      .memory = support::parse_number(lines[4], "memory", 0, UINT64_MAX),
      .on_warning = [](const std::string& text) { support::cli::error("{}", text); },
      .device = std::string(lines[5])};
  return job_for(*problem, "the job of rank 0", world.local_options(asked));
}

}  // namespace nqueens::mpi
