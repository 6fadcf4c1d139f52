#include "support/timing.hpp"

#include <gmock/gmock.h>

#include "support/external.hpp"

namespace nqueens::support {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Timing, Statistics) {
  EXPECT_EQ(median({3, 1, 2}), 2);
  const Timing timing = {{4, 1, 2, 10}};
  EXPECT_EQ(timing.median(), 3);
  EXPECT_EQ(timing.spread(), 3);
}

TEST(Timing, TrialsTakeTurnsAfterAWarmUp) {
  double clock = 0, share = 0;
  const std::vector<Trial> trials(2, [&](const auto&) { return ++clock; });
  const auto timings =
      time_by_turns(trials, {.repeat = 2, .on_progress = [&](double now, int) { share = now; }});
  EXPECT_THAT(timings.at(0).runs, ElementsAre(3, 5));
  EXPECT_THAT(timings.at(1).runs, ElementsAre(4, 6));
  EXPECT_EQ(share, 1);
}

TEST(Timing, AStopKeepsTheWholeRounds) {
  std::stop_source stop;
  double clock = 0;
  const std::vector<Trial> trials(2, [&](const auto&) {
    if (++clock == 6) stop.request_stop();
    return clock;
  });
  const auto timings = time_by_turns(trials, {.stop = stop.get_token()});
  EXPECT_THAT(timings.at(0).runs, ElementsAre(3));
  EXPECT_THAT(timings.at(1).runs, ElementsAre(4));
}

TEST(Timing, AChangeMustStandOutFromTheSpread) {
  EXPECT_EQ(judge_change(1.05, 0, 0), Change::kSame);
  EXPECT_EQ(judge_change(1.5, 0.02, 0.02), Change::kSlower);
  EXPECT_EQ(judge_change(1 / 1.5, 0.02, 0.02), Change::kFaster);
  EXPECT_EQ(judge_change(1.5, 0.6, 0), Change::kSame);
  EXPECT_EQ(judge_change(1 / 1.5, 0, 0.6), Change::kSame);
}

std::string fault_of(const std::string& command) {
  return run_external({"x", command}, {{"n", 14}}, "14200", {}).fault;
}

TEST(External, MustPrintTheWholeNumber) {
  for (const std::string text : {"14200", "Q(12)=14200.", "14,200 found", "12,14200,0.5", "{n}200",
                                 "142001 14200", "14200,125"})
    EXPECT_EQ(fault_of("echo '" + text + "'"), "") << text;
  for (const std::string text :
       {"", "142001", "114200", "0.14200", "14200.5", "14 200", "14,200,000"})
    EXPECT_THAT(fault_of("echo '" + text + "'"), HasSubstr("did not print 14200")) << text;
  EXPECT_EQ(fault_of("yes | head -c 5000000; echo 14200 >&2"), "");
}

TEST(External, MustEndWell) {
  EXPECT_EQ(fault_of("echo 14200; echo broken; exit 7"),
            "exited with 7; its last line is 'broken'");
  EXPECT_THAT(fault_of("echo 14200; kill -9 $$"), HasSubstr("signal 9"));
}

}  // namespace
}  // namespace nqueens::support
