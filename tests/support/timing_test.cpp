#include "support/timing.hpp"

#include <gmock/gmock.h>

#include "support/external.hpp"

namespace nqueens::support {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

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
  EXPECT_EQ(timings.at(0).rounds, 1);
}

TEST(Timing, WithoutAWholeRoundAStopKeepsTheLatestRuns) {
  const auto runs_if_stopped_in = [](double last) {
    std::stop_source stop;
    double clock = 0;
    const std::vector<Trial> trials(2, [&](const auto&) {
      if (++clock == last) stop.request_stop();
      return clock;
    });
    const auto timings = time_by_turns(trials, {.stop = stop.get_token()});
    EXPECT_EQ(timings.at(0).rounds, 0);
    return std::vector{timings.at(0).runs, timings.at(1).runs};
  };
  EXPECT_THAT(runs_if_stopped_in(2), ElementsAre(ElementsAre(1), IsEmpty()));
  EXPECT_THAT(runs_if_stopped_in(4), ElementsAre(ElementsAre(3), ElementsAre(2)));
}

TEST(Timing, ATrialThatFailsHasNoRunsAndIsNotTriedAgain) {
  int tries = 0;
  const std::vector<Trial> trials = {
      [&](const auto&) { return ++tries == 3 ? std::nullopt : std::optional(1.0); },
      [](const auto&) { return 2.0; }};
  const auto timings = time_by_turns(trials, {.repeat = 4});
  EXPECT_EQ(tries, 3);
  EXPECT_THAT(timings.at(0).runs, IsEmpty());
  EXPECT_THAT(timings.at(1).runs, ElementsAre(2, 2, 2, 2));
}

TEST(Timing, AChangeMustStandOutFromTheSpread) {
  EXPECT_EQ(judge_change(1.05, 0, 0), Change::kSame);
  EXPECT_EQ(judge_change(1.5, 0.02, 0.02), Change::kSlower);
  EXPECT_EQ(judge_change(1 / 1.5, 0.02, 0.02), Change::kFaster);
  EXPECT_EQ(judge_change(1.5, 0.6, 0), Change::kSame);
  EXPECT_EQ(judge_change(1 / 1.5, 0, 0.6), Change::kSame);
}

ExternalRun run(const std::string& command) {
  return run_external({"x", command}, {{"n", 14}}, {});
}

TEST(External, KeepsTheEndOfStandardOutputAlone) {
  EXPECT_EQ(run("echo {n}{n}; echo 3 >&2").output, "1414\n");
  const std::string output = run("yes | head -c 5000000 | tee /dev/stderr; echo end").output;
  EXPECT_THAT(output.size(), testing::AllOf(testing::Ge(1 << 20), testing::Lt(3 << 20)));
  EXPECT_TRUE(output.ends_with("y\nend\n"));
}

TEST(External, MustEndWell) {
  EXPECT_EQ(run("true").failure, "");
  EXPECT_EQ(run("echo broken >&2; echo 14200; exit 7").failure,
            "exited with 7, and not 0; its last line is 'broken'");
  EXPECT_THAT(run("echo 14200; kill -9 $$").failure, HasSubstr("signal 9"));
}

}  // namespace
}  // namespace nqueens::support
