// The CPUs and memory that a process may use, and its threads.
#include "support/machine.hpp"

#include <gtest/gtest.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <latch>
#include <stdexcept>

#include "harness/process.hpp"
#include "support/simd/isa.hpp"
#include "support/threads.hpp"

namespace nqueens::support {
namespace {

class Cgroups : public testing::Test {
 protected:
  void write(const std::filesystem::path& name, const std::string& content) const {
    std::filesystem::create_directories(root.path(name.parent_path()));
    root.write(name, content);
  }

  harness::Scratch root;
};

TEST_F(Cgroups, Version2TakesTheTightestAncestor) {
  write("proc/self/cgroup", "0::/jobs/one\n");
  write("sys/fs/cgroup/jobs/cpu.max", "150000 100000\n");
  write("sys/fs/cgroup/jobs/memory.max", "max\n");
  write("sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/jobs/one/memory.max", "1048576\n");
  const CgroupLimits limits = cgroup_limits(root.path(""));
  EXPECT_EQ(limits.cores, 1.5);
  EXPECT_EQ(limits.bytes, 1048576);

  write("sys/fs/cgroup/jobs/one/cpu.max", "400000 100000\n");
  write("sys/fs/cgroup/jobs/memory.max", "4096\n");
  EXPECT_EQ(cgroup_limits(root.path("")).cores, 1.5);
  EXPECT_EQ(cgroup_limits(root.path("")).bytes, 4096);
}

TEST_F(Cgroups, Version1) {
  write("proc/self/cgroup", "4:cpu,cpuacct:/job\n3:memory:/job\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "300000\n");
  write("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  const CgroupLimits limits = cgroup_limits(root.path(""));
  EXPECT_EQ(limits.cores, 3);
  EXPECT_FALSE(limits.bytes);
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "8192\n");
  EXPECT_EQ(cgroup_limits(root.path("")).bytes, 8192);
}

TEST_F(Cgroups, APathMayHoldColons) {
  write("proc/self/cgroup", "0::/system.slice/pod.slice:cri-containerd:3f\n");
  write("sys/fs/cgroup/system.slice/pod.slice:cri-containerd:3f/cpu.max", "200000 100000\n");
  write("sys/fs/cgroup/system.slice/pod.slice:cri-containerd:3f/memory.max", "4096\n");
  EXPECT_EQ(cgroup_limits(root.path("")).cores, 2);
  EXPECT_EQ(cgroup_limits(root.path("")).bytes, 4096);
}

TEST_F(Cgroups, TheThrottlingLimitCounts) {
  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/memory.max", "8192\n");
  write("sys/fs/cgroup/memory.high", "4096\n");
  EXPECT_EQ(cgroup_limits(root.path("")).bytes, 4096);
}

TEST_F(Cgroups, ProcessesShareTheQuotaOfACommonAncestor) {
  const auto group_of = [this](const std::string& task) {
    write("proc/self/cgroup", "0::/job/" + task + "\n");
    return cgroup_limits(root.path("")).cores_group;
  };
  write("sys/fs/cgroup/job/cpu.max", "400000 100000\n");
  write("sys/fs/cgroup/job/c/cpu.max", "100000 100000\n");
  EXPECT_EQ(group_of("a"), group_of("b"));
  EXPECT_NE(group_of("a"), group_of("c"));
}

std::vector<int> shares(const std::vector<CpuAllowance>& processes) {
  std::vector<int> threads(processes.size());
  for (int own = 0; int& share : threads) share = fair_threads(processes, own++);
  return threads;
}

TEST(CpuShares, FillMasksAndQuotasOnce) {
  EXPECT_EQ(shares({{0xff}, {0xff}, {0xff}}), (std::vector{3, 3, 2}));
  EXPECT_EQ(shares({{0x0f}, {0xf0}, {0x0f}}), (std::vector{2, 4, 2}));
  EXPECT_EQ(shares({{0x1}, {0x1}}), (std::vector{1, 1}));
  EXPECT_EQ(shares({{0x00ff, 6, 1}, {0xff00, 6, 1}}), (std::vector{3, 3}));
  EXPECT_EQ(shares({{0xffff, 6, 1}, {0xffff, 6, 2}}), (std::vector{6, 6}));
}

TEST(CpuShares, ShowWhatABindingLeavesIdle) {
  const auto lost = [](const std::vector<CpuAllowance>& processes) {
    return threads_lost_to_binding(processes, 0xffff);
  };
  EXPECT_EQ(lost({{0x0101}}), 14);               // a core with two CPUs
  EXPECT_EQ(lost({{0xf}, {0xf0}, {0xf00}}), 4);  // three packages of four
  EXPECT_EQ(lost({{0xff}, {0xff00}, {0xff}}), 0);
  EXPECT_EQ(lost({{0x3, 2, 1}}), 0);  // its quota is all that it could use
}

// Each task waits for all the others, so this ends only if that many threads run at once. oneTBB's
// own threads would stop at 256 once it has been used.
TEST(Threads, AnArenaHasAllThatWereAskedFor) {
  for (const int threads : {tbb::info::default_concurrency() + 1, 600}) {
    std::latch all_here(threads);
    with_threads(threads, [&] {
      EXPECT_EQ(tbb::this_task_arena::max_concurrency(), threads);
      tbb::parallel_for(
          0, threads, [&](int) { all_here.arrive_and_wait(); }, tbb::simple_partitioner());
    });
  }
}

TEST(Threads, TheDefaultFollowsTheCallersArena) {
  tbb::task_arena(1).execute([] { EXPECT_EQ(resolve_threads(0), 1); });
  EXPECT_THROW(resolve_threads(kMaxThreads + 1), std::invalid_argument);
}

TEST(Isa, IsChosenByFamily) {
  EXPECT_EQ(choose_isa("auto").target, supported_isas().front().target);
  EXPECT_EQ(choose_isa("scalar").target, supported_isas().back().target);
  for (const Isa& isa : supported_isas()) EXPECT_EQ(choose_isa(isa.family).family, isa.family);
  EXPECT_THROW(choose_isa("mmx"), std::invalid_argument);
  // No CPU has both.
  EXPECT_THROW((choose_isa("neon"), choose_isa("sse4")), std::invalid_argument);
}

}  // namespace
}  // namespace nqueens::support
