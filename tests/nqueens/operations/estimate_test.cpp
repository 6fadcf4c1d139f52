// Estimates are unbiased, and their intervals cover the truth.
#include "nqueens/operations/estimate.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace nqueens {
namespace {

// Unit u takes (u + 1)^2 seconds and counts u, but its cost owns up to only u + 1.
class UnevenPlan : public Plan {
 public:
  explicit UnevenPlan(Unit units) : units_(units) {}

  Unit units() const override { return units_; }
  double cost(Unit unit) const override { return unit + 1; }
  Count count(Unit unit, const std::stop_token&) const override { return unit; }
  Count recount(Unit unit, const std::stop_token&) const override { return unit; }
  Sample sample(Unit unit, std::uint64_t, double, const std::stop_token&) const override {
    return {.count = 1.0 * unit, .seconds = cost(unit) * cost(unit)};
  }

 private:
  Unit units_;
};

constexpr double kAmpleSeconds = 1000;  // the limit on the number of draws ends the sample

TEST(Statistics, MatchesATextbookInterval) {
  const Interval mean = mean_of(std::vector<double>{9, 10, 11});
  EXPECT_DOUBLE_EQ(mean.value, 10);
  EXPECT_NEAR(std::log(mean.high / 10), 4.303 / std::sqrt(3) / 10, 1e-9);
  EXPECT_NEAR(mean.low * mean.high, 100, 1e-9);
}

TEST(Statistics, ClaimsNoBoundWithoutEvidence) {
  EXPECT_TRUE(std::isinf(mean_of(std::vector<double>{5}).high));
  EXPECT_TRUE(std::isinf(mean_of(std::vector<double>{0, 0, 0}).high));
}

TEST(Statistics, IntervalsCoverASkewedMeanNineteenTimesInTwenty) {
  std::mt19937_64 random(1);
  std::exponential_distribution<double> skewed(1);
  for (const int size : {8, 64}) {
    int covered = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      std::vector<double> draws(size);
      for (double& draw : draws) draw = skewed(random);
      const Interval mean = mean_of(draws);
      covered += mean.low <= 1 && 1 <= mean.high;
    }
    EXPECT_NEAR(covered / 2000.0, 0.95, 0.03) << size;
  }
}

TEST(Forecast, IsUnbiasedEvenIfTheCostsAreOff) {
  const Estimate result = forecast(UnevenPlan(100), 8, {.seconds = kAmpleSeconds, .threads = 2});
  EXPECT_NEAR(result.core_seconds.value / 338350, 1, 0.01);
  EXPECT_NEAR(result.count.value / 4950, 1, 0.01);
  EXPECT_DOUBLE_EQ(result.wall_seconds.value * 8, result.core_seconds.value);
}

TEST(Forecast, SizesTheUnitsAndAStop) {
  const Estimate result = forecast(UnevenPlan(100), 8, {.seconds = kAmpleSeconds});
  const double pace = result.core_seconds.value / 5050;
  EXPECT_DOUBLE_EQ(result.mean_unit, result.core_seconds.value / 100);
  EXPECT_NEAR(result.longest_unit / 10'000, 1, 0.2);
  // Each thread is halfway through a unit, whose cost is 67 on average.
  EXPECT_NEAR(result.lost_in_a_stop / (8 * 67 * pace / 2), 1, 0.01);
}

TEST(Sharding, FitsEachShardInAJobAndPaysForPartedNeighbours) {
  Estimate estimate;
  estimate.core_seconds = {8000};
  const auto shards = [&estimate](Unit units, int threads, double job_seconds) {
    estimate.units_total = units;
    estimate.threads = threads;
    return shard_for_jobs(estimate, job_seconds).shards;
  };
  EXPECT_EQ(shards(1000, 10, 1000), 1U);
  EXPECT_EQ(shards(1000, 10, 100), 10U);
  EXPECT_EQ(shards(1000, 1, 0.001), 1000U);
  EXPECT_EQ(shards(0, 1, 1), 1U);
  estimate.saved_seconds = 8000;
  EXPECT_EQ(shards(1000, 10, 100), 20U);
  EXPECT_EQ(shards(1'000'000, 10, 100), 11U);
}

TEST(Forecast, DrawsInProportionToCost) {
  const std::vector<Draw> draws = draw_units(UnevenPlan(3), {.seconds = kAmpleSeconds});
  std::vector<double> shares(3);
  for (const Draw& draw : draws) shares.at(draw.unit) += 1.0 / static_cast<double>(draws.size());
  for (int unit = 0; unit < 3; ++unit) EXPECT_NEAR(shares[unit], (unit + 1) / 6.0, 0.01);
}

TEST(Forecast, TheSeedFixesTheDraws) {
  const auto count = [](std::uint64_t seed) {
    return forecast(UnevenPlan(100), 1, {.seconds = kAmpleSeconds, .seed = seed}).count.value;
  };
  EXPECT_EQ(count(1), count(1));
  EXPECT_NE(count(1), count(2));
}

TEST(Forecast, OverrunsForTheSakeOfAnInterval) {
  EXPECT_TRUE(std::isfinite(forecast(UnevenPlan(100), 1, {.seconds = 1e-9}).core_seconds.high));
}

TEST(Forecast, IsSureOfAPlanWithoutUnits) {
  EXPECT_EQ(forecast(UnevenPlan(0), 1, {}).count.high, 0);
}

TEST(Forecast, Stops) {
  std::stop_source source;
  const SamplingOptions options{.seconds = kAmpleSeconds,
                                .threads = 2,
                                .stop = source.get_token(),
                                .on_progress = [&](double, std::size_t) { source.request_stop(); }};
  EXPECT_THROW(forecast(UnevenPlan(100), 1, options), Stopped);
}

}  // namespace
}  // namespace nqueens
