// What the cache of tiles builds, keeps and drops.
#include "nqueens/solvers/split/counting/cache.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

namespace nqueens::split {
namespace {

constexpr std::size_t kMiB = 1 << 20;

struct Value {
  static std::size_t bytes() { return kMiB; }
};

class SplitCache : public testing::Test {
 protected:
  SplitCache() { cache.set_budget(5 * kMiB / 2); }  // for two

  std::shared_ptr<const Value> get(char key) {
    const auto build = [&] {
      built += key;
      return Value();
    };
    return cache.get<Value>(key, build, {});
  }

  Cache<char> cache;
  std::string built;
};

TEST_F(SplitCache, DropsWhatWasUsedLongestAgo) {
  for (const char key : std::string("abacab")) get(key);
  EXPECT_EQ(built, "abcb");
}

TEST_F(SplitCache, KeepsWhatIsHeld) {
  const auto held = get('a');
  for (const char key : std::string("bcda")) get(key);
  EXPECT_EQ(built, "abcd");
}

TEST_F(SplitCache, BuildsAValueOnceForAllThreads) {
  std::atomic<int> builds = 0;
  const auto build = [&builds] {
    ++builds;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return Value();
  };
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] { EXPECT_TRUE(cache.get<Value>('a', build, {})); });
  threads.clear();
  EXPECT_EQ(builds, 1);
}

TEST_F(SplitCache, ForgetsABuildThatFailed) {
  const auto fail = []() -> Value { throw std::runtime_error("broken"); };
  EXPECT_THROW(cache.get<Value>('a', fail, {}), std::runtime_error);
  get('a');
  EXPECT_EQ(built, "a");
}

}  // namespace
}  // namespace nqueens::split
