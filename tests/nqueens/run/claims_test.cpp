// How a worker claims units, gives way and takes over.
#include "nqueens/run/claims.hpp"

#include <gmock/gmock.h>

namespace nqueens {
namespace {

using Sightings = std::vector<Claimant::Sighting>;

std::shared_ptr<const Claim> claim_of(UnitRange items, std::uint64_t beat = 1) {
  return std::make_shared<Claim>(Claim{.beat = beat, .lease = 10, .items = {items}});
}

Claimant::Decision look(Claimant& claimant, double now, const Sightings& others = {}) {
  return claimant.decide({now, 0.001, others, !claimant.has_queue()});
}

// Lets it work for 20 s at so many items a second. Returns how many it has then queued.
int queue_at_pace(int pace, const Sightings& others = {}) {
  const std::vector<double> costs(100'000, 1);
  Claimant claimant(costs, 64, 1, 1);
  for (int step = 0; step < 20 * pace; ++step) {
    if (step % (pace / 4) == 0 || !claimant.has_queue()) look(claimant, 1.0 * step / pace, others);
    claimant.finish(claimant.take().value());
  }
  look(claimant, 20, others);
  int queued = 0;
  while (claimant.take()) ++queued;
  return queued;
}

TEST(Claimant, ClaimsByItsPace) {
  EXPECT_NEAR(queue_at_pace(400), 240, 10);  // two pauses, of 300 looks each
  EXPECT_NEAR(queue_at_pace(2000), 1200, 50);
}

TEST(Claimant, TakesOnlyWhatIsWantedLeftAndFree) {
  std::vector<double> costs(200, 1);
  costs[5] = 0;
  Claimant claimant(costs, 16, 4, 1);
  claimant.note_done(199);
  std::vector<Unit> taken;
  while (look(claimant, 0, {{7, claim_of({7, 197})}}), claimant.has_queue())
    taken.push_back(claimant.take().value());
  EXPECT_THAT(taken, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 6, 198));
}

TEST(Claimant, TakesOverOnceALeaseHasRunOutOnItsOwnClock) {
  const std::vector<double> costs(8, 1);
  Claimant claimant(costs, 1, 1, 1);
  look(claimant, 1000, {{7, claim_of({0, 7})}});
  look(claimant, 1009, {{7, claim_of({0, 7}, 2)}});
  look(claimant, 1018, {{7, nullptr}});  // a torn read changes nothing
  EXPECT_FALSE(claimant.has_queue());
  EXPECT_THAT(look(claimant, 1020, {{7, claim_of({0, 7}, 2)}}).dead, testing::ElementsAre(7));
  EXPECT_TRUE(claimant.has_queue());
}

TEST(Claimant, GivesWayWhereTwoClaimsMeet) {
  const std::vector<double> costs(8, 1);
  Claimant claimant(costs, 8, 8, 1);
  look(claimant, 0);
  ASSERT_EQ(claimant.take(), 0U);
  EXPECT_THAT(look(claimant, 1, {{7, claim_of({0, 5})}}).claim.items,
              testing::ElementsAre(UnitRange{0, 0}, UnitRange{6, 7}));
}

TEST(Claimant, KeepsAFinishedItemUntilItsRecordCanBeSeen) {
  const std::vector<double> costs = {1};
  Claimant claimant(costs, 1, 1, 1);
  look(claimant, 0);
  claimant.finish(claimant.take().value());
  EXPECT_THAT(look(claimant, 1).claim.items, testing::SizeIs(1));
  EXPECT_THAT(look(claimant, 10).claim.items, testing::IsEmpty());
}

TEST(Claimant, BearsAClaimBeyondThePlan) {
  const std::vector<double> costs(70, 1);
  Claimant claimant(costs, 1, 70, 1);
  EXPECT_THAT(look(claimant, 0, {{7, claim_of({1, UINT32_MAX})}}).claim.items,
              testing::ElementsAre(UnitRange{0, 0}));
}

}  // namespace
}  // namespace nqueens
