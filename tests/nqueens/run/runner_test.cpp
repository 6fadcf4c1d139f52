// The runner counts each unit once and whole, whatever stops or fails.
#include "nqueens/run/runner.hpp"

#include <gmock/gmock.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <latch>
#include <numeric>
#include <set>
#include <thread>

#include "nqueens/operations/solvers.hpp"

namespace nqueens {
namespace {

// Its units cost more the later they come.
class FakePlan : public Plan {
 public:
  FakePlan(Unit units, std::function<Count(Unit)> subtotal)
      : units_(units), subtotal_(std::move(subtotal)) {}

  Unit units() const override { return units_; }
  double cost(Unit unit) const override { return 1 + unit; }
  Count count(Unit unit, const std::stop_token&) const override { return subtotal_(unit); }
  Count recount(Unit, const std::stop_token&) const override { return 0; }
  Sample sample(Unit, std::uint64_t, double, const std::stop_token&) const override { return {}; }

 private:
  Unit units_;
  std::function<Count(Unit)> subtotal_;
};

constexpr int kPieces = 200;

Count count_in_pieces(Unit /*unit*/) {
  std::atomic<int> pieces = 0;
  tbb::parallel_for(0, kPieces, [&](int) {
    std::this_thread::yield();
    ++pieces;
  });
  return pieces.load();
}

std::vector<Record> run_all(const Plan& plan, int threads) {
  const std::vector<Unit> units = all_units(plan);
  std::vector<Record> records;
  run_units(plan, threads, each_of(units), [&](const Record& one) { records.push_back(one); }, {});
  return records;
}

// Ordering ten million units takes seconds.
TEST(Runner, AStopCutsTheScheduleShort) {
  const FakePlan plan(1000, [](Unit) { return Count{0}; });
  std::stop_source source;
  EXPECT_EQ(schedule(plan, all_units(plan), 1, source.get_token()).size(), 1000U);
  source.request_stop();
  EXPECT_THAT(schedule(plan, all_units(plan), 1, source.get_token()), testing::IsEmpty());
}

TEST(Runner, CountsEachUnitOnceOnAnyThreads) {
  const FakePlan plan(1000, [](Unit unit) { return Count{unit} << 64; });
  for (const int threads : {1, 2, 64}) {
    Tally tally;
    for (const Record& record : run_all(plan, threads)) tally.add(record);
    EXPECT_EQ(tally.units_done, 1000U);
    EXPECT_EQ(tally.sum, Count{999 * 1000 / 2} << 64);
  }
}

// A unit has one portion more than its number. Each takes a second, and counts its own bit.
class PortionedPlan : public FakePlan {
 public:
  PortionedPlan(Unit units, std::function<void(Unit, int)> on_portion)
      : FakePlan(units, {}), on_portion_(std::move(on_portion)) {}

  int portions(Unit unit) const override { return static_cast<int>(unit) + 1; }

  Work count_portion(Unit unit, int portion, const std::stop_token&) const override {
    on_portion_(unit, portion);
    return {Count{1} << portion, 1};
  }

 private:
  std::function<void(Unit, int)> on_portion_;
};

TEST(Runner, ARecordSumsTheCountsAndSecondsOfItsPortions) {
  for (const int threads : {1, 2, 16}) {
    const std::vector<Record> records = run_all(PortionedPlan(100, [](Unit, int) {}), threads);
    EXPECT_EQ(records.size(), 100U);
    for (const Record& record : records) {
      EXPECT_EQ(record.subtotal, (Count{2} << record.unit) - 1);
      EXPECT_EQ(record.seconds, record.unit + 1);
    }
  }
}

TEST(Runner, ProgressCountsThePortionsOfAnUnfinishedUnit) {
  const PortionedPlan plan(4, [](Unit, int) {});
  const std::vector<Unit> units = {3};
  std::vector<double> fractions;
  ProgressMeter meter(costs_until(plan, {}), units);
  meter.report_to([&](const Progress& now) { fractions.push_back(now.fraction); });
  run_units(
      plan, 2, each_of(units), [&](const Record& one) { meter.finish(one.unit); }, {},
      meter.advance_sink());
  EXPECT_THAT(fractions, testing::ElementsAre(0.25, 0.5, 0.75, 1));
}

TEST(Runner, ThreadsShareOneUnit) {
  std::latch all_inside(3);
  const PortionedPlan plan(3, [&](Unit, int) { all_inside.arrive_and_wait(); });
  Count sum = 0;
  run_units(plan, 3, each_of(std::vector<Unit>{2}), [&](const Record& one) { sum += one.subtotal; },
            {});
  EXPECT_EQ(sum, Count{7});
}

// Portions are dealt in order, so those of the units before it have all begun, and they end.
TEST(Runner, AUnitWithAStoppedPortionHasNoRecord) {
  for (const int stopped_portion : {0, 2, 5}) {
    const PortionedPlan plan(9, [stopped_portion](Unit unit, int portion) {
      if (unit == 5 && portion == stopped_portion) throw Stopped();
    });
    for (const int threads : {1, 4}) {
      std::vector<Unit> recorded;
      for (const Record& record : run_all(plan, threads)) {
        recorded.push_back(record.unit);
        EXPECT_EQ(record.subtotal, (Count{2} << record.unit) - 1);
      }
      EXPECT_THAT(recorded, testing::IsSupersetOf({0U, 1U, 2U, 3U, 4U}));
      EXPECT_THAT(recorded, testing::Not(testing::Contains(5U)));
    }
  }
}

TEST(Runner, AThreadNeverStartsAUnitInsideAnother) {
  const FakePlan plan(50, [](Unit unit) {
    thread_local int depth = 0;
    EXPECT_EQ(++depth, 1);
    const Count pieces = count_in_pieces(unit);
    --depth;
    return pieces;
  });
  EXPECT_EQ(run_all(plan, 8).size(), 50U);
}

TEST(Runner, AFailureNeverShortensAnotherUnit) {
  const FakePlan plan(100, [](Unit unit) {
    if (unit == 20) throw std::runtime_error("broken");
    const Count pieces = count_in_pieces(unit);
    EXPECT_EQ(pieces, Count{kPieces});
    return pieces;
  });
  EXPECT_THROW(run_all(plan, 4), std::runtime_error);
}

TEST(Runner, TheCallersCancellationNeverShortensAUnit) {
  tbb::task_group_context caller;
  std::vector<Record> records;
  const auto cancel_and_run = [&](int) {
    caller.cancel_group_execution();
    records = run_all(FakePlan(5, count_in_pieces), 2);
  };
  tbb::parallel_for(0, 1, cancel_and_run, caller);
  EXPECT_EQ(records.size(), 5U);
  for (const Record& record : records) EXPECT_EQ(record.subtotal, Count{kPieces});
}

TEST(Runner, PassesOnTheSinksFailure) {
  const FakePlan plan(100, count_in_pieces);
  const std::vector<Unit> units = all_units(plan);
  int calls = 0;
  const auto sink = [&calls](const Record&) { throw std::length_error(std::to_string(++calls)); };
  EXPECT_THROW(run_units(plan, 4, each_of(units), sink, {}), std::length_error);
  EXPECT_EQ(calls, 1);
}

TEST(Schedule, TakesEveryUnitOnce) {
  for (Unit size = 0; size < 150; ++size) {
    const FakePlan plan(size, {});
    std::vector<Unit> order = schedule(plan, all_units(plan), 2);
    std::ranges::sort(order);
    EXPECT_EQ(order, all_units(plan));
  }
}

TEST(Schedule, ATenthOfTheRunTellsTheRestEvenIfTheCostsAreOff) {
  const FakePlan plan(500, {});
  const auto true_seconds = [](Unit unit) { return 1.0 * unit * unit * unit; };
  const std::vector<Unit> order = schedule(plan, all_units(plan), 2);
  double total = 0, spent = 0;
  for (const Unit unit : order) total += true_seconds(unit);
  ProgressMeter meter(costs_until(plan, {}), order);
  for (const Unit unit : order) {
    spent += true_seconds(unit);
    meter.finish(unit);
    if (spent < total / 10 || spent > total * 0.9) continue;
    const double done = meter.progress().fraction;
    EXPECT_NEAR(spent * (1 - done) / done / (total - spent), 1, 0.25);
  }
}

TEST(Schedule, StartsAmidTheWork) {
  const FakePlan plan(10'000, {});
  EXPECT_NEAR(schedule(plan, all_units(plan), 2).front(), 7071, 20);
}

TEST(Schedule, KeepsABatchTogether) {
  struct BatchedPlan : FakePlan {
    using FakePlan::FakePlan;
    Unit batch() const override { return 7; }
  };
  const BatchedPlan plan(1000, {});
  const std::vector<Unit> order = schedule(plan, all_units(plan), 2);
  EXPECT_THAT(std::set(order.begin(), order.end()), testing::SizeIs(1000));
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (order[i] % 7 == 0) continue;
    EXPECT_EQ(order.at(i - 1), order[i] - 1);
  }
}

TEST(Schedule, EndsWithSmallUnits) {
  const FakePlan plan(5000, {});
  const std::vector<Unit> order = schedule(plan, all_units(plan), 16);
  for (const Unit unit : std::span(order).last(16)) EXPECT_LT(unit, 500U);
}

TEST(Shards, CoverAPlanOnceAndEvenly) {
  constexpr Unit kUnits = 20'000;
  for (const Unit shards : {1, 2, 7, 55, 64}) {
    std::vector<int> times_taken(kUnits);
    for (Unit index = 0; index < shards; ++index) {
      double cost = 0;
      for (const Unit unit : units_of({{index, shards}}, kUnits)) {
        ++times_taken[unit];
        cost += unit % 2 * unit;  // a trend and a pattern, with a mean of a quarter of the units
      }
      EXPECT_NEAR(cost * shards / (0.25 * kUnits * kUnits), 1, 0.1) << index << "/" << shards;
    }
    EXPECT_THAT(times_taken, testing::Each(1));
  }
}

TEST(Shards, NeverChange) {
  EXPECT_THAT(units_of({{0, 3}}, 14), testing::ElementsAre(0, 2, 5, 7, 10, 13));
  EXPECT_THAT(units_of({{2, 3}}, 14), testing::ElementsAre(3, 6, 8, 11));
  const std::vector<Unit> in_blocks = units_of({{2, 3}}, 900);
  EXPECT_THAT(std::vector(in_blocks.begin(), in_blocks.begin() + 6),
              testing::ElementsAre(9, 10, 11, 18, 19, 20));
}

TEST(Shards, OfSplitAreWithinATenthOfEqualCost) {
  const auto plan =
      choose_solver("split", Board(24)).make_plan(Board(24), support::choose_isa("auto"));
  std::vector<double> costs;
  for (const Unit unit : all_units(*plan)) costs.push_back(plan->cost(unit));
  const double total = std::accumulate(costs.begin(), costs.end(), 0.0);
  for (Unit shards = 2; shards <= 64; ++shards) {
    for (Unit index = 0; index < shards; ++index) {
      double cost = 0;
      for (const Unit unit : units_of({{index, shards}}, plan->units())) cost += costs[unit];
      ASSERT_NEAR(cost * shards / total, 1, 0.1) << index << "/" << shards;
    }
  }
}

}  // namespace
}  // namespace nqueens
