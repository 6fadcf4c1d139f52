#include "support/machine.hpp"

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <stdexcept>

#include "harness/process.hpp"
#include "support/isa.hpp"
#include "support/threads.hpp"

namespace support {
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
}

TEST_F(Cgroups, Version1) {
  write("proc/self/cgroup", "4:cpu,cpuacct:/job\n3:memory:/job\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "300000\n");
  write("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  const CgroupLimits limits = cgroup_limits(root.path(""));
  EXPECT_EQ(limits.cores, 3);
  EXPECT_FALSE(limits.bytes);
}

TEST(Threads, AnArenaMayHaveMoreThanTheCores) {
  int seen = 0;
  with_threads(64, [&] { seen = tbb::this_task_arena::max_concurrency(); });
  EXPECT_EQ(seen, 64);
}

TEST(Threads, TheDefaultFollowsTheCallersArena) {
  tbb::task_arena(1).execute([] { EXPECT_EQ(resolve_threads(0), 1); });
  EXPECT_THROW(resolve_threads(kMaxThreads + 1), std::invalid_argument);
}

TEST(Isa, IsChosenByFamily) {
  EXPECT_EQ(choose_isa("auto").target, supported_isas().front().target);
  EXPECT_EQ(choose_isa("scalar").target, supported_isas().back().target);
  EXPECT_THROW(choose_isa("mmx"), std::invalid_argument);
  // No CPU has both.
  EXPECT_THROW((choose_isa("neon"), choose_isa("sse4")), std::invalid_argument);
}

}  // namespace
}  // namespace support
