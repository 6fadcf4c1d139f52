// `verify` and `bench` must notice a wrong count.
#include <gmock/gmock.h>

#include <array>

#include "nqueens/backtrack/bitmask.hpp"
#include "nqueens/measure/bench.hpp"
#include "nqueens/measure/verify.hpp"

namespace nqueens::measure {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> faults_of(decltype(Solver::make_plan) make_plan) {
  const std::array table = {Solver{"faulty", 64, true, true, 0, make_plan}};
  std::vector<std::string> faults;
  for (const Check& check : solver_checks(table, {.max_size = 9}))
    if (const auto fault = find_fault(check))
      faults.push_back(check.name + " on " + std::string(check.isa.kernel) + ": " + *fault);
  return faults;
}

TEST(Verify, PassesARightSolver) { EXPECT_THAT(faults_of(make_bitmask_plan), IsEmpty()); }

TEST(Verify, FindsAFaultOfOneKernelAtOneSize) {
  const auto make_plan = [](const Board& board, const support::Isa& isa) {
    const bool slip = board == Board(8) && isa.family == "scalar";
    return make_bitmask_plan(slip ? Board(8).block(0, 0) : board, isa);
  };
  EXPECT_THAT(faults_of(make_plan), ElementsAre("known counts on scalar: N = 8 gave 88, not 92"));
}

TEST(Verify, FindsASolverThatIgnoresConstraints) {
  const auto make_plan = [](const Board& board, const support::Isa& isa) {
    return make_bitmask_plan(Board(board.size()), isa);
  };
  const std::vector<std::string> faults = faults_of(make_plan);
  EXPECT_EQ(faults.size(), support::supported_isas().size());
  EXPECT_THAT(faults, testing::Each(HasSubstr("constraints")));
}

TEST(Verify, AStopIsNoFault) {
  std::stop_source source;
  source.request_stop();
  const VerifyOptions options{.stop = source.get_token()};
  for (const Check& check : solver_checks(solvers(), options))
    EXPECT_THROW(find_fault(check), Stopped);
  for (const Check& check : breakdown_checks(options)) EXPECT_THROW(find_fault(check), Stopped);
}

TEST(Bench, ListsASolverOnlyOnceForWhatItCannotUse) {
  EXPECT_THAT(combine(Board(8), {"reference", "bitmask"}, {"auto", "scalar"}, {1, 3}),
              ElementsAre(Setting{"reference", "scalar", 1}, Setting{"bitmask", "scalar", 1},
                          Setting{"bitmask", "scalar", 3}));
}

TEST(Bench, LeavesOutSlowSolvers) {
  const Board board(24);
  EXPECT_THAT(solvers_within(board, 1, {}), ElementsAre(choose_solver("auto", board).name));
  EXPECT_EQ(solvers_within(Board(6), 1e6, {}).size(), solvers().size());
}

TEST(Bench, TimesEachSettingAfterAWarmUp) {
  const std::vector<Setting> settings = {{"bitmask", "scalar", 1}, {"vector", "scalar", 2}};
  double share = 0;
  const auto timings =
      time_settings(Board(8), settings, 3, {}, [&](double now, int) { share = now; });
  EXPECT_EQ(share, 1);
  ASSERT_EQ(timings.size(), 2);
  EXPECT_EQ(timings[0].speedup, 1);
  for (const Timing& timing : timings) {
    EXPECT_TRUE(timing.right);
    EXPECT_EQ(timing.count, 92);
    EXPECT_THAT(timing.runs,
                testing::UnorderedElementsAre(timing.fastest, timing.median, timing.slowest));
  }
}

}  // namespace
}  // namespace nqueens::measure
