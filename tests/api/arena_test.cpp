// Both libraries through their public headers alone, in a program with its own use of oneTBB.
#include <gtest/gtest.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <array>
#include <thread>

#include "inarow/selfplay.hpp"
#include "nqueens/count.hpp"
#include "nqueens/solutions.hpp"

namespace {

using nqueens::Board;

// Its slots are all kept for the caller, so work on another thread has left the arena.
class CallersArena : public testing::Test {
 protected:
  const int slots = tbb::info::default_concurrency() + 1;
  tbb::task_arena arena{slots, static_cast<unsigned>(slots)};
  std::thread::id caller = std::this_thread::get_id();

  void expect_inside() const {
    EXPECT_EQ(tbb::this_task_arena::max_concurrency(), slots);
    EXPECT_EQ(std::this_thread::get_id(), caller);
  }
};

TEST_F(CallersArena, CountsWithProgress) {
  double fraction = 0;
  const auto follow = [&](const nqueens::Progress& now) {
    expect_inside();
    EXPECT_GE(now.fraction, fraction);
    fraction = now.fraction;
  };
  const auto result = arena.execute([&] { return count(Board(13), {.on_progress = follow}); });
  EXPECT_EQ(result.count, 73712U);
  EXPECT_EQ(result.threads, slots);
  EXPECT_EQ(fraction, 1);
}

TEST_F(CallersArena, Cancels) {
  std::stop_source source;
  const auto cancel = [&](const nqueens::Progress&) { source.request_stop(); };
  const auto result = arena.execute(
      [&] { return count(Board(16), {.stop = source.get_token(), .on_progress = cancel}); });
  EXPECT_FALSE(result.count);
  EXPECT_LT(result.partial_count, 14772512U);
}

TEST_F(CallersArena, VisitsSolutions) {
  for (const char* solver : {"bitmask", "tightest"}) {
    int solutions = 0;
    const auto visit = [&](std::span<const int> columns) {
      expect_inside();
      solutions += nqueens::is_solution(columns);
      return true;
    };
    EXPECT_TRUE(
        arena.execute([&] { return for_each_solution(Board(9), visit, {.solver = solver}); }));
    EXPECT_EQ(solutions, 352);
  }
}

TEST_F(CallersArena, PlaysGames) {
  const inarow::Match match{.rules = {7, 6, 4}, .first = inarow::Policy::kBlock};
  std::uint64_t played = 0;
  const auto follow = [&](std::uint64_t games) {
    expect_inside();
    played = games;
  };
  const auto result =
      arena.execute([&] { return selfplay(match, 50'000, {.on_progress = follow}); });
  EXPECT_EQ(result.threads, slots);
  EXPECT_EQ(played, 50'000U);
  EXPECT_EQ(result.lengths, selfplay(match, 50'000, {.threads = 1}).lengths);
}

TEST(CallersLoop, RunsAllOfThemAtOnce) {
  constexpr std::array<unsigned, 5> kCounts = {92, 352, 724, 2680, 14200};
  const auto lengths = inarow::selfplay({}, 10'000).lengths;
  tbb::task_arena(4).execute([&] {
    tbb::parallel_for(0, 20, [&](int task) {
      const Board board(8 + task % 5);
      const int threads = task % 4;
      EXPECT_EQ(count(board, {.threads = threads}).count, kCounts[task % 5]);
      unsigned visited = 0;
      for_each_solution(board, [&](auto) { return ++visited > 0; }, {.threads = threads});
      EXPECT_EQ(visited, kCounts[task % 5]);
      EXPECT_EQ(inarow::selfplay({}, 10'000, {.threads = threads}).lengths, lengths);
    });
  });
}

TEST(CallersLoop, CancellingItShortensNoResult) {
  tbb::task_group_context loop;
  int visited = 0;
  const auto body = [&](int) {
    loop.cancel_group_execution();
    EXPECT_EQ(count(Board(12)).count, 14200U);
    for (const char* solver : {"bitmask", "tightest"})
      for_each_solution(Board(8), [&](auto) { return ++visited > 0; }, {.solver = solver});
    EXPECT_EQ(inarow::selfplay({}, 1000).games, 1000U);
  };
  tbb::parallel_for(0, 1, body, loop);
  EXPECT_EQ(visited, 2 * 92);
}

}  // namespace
