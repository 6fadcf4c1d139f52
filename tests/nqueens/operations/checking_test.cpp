// `verify` and `bench` must notice a wrong count.
#include <gmock/gmock.h>

#include <array>

#include "nqueens/app/bench.hpp"
#include "nqueens/operations/verify.hpp"
#include "nqueens/solvers/rows/rows.hpp"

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
  EXPECT_THAT(report.checks, testing::Contains(Field(&CheckResult::solver, "faulty")));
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
  ASSERT_GT(planned, 1);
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

// The rows of one board, after a timed round.
std::vector<support::cli::BenchRow> bench(const Board& board, const std::vector<std::string>& names,
                                          const support::cli::BenchArguments& given = {},
                                          SolverTable table = solvers()) {
  auto rows = app::bench_rows(board, names, given, {}, table);
  time_by_turns(rows, 1);
  return rows;
}

std::uint64_t nodes_of(const Board& board, const std::string& solver,
                       std::string_view isa = "auto") {
  const auto rows = bench(board, {solver}, {.isas = {std::string(isa)}});
  return std::stoull(rows.at(0).keys.get("nodes").plain_text());
}

TEST(Bench, ListsASolverOnlyOnceForWhatItCannotUse) {
  std::string listed;
  for (const auto& row : bench(Board(8), {"reference", "bitmask"}, {{1, 3}, {"auto", "scalar"}}))
    for (const char* key : {"solver", "isa", "threads", "plan"})
      listed += row.keys.get(key).plain_text() + ' ';
  EXPECT_EQ(listed, "reference scalar 1 0 bitmask scalar 1 1 bitmask scalar 3 1 ");
}

TEST(Bench, LeavesOutSlowSolvers) {
  EXPECT_THAT(app::quick_solvers(Board(12), 0), ElementsAre("split"));
  EXPECT_EQ(app::quick_solvers(Board(6), 1e6).size(), solver_names().size() - 1);
}

// The levels of Knuth's tree for N = 8 are OEIS A319284.
TEST(Bench, CountsTheNodesOfEachTree) {
  constexpr std::uint64_t kTree = 8 + 42 + 140 + 344 + 568 + 550 + 312 + 92;
  EXPECT_EQ(nodes_of(Board(8), "reference"), kTree);
  EXPECT_EQ(nodes_of(Board(8), "first-row"), kTree);
  EXPECT_EQ(nodes_of(Board(8), "bitmask"), kTree / 2);
  EXPECT_EQ(bench(Board(8), {"split"}).at(0).keys.get("nodes").text(), "null");
}

TEST(Bench, ThePrunedTreesAreSmallerAndTheSameOnEveryKernel) {
  const Board board(11);
  const std::uint64_t whole = nodes_of(board, "first-row"), solutions = 2680;
  for (const std::string solver : {"vector", "tightest"}) {
    EXPECT_LT(nodes_of(board, solver), whole);
    EXPECT_GT(nodes_of(board, solver), solutions);
  }
  for (const support::Isa& isa : support::supported_isas())
    EXPECT_EQ(nodes_of(board, "vector", isa.family), nodes_of(board, "vector"));
}

// Against the known count, and where none is known against the first run's.
TEST(Bench, RejectsAWrongCount) {
  const std::array table = {solver_of("sound", make_bitmask_plan),
                            solver_of("faulty", slips_at_eight)};
  for (const Board& board : {Board(8), Board(8).block(3, 3)})
    EXPECT_THAT(bench(board, {"sound", "faulty"}, {.isas = {"scalar"}}, table),
                ElementsAre(Field(&support::cli::BenchRow::fault, IsEmpty()),
                            Field(&support::cli::BenchRow::fault, HasSubstr("WRONG COUNT"))));
}

TEST(Bench, KeepsAWrongCountThatOnlyOneRunGave) {
  const auto once = [](const Board& board, const support::Isa& isa) {
    static int plans = 0;
    return make_bitmask_plan(++plans == 4 ? Board(board).block(0, 0) : board, isa);
  };
  const std::array table = {solver_of("fickle", once)};
  auto rows = app::bench_rows(Board(8), {"fickle"}, {}, {}, table);
  time_by_turns(rows, 5);
  EXPECT_THAT(rows.at(0).fault, HasSubstr("WRONG COUNT"));
  EXPECT_EQ(rows.at(0).result.get("rejected_count").plain_text(), "88");
}

}  // namespace
}  // namespace nqueens
