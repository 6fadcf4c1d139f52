// `verify` and `bench` must notice a wrong count.
#include <gmock/gmock.h>

#include <array>

#include "nqueens/operations/bench.hpp"
#include "nqueens/operations/verify.hpp"
#include "nqueens/solvers/rows/bitmask.hpp"

namespace nqueens {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using MakePlan = decltype(Solver::make_plan);

Solver solver_of(std::string_view name, MakePlan make_plan) {
  return {.name = name, .max_size = 64, .vectorised = true, .make_plan = make_plan};
}

std::unique_ptr<Plan> slips_at_eight(const Board& board, const support::Isa& isa) {
  const bool slip = board.size() == 8 && isa.family == "scalar";
  return make_bitmask_plan(slip ? Board(board).block(0, 0) : board, isa);
}

std::vector<std::string> faults_of(MakePlan make_plan) {
  const std::array table = {solver_of("faulty", make_plan)};
  const VerifyReport report = verify({.max_size = 9, .solvers = table});
  std::vector<std::string> faults;
  for (const CheckResult& check : report.checks)
    if (check.fault)
      faults.push_back(check.name + " on " + std::string(check.isa.kernel) + ": " + *check.fault);
  EXPECT_EQ(report.outcome, faults.empty() ? Outcome::kDone : Outcome::kFailed);
  return faults;
}

TEST(Verify, PassesARightSolver) { EXPECT_THAT(faults_of(make_bitmask_plan), IsEmpty()); }

TEST(Verify, FindsAFaultOfOneKernelAtOneSize) {
  EXPECT_THAT(faults_of(slips_at_eight),
              ElementsAre("known counts on scalar: N = 8 gave 88, not 92"));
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
  const std::array table = {solver_of("sound", make_bitmask_plan)};
  const std::size_t planned = verify({.max_size = 8, .solvers = table}).planned;
  for (std::size_t checks = 1; checks < planned; ++checks) {
    std::stop_source source;
    const auto stop_in_time = [&](const VerifyReport& now) {
      if (now.checks.size() == checks) source.request_stop();
    };
    const VerifyReport report = verify(
        {.max_size = 8, .stop = source.get_token(), .on_check = stop_in_time, .solvers = table});
    EXPECT_EQ(report.outcome, Outcome::kIncomplete);
    EXPECT_EQ(report.checks.size(), checks);
  }
}

TEST(Bench, ListsASolverOnlyOnceForWhatItCannotUse) {
  const auto is = [](const Setting& setting) { return Field(&Timing::setting, setting); };
  EXPECT_THAT(bench(Board(8), {{"reference", "bitmask"}, {"auto", "scalar"}, {1, 3}}).timings,
              ElementsAre(is({"reference", "scalar", 1}), is({"bitmask", "scalar", 1, 1}),
                          is({"bitmask", "scalar", 3, 1})));
}

TEST(Bench, LeavesOutSlowSolvers) {
  std::vector<std::string_view> slow;
  const auto timings =
      bench(Board(12), {.patience = 0, .on_left_out = [&](const auto& names) { slow = names; }})
          .timings;
  EXPECT_THAT(slow, ElementsAre("reference", "bitmask", "vector", "tightest"));
  EXPECT_EQ(timings.size(), 1U);
  EXPECT_EQ(bench(Board(6), {.patience = 1e6}).timings.size(), solver_names().size() - 1);
}

TEST(Bench, TimesEachSettingAfterAWarmUp) {
  double share = 0;
  const auto [outcome, timings] =
      bench(Board(8), {.solvers = {"bitmask", "vector"},
                       .repeat = 3,
                       .on_progress = [&](double now, int) { share = now; }});
  EXPECT_EQ(outcome, Outcome::kDone);
  EXPECT_EQ(share, 1);
  ASSERT_EQ(timings.size(), 2);
  EXPECT_EQ(timings[0].speedup, 1);
  for (const Timing& timing : timings) {
    EXPECT_TRUE(timing.is_right());
    EXPECT_EQ(timing.total.sum, 92);
    EXPECT_THAT(timing.runs,
                testing::UnorderedElementsAre(timing.fastest, timing.median, timing.slowest));
  }
}

// Against the known count, and where none is known against the first run's.
TEST(Bench, RejectsAWrongCount) {
  const std::array table = {solver_of("sound", make_bitmask_plan),
                            solver_of("faulty", slips_at_eight)};
  for (const Board& board : {Board(8), Board(8).block(3, 3)}) {
    const auto [outcome, timings] =
        bench(board, {.solvers = {"sound", "faulty"}, .isas = {"scalar"}, .table = table});
    EXPECT_EQ(outcome, Outcome::kFailed);
    EXPECT_THAT(timings, ElementsAre(testing::Property(&Timing::is_right, true),
                                     testing::Property(&Timing::is_right, false)));
  }
}

TEST(Bench, KeepsAWrongCountThatOnlyOneRunGave) {
  const auto once = [](const Board& board, const support::Isa& isa) {
    static int plans = 0;
    return make_bitmask_plan(++plans == 3 ? Board(board).block(0, 0) : board, isa);
  };
  const std::array table = {solver_of("fickle", once)};
  const BenchReport report = bench(Board(8), {.solvers = {"fickle"}, .table = table});
  EXPECT_EQ(report.outcome, Outcome::kFailed);
  EXPECT_EQ(report.timings.at(0).total.sum, 88);
}

}  // namespace
}  // namespace nqueens
