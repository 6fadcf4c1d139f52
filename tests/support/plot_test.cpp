// scripts/plot, on rows that are made up.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "harness/process.hpp"

namespace {

using harness::Outcome;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class Plot : public testing::Test {
 protected:
  void SetUp() override {
    if (harness::run("command -v jq && command -v gnuplot").exit != 0)
      GTEST_SKIP() << "jq or gnuplot is missing";
  }

  // Each row is `bitmask` at N = 2 on one thread, but for its own keys.
  Outcome plot(const std::vector<json>& rows, const std::string& options = "") const {
    std::string text;
    for (const json& keys : rows) {
      json row = {{"n", 2}, {"solver", "bitmask"}, {"threads", 1}, {"seconds", 1}, {"spread", 0}};
      row.merge_patch(keys);
      text += row.dump() + '\n';
    }
    folder.write("rows", text);
    return harness::run(fmt::format("cd '{}'; '{}' rows {}", folder.path(""),
                                    harness::fixture("../scripts/plot"), options));
  }

  std::string picture(const std::string& name) const {
    return harness::read_file(folder.path(name + ".svg"));
  }

  harness::Scratch folder;
};

TEST_F(Plot, OnlyForceReplacesAFileThatHasContent) {
  const std::vector<json> rows = {{{"threads", 1}}, {{"threads", 2}}};
  folder.write("time.svg", "");
  folder.write("scaling.svg", "precious");
  const Outcome refused = plot(rows);
  EXPECT_EQ(refused.exit, 2);
  EXPECT_THAT(refused.err, HasSubstr("scaling.svg' has content; --force"));
  EXPECT_EQ(picture("scaling"), "precious");
  EXPECT_EQ(picture("time"), "");

  EXPECT_EQ(plot(rows, "--force").out, "./time.svg\n./scaling.svg\n");
  EXPECT_THAT(picture("scaling"), HasSubstr("Speed by threads"));
}

TEST_F(Plot, ALabelStaysText) {
  const Outcome outcome = plot({{{"solver", R"(a\n\\ "b" <&> x_1 é\)"}, {"cpu", R"(C:\temp)"}},
                                {{"solver", "123"}, {"cpu", R"(C:\temp)"}}});
  ASSERT_EQ(outcome.exit, 0) << outcome.err;
  for (const char* label :
       {R"(>a\n\\ &quot;b&quot; &lt;&amp;&gt; x_1 é\<)", ">123<", R"(on C:\temp<)"})
    EXPECT_THAT(picture("time"), HasSubstr(label));
}

TEST_F(Plot, EachSetOfConstraintsHasOneLine) {
  // The square 0,0 is blocked, and then 1,1.
  const Outcome outcome = plot({{{"board", "2,3"}},
                                {{"n", 5}, {"board", "1e,1f,1f,1f,1f"}},
                                {{"board", "3,1"}},
                                {{"n", 3}, {"board", "7,5,7"}}});
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(picture("time"), HasSubstr(">bitmask (board 2)<"));
  EXPECT_THAT(picture("time"), Not(HasSubstr("board 3")));
}

TEST_F(Plot, EachPositionHasABar) {
  json first = json::parse(R"({"n": null, "solver": null, "subject": "selfplay", "engine": "fast",
                               "size": "3x3", "k": 3, "games_per_second": 5, "position": "0,0"})");
  json second = first;
  second["position"] = "1,1";
  EXPECT_EQ(plot({first, second}).err, "");
  for (const char* label : {"position 1", "position 2"})
    EXPECT_THAT(picture("selfplay"), HasSubstr(label));
}

TEST_F(Plot, TellsOfTheRowsThatItLeavesOut) {
  const Outcome outcome = plot({{{"threads", 1}},
                                {{"threads", 2}},
                                {{"n", 3}},
                                {{"n", 3}},
                                {{"n", 3}, {"threads", 2}},
                                {{"ok", false}, {"seconds", nullptr}}});
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("failed: 1\n.*earlier one: 1\n.*N = 2\n"));
}

}  // namespace
