// What this process may use of the machine, and how several processes divide its CPUs.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "support/threads.hpp"

namespace nqueens::support {

std::string host_name();
std::string cpu_name();

// The cores in the affinity mask, capped by the cgroup's CPU quota.
int available_threads();

// The physical memory, capped by the cgroup's limit and by `ulimit -v` and `-d`.
std::uint64_t available_memory();

struct CgroupLimits {
  std::optional<double> cores;
  std::optional<double> bytes;
  std::uint64_t cores_group = 0;  // tells the cgroup that sets `cores` from any other
};

// The tightest limits on this process's cgroup and its ancestors, version 1 or 2.
CgroupLimits cgroup_limits(const std::string& root = "/");

using Cpus = std::bitset<kMaxThreads>;

// What one process may use. Plain bytes, so that it can be sent.
struct CpuAllowance {
  Cpus mask;                      // its affinity
  int quota = kMaxThreads;        // in CPUs, rounded up
  std::uint64_t quota_group = 0;  // the same for all that share the quota
};

CpuAllowance own_cpu_allowance();

// Those that this process could use if it were bound to none.
Cpus unbound_cpus();

// The threads for process `own`, such that all together fill their masks and quotas just once. Each
// gets at least one.
int fair_threads(std::span<const CpuAllowance> processes, int own);

// How many more threads they would all get if each had the mask `unbound`.
int threads_lost_to_binding(std::span<const CpuAllowance> processes, const Cpus& unbound);

}  // namespace nqueens::support
