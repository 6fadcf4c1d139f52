// What the public headers give beyond a plain count.
#include <gmock/gmock.h>

#include <cmath>

#include "harness/process.hpp"
#include "nqueens/audit.hpp"
#include "nqueens/estimate.hpp"
#include "nqueens/ledgers.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/solve.hpp"
#include "nqueens/time_limit.hpp"

namespace nqueens {
namespace {

std::stop_token stopped() {
  std::stop_source source;
  source.request_stop();
  return source.get_token();
}

TEST(PublicCount, GivesClassesAndColumns) {
  const CountResult result = count(Board(8), {.unique = true, .by_column = true});
  EXPECT_TRUE(result.count == 92 && result.unique == 12 && result.share_complete);
  EXPECT_TRUE((result.by_column == std::vector<Count>{4, 8, 16, 18, 18, 16, 8, 4}));

  const CountResult cut = count(Board(8), {.stop = stopped(), .unique = true, .by_column = true});
  EXPECT_FALSE(cut.count || cut.unique || cut.share_complete || !cut.by_column.empty());
  EXPECT_THROW(count(Board(8).place(0, 0), {.unique = true}), std::invalid_argument);
  EXPECT_THROW(count(Board(8), {.shard = {0, 2}}), std::invalid_argument);
  EXPECT_THROW(count(Board(20), {.memory = 1}), TooLittleMemory);
}

TEST(PublicCount, ResumesFromItsLedger) {
  const harness::Scratch folder;
  std::stop_source source;
  Progress last;
  CountOptions options = {
      .solver = "bitmask", .threads = 1, .stop = source.get_token(), .ledger = folder.path("q")};
  options.on_progress = [&](const Progress& now) {
    last = now;
    if (now.units_done == 3) source.request_stop();
  };
  const CountResult begun = count(Board(12), options);
  EXPECT_FALSE(begun.count || begun.share_complete);

  std::vector<std::uint64_t> done;
  const CountResult ended =
      count(Board(12), {.on_progress = [&](const Progress& now) { done.push_back(now.units_done); },
                        .ledger = options.ledger});
  EXPECT_TRUE(ended.count == 14200);
  EXPECT_EQ(ended.solver, "bitmask");
  EXPECT_EQ(done.at(0), last.units_done);
  EXPECT_THROW(count(Board(11), {.ledger = options.ledger}), BadFile);
  EXPECT_THROW(count(Board(11), {.ledger = folder.path("no/q")}), FileFailure);
}

TEST(PublicCount, StopsAtATimeLimit) {
  using namespace std::chrono_literals;
  const TimeLimit brief(10ms), ample(24h), passed_on(24h, stopped());
  EXPECT_FALSE(count(Board(24), {.stop = brief.token()}).count);
  EXPECT_TRUE(brief.has_run_out());
  EXPECT_TRUE(count(Board(8), {.stop = ample.token()}).count == 92);
  EXPECT_TRUE(passed_on.token().stop_requested() && !passed_on.has_run_out());
  EXPECT_THROW(TimeLimit(0s), std::invalid_argument);
}

TEST(PublicSolutions, ResumeAfterAnyColumns) {
  using List = std::vector<std::vector<int>>;
  const auto list = [](ListOptions options) {
    List found;
    options.on_progress = [last = 0.0](double share) mutable {
      EXPECT_TRUE(last <= share + 1e-9 && share <= 1) << last << ' ' << share;
      last = share;
    };
    const auto keep = [&found](std::span<const int> columns) {
      found.emplace_back(columns.begin(), columns.end());
      return true;
    };
    EXPECT_TRUE(for_each_solution(Board(8).block(1, 5), keep, options));
    return found;
  };
  const List all = list({});
  for (const std::vector<int>& after : {all[0], all[40], all.back(), {3}, {2, 2}, {1, 5, 0}}) {
    List later = all;
    std::erase_if(later, [&](std::vector<int> columns) {
      columns.resize(after.size());
      return columns <= after;
    });
    EXPECT_EQ(list({.solver = "bitmask", .after = after}), later);
  }
  EXPECT_THROW(list({.after = {8}}), std::invalid_argument);
  EXPECT_THROW(list({.after = std::vector(9, 0)}), std::invalid_argument);
}

TEST(PublicLedgers, ShardsAddUp) {
  const harness::Scratch folder;
  const std::vector<std::string> files = {folder.path("0"), folder.path("1")};
  for (const std::uint32_t index : {0, 1}) {
    const CountResult part = count(Board(12), {.ledger = files[index], .shard = {index, 2}});
    EXPECT_TRUE(part.share_complete && !part.count);
  }
  EXPECT_FALSE(merge({files[0]}));
  EXPECT_FALSE(merge(files, {.stop = stopped()}));
  EXPECT_TRUE(merge(files, {.output = folder.path("all")}) == 14200);
  EXPECT_TRUE(merge({folder.path("all")}) == 14200);

  const Status half = *status({files[1]}), whole = *status(files);
  EXPECT_FALSE(half.count);
  EXPECT_EQ(half.ledgers.at(0).shard, (Shard{1, 2}));
  EXPECT_EQ(half.units_done, half.ledgers[0].share_units);
  EXPECT_TRUE(whole.count == 14200 && whole.objection.empty() && whole.size == 12);
  EXPECT_EQ(whole.units_done, whole.units_total);
  EXPECT_EQ(whole.units_confirmed, 0U);
  EXPECT_FALSE(status(files, stopped()));

  EXPECT_THROW(merge({}), std::invalid_argument);
  EXPECT_THROW(status({}), std::invalid_argument);
  EXPECT_THROW(merge({folder.path("none")}), FileFailure);
  EXPECT_THROW(status({folder.write("junk", "junk\n")}), BadFile);
}

TEST(PublicAudit, PassesOnlyWhenItsSampleIsDone) {
  const harness::Scratch folder;
  const std::string path = folder.path("q");
  count(Board(12), {.ledger = path});
  const AuditResult cut = audit(path, {.stop = stopped()});
  EXPECT_FALSE(cut.passed || cut.complete || !cut.objection.empty());
  const AuditResult whole = audit(path, {.sample = "all"});
  EXPECT_TRUE(whole.passed && whole.audited_count == 14200 && whole.ledger);
  EXPECT_EQ(status({path})->units_confirmed, whole.units_total);
  EXPECT_EQ(audit(path).units_audited, 3U);
  EXPECT_THROW(audit(path, {.method = "quick"}), std::invalid_argument);
  EXPECT_THROW(audit(folder.path("none")), FileFailure);
}

TEST(PublicEstimate, BracketsTheCount) {
  const Estimate found = *estimate(Board(16), 0.3, {.threads = 3});
  // One interval in twenty misses by chance, but none by twice its own width.
  const auto [value, low, high] = found.count;
  EXPECT_TRUE(0 < low && low < value && value < high && high < 3 * low) << low << ' ' << high;
  EXPECT_NEAR(value, 14772512, 2 * (high - low));
  EXPECT_LT(found.core_seconds.low, found.core_seconds.value);
  EXPECT_LT(found.core_seconds.value, found.core_seconds.high);
  EXPECT_EQ(found.threads, 3);
  EXPECT_FALSE(estimate(Board(24), 5, {.stop = stopped()}));
  for (const double seconds : {0.0, -1.0, std::nan(""), HUGE_VAL})
    EXPECT_THROW(estimate(Board(8), seconds), std::invalid_argument);
}

TEST(PublicSolve, TellsNoSolutionFromAStop) {
  const SolveResult found = solve(Board(40).place(5, 7));
  EXPECT_TRUE(found.complete && is_solution(*found.columns) && found.columns->at(5) == 7);
  EXPECT_EQ(solve(Board(64)).columns, construct_solution(64));
  const SolveResult none = solve(Board(6).place(0, 0));
  EXPECT_TRUE(none.complete && !none.columns);
  EXPECT_FALSE(solve(Board(6).place(0, 0), {.stop = stopped()}).complete);
}

}  // namespace
}  // namespace nqueens
