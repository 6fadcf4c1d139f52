// The rounds and statistics of a benchmark.
#include <gmock/gmock.h>

#include "support/cli/bench.hpp"

namespace nqueens::support::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Timing, Statistics) {
  EXPECT_EQ((BenchRow{.keys = {}, .run = {}, .runs = {3, 1, 2}}.median()), 2);
  const BenchRow row = {.keys = {}, .run = {}, .runs = {4, 1, 2, 10}};
  EXPECT_EQ(row.median(), 3);
  EXPECT_EQ(row.spread(), 3);
}

TEST(Timing, RowsTakeTurnsAfterAWarmUp) {
  double clock = 0, share = 0;
  std::vector<BenchRow> rows(2, {{}, [&](auto&&...) { return ++clock; }});
  EXPECT_EQ(time_by_turns(rows, 2, {}, [&](double now, int) { share = now; }), 2);
  EXPECT_THAT(rows[0].runs, ElementsAre(3, 5));
  EXPECT_THAT(rows[1].runs, ElementsAre(4, 6));
  EXPECT_EQ(share, 1);
}

// Of two rows whose runs take 1, 2, 3 and so on seconds.
std::vector<std::vector<double>> runs_if_stopped_in(double last, int whole_rounds) {
  std::stop_source stop;
  double clock = 0;
  const auto tick = [&](auto&&...) {
    if (++clock == last) stop.request_stop();
    return clock;
  };
  std::vector<BenchRow> rows(2, {{}, tick});
  EXPECT_EQ(time_by_turns(rows, 5, stop.get_token()), whole_rounds);
  return {rows[0].runs, rows[1].runs};
}

TEST(Timing, AStopKeepsTheWholeRounds) {
  EXPECT_THAT(runs_if_stopped_in(6, 1), ElementsAre(ElementsAre(3), ElementsAre(4)));
}

TEST(Timing, WithoutAWholeRoundAStopKeepsTheLatestRuns) {
  EXPECT_THAT(runs_if_stopped_in(2, 0), ElementsAre(ElementsAre(1), IsEmpty()));
  EXPECT_THAT(runs_if_stopped_in(4, 0), ElementsAre(ElementsAre(3), ElementsAre(2)));
}

TEST(Timing, ARowThatFailsHasNoRunsAndIsNotTriedAgain) {
  int tries = 0;
  const auto fails_in_the_third = [&](BenchRow& row, const auto&) {
    row.has_failed = ++tries == 3;
    return 1.0;
  };
  std::vector<BenchRow> rows = {{{}, fails_in_the_third}, {{}, [](auto&&...) { return 2.0; }}};
  time_by_turns(rows, 4);
  EXPECT_EQ(tries, 3);
  EXPECT_THAT(rows[0].runs, IsEmpty());
  EXPECT_THAT(rows[1].runs, ElementsAre(2, 2, 2, 2));
}

TEST(Timing, AChangeMustStandOutFromTheSpread) {
  EXPECT_EQ(judge_change(1.05, 0, 0), "same");
  EXPECT_EQ(judge_change(1.5, 0.02, 0.02), "slower");
  EXPECT_EQ(judge_change(1 / 1.5, 0.02, 0.02), "faster");
  EXPECT_EQ(judge_change(1.5, 0.6, 0), "same");
  EXPECT_EQ(judge_change(1 / 1.5, 0, 0.6), "same");
}

struct ExternalRun {
  std::string output, fault;
};

ExternalRun run_once(const std::string& command) {
  ExternalRun run;
  const auto keep = [&](BenchRow&, std::string_view output) {
    run.output = output;
    return "";
  };
  std::vector<BenchRow> rows;
  add_external_rows(rows, {.externals = {{"x", command}}}, {{}, "name", "here", {{"n", 14}}, keep},
                    {});
  rows.at(0).run(rows[0], {});
  run.fault = rows[0].fault;
  return run;
}

TEST(External, KeepsTheEndOfStandardOutputAlone) {
  EXPECT_EQ(run_once("echo {n}{n}; echo 3 >&2").output, "1414\n");
  const std::string output = run_once("yes | head -c 5000000 | tee /dev/stderr; echo end").output;
  EXPECT_THAT(output.size(), testing::AllOf(testing::Ge(1 << 20), testing::Lt(3 << 20)));
  EXPECT_TRUE(output.ends_with("y\nend\n"));
}

TEST(External, MustEndWell) {
  EXPECT_EQ(run_once("true").fault, "");
  EXPECT_EQ(run_once("echo broken >&2; echo 14200; exit 7").fault,
            "FAILED: here, x exited with 7, and not 0; its last line is 'broken'");
  EXPECT_THAT(run_once("echo 14200; kill -9 $$").fault, HasSubstr("signal 9"));
}

}  // namespace
}  // namespace nqueens::support::cli
