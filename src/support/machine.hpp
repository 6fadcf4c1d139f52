// What this process may use of the machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace nqueens::support {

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
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

}  // namespace nqueens::support
