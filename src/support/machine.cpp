#include "support/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "support/text.hpp"

namespace nqueens::support {
namespace {

namespace fs = std::filesystem;

// The number at `position` in a file, or 0 for a missing file or the word "max".
double number_in(const fs::path& file, int position = 0) {
  std::ifstream in(file);
  double value = 0;
  for (int i = 0; i <= position; ++i)
    if (!(in >> value)) return 0;
  return value;
}

void tighten(std::optional<double>& limit, double amount, double per = 1) {
  if (amount > 0 && per > 0) limit = std::min(limit.value_or(amount / per), amount / per);
}

void read_limits(const fs::path& group, CgroupLimits& limits) {
  const std::optional<double> cores = limits.cores;
  tighten(limits.cores, number_in(group / "cpu.max"), number_in(group / "cpu.max", 1));
  tighten(limits.cores, number_in(group / "cpu.cfs_quota_us"),
          number_in(group / "cpu.cfs_period_us"));
  if (struct stat folder{}; limits.cores != cores && stat(group.c_str(), &folder) == 0)
    limits.cores_group = folder.st_ino;
  // Past memory.high a process is throttled to a crawl.
  for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"})
    tighten(limits.bytes, number_in(group / file));
}

// The kernel's mask is a plain array of words, as a bitset is.
cpu_set_t* as_mask(Cpus& cpus) { return reinterpret_cast<cpu_set_t*>(&cpus); }

Cpus own_mask() {
  Cpus mask;
  if (sched_getaffinity(0, sizeof mask, as_mask(mask)) != 0) mask.set();
  return mask;
}

// The processes take turns to pick a free CPU of their masks, for as long as their quotas last.
std::vector<int> deal_cpus(std::span<const CpuAllowance> processes) {
  std::vector<int> threads(processes.size()), next_cpu(processes.size());
  std::map<std::uint64_t, int> used_by_group;
  Cpus taken;
  for (bool dealt = true; std::exchange(dealt, false);) {
    for (std::size_t i = 0; i < processes.size(); ++i) {
      const auto& [mask, quota, group] = processes[i];
      int& cpu = next_cpu[i];
      while (cpu < kMaxThreads && (!mask[cpu] || taken[cpu])) ++cpu;
      if (cpu == kMaxThreads || used_by_group[group] >= quota) continue;
      taken[cpu] = dealt = true;
      ++used_by_group[group];
      ++threads[i];
    }
  }
  return threads;
}

}  // namespace

CgroupLimits cgroup_limits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream lines(fs::path(root) / "proc/self/cgroup");
  // A line is hierarchy:controllers:path, and the path may hold colons too.
  for (std::string hierarchy, controllers, path; std::getline(lines, hierarchy, ':') &&
                                                 std::getline(lines, controllers, ':') &&
                                                 std::getline(lines, path);) {
    for (const std::string_view controller : split(controllers, ',')) {
      if (!controller.empty() && controller != "cpu" && controller != "memory") continue;
      fs::path group = fs::path(root) / "sys/fs/cgroup" / controller;
      read_limits(group, limits);
      for (const fs::path& step : fs::path(path).relative_path())
        read_limits(group /= step, limits);
    }
  }
  return limits;
}

std::string host_name() {
  std::array<char, 256> buffer{};
  return gethostname(buffer.data(), buffer.size() - 1) == 0 ? buffer.data() : "unknown";
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  std::string name, family, model;
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    const std::string value = line.substr(colon + 2);
    if (line.starts_with("model name")) name = value;
    if (line.starts_with("cpu family") || line.starts_with("CPU implementer")) family = value;
    if (line.starts_with("model\t") || line.starts_with("CPU part")) model = value;
  }
  if (name.empty()) name = "CPU";
  // Hypervisors often hide the product name; the numbers still tell the generation.
  return family.empty() ? name : name + " (family " + family + ", model " + model + ")";
}

int available_threads() {
  const CpuAllowance own = own_cpu_allowance();
  // A mask that cannot be read has every bit set.
  const long cores = own.mask.all() ? sysconf(_SC_NPROCESSORS_ONLN) : own.mask.count();
  return static_cast<int>(std::clamp<long>(cores, 1, own.quota));
}

std::uint64_t available_memory() {
  std::optional<double> bytes = cgroup_limits().bytes;
  tighten(bytes, static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE));
  // These limits count what is mapped, used or not. Half of what they leave is set aside for the
  // threads' stacks, and for the 64 MiB at a time that malloc reserves.
  for (const auto& [resource, field] : {std::pair(RLIMIT_AS, 0), std::pair(RLIMIT_DATA, 5)}) {
    const double mapped = number_in("/proc/self/statm", field) * sysconf(_SC_PAGESIZE);
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      tighten(bytes, std::max(1.0, (static_cast<double>(limit.rlim_cur) - mapped) / 2));
  }
  return static_cast<std::uint64_t>(std::min(bytes.value_or(0x1p62), 0x1p62));
}

CpuAllowance own_cpu_allowance() {
  const CgroupLimits limits = cgroup_limits();
  const double quota = std::min<double>(std::ceil(limits.cores.value_or(kMaxThreads)), kMaxThreads);
  return {own_mask(), static_cast<int>(quota), limits.cores_group};
}

// Asked for all CPUs, the kernel gives those of the cgroup.
Cpus unbound_cpus() {
  Cpus bound = own_mask(), all = ~Cpus();
  sched_setaffinity(0, sizeof all, as_mask(all));
  all = own_mask();
  sched_setaffinity(0, sizeof bound, as_mask(bound));
  return all;
}

int fair_threads(std::span<const CpuAllowance> processes, int own) {
  return std::max(1, deal_cpus(processes)[own]);
}

int threads_lost_to_binding(std::span<const CpuAllowance> processes, const Cpus& unbound) {
  std::vector<CpuAllowance> freed(processes.begin(), processes.end());
  for (CpuAllowance& process : freed) process.mask |= unbound;
  const std::vector<int> now = deal_cpus(processes), then = deal_cpus(freed);
  return std::reduce(then.begin(), then.end()) - std::reduce(now.begin(), now.end());
}

}  // namespace nqueens::support
