// What `selfplay --record` may replace.
#include <gmock/gmock.h>
#include <unistd.h>

#include "harness/process.hpp"
#include "harness/records.hpp"
#include "inarow/records/record.hpp"

namespace {

using harness::read_file;
using harness::run;

class InarowRecordFile : public testing::Test {
 protected:
  void expect_replaced(const std::string& content) const {
    const std::string path = scratch.write("file", content);
    EXPECT_EQ(run(command + path).exit, 0) << content;
    EXPECT_EQ(read_file(path), written);
  }

  void expect_kept(const std::string& content) const {
    const std::string path = scratch.write("file", content);
    harness::expect_refused(command + path, "other than records");
    EXPECT_EQ(read_file(path), content);
  }

  const harness::Scratch scratch;
  const std::string command = "inarow selfplay --games 1 --record ";
  const std::string written = inarow::format_record({}, 0, inarow::replay({}, 0));
  const std::string old = inarow::format_record({.seed = 7}, 12, inarow::replay({.seed = 7}, 12));
  const std::string bare = old.substr(0, old.size() - 1);
};

TEST_F(InarowRecordFile, ReplacesNothingOrRecords) {
  expect_replaced("");
  expect_replaced("\r\n");
  expect_replaced(old + old + bare);
  expect_replaced("\xEF\xBB\xBF" + bare + "\r\n\r\n " + bare + " \r\n");
  expect_replaced(read_file(harness::fixture("inarow/data/version-1.jsonl")));
  expect_replaced(
      R"({"cells": [], "height": 3, "k": 3, "rule": "exact", "version": 1, "width": 3})");
}

TEST_F(InarowRecordFile, ReplacesARecordThatAKillHasTorn) {
  for (std::size_t length = 1; length < old.size(); length += 7)
    expect_replaced(old + old.substr(0, length));
  expect_replaced(old.substr(0, old.size() - 2));
  expect_replaced(old.substr(0, old.size() - 9));
}

TEST_F(InarowRecordFile, KeepsOtherFiles) {
  for (const char* content : {"{", "{}", R"({"theme":"dark"})", R"({"version":1,"width":800})",
                              "{\n  \"version\": 1,\n  \"cells\": []\n}\n", "\nnotes"})
    expect_kept(content);
  expect_kept(read_file(harness::fixture("inarow/data/caro.psq")));
  expect_kept(std::string(100, '\0'));
  expect_kept("{" + std::string(inarow::kMaxLineBytes, ' '));
}

TEST_F(InarowRecordFile, KeepsRecordsThatAreMixedWithOtherContent) {
  const std::string torn = old.substr(0, old.size() - 9);
  for (const std::string& rest :
       {std::string("notes"), std::string(R"({"theme":"dark"})"), "notes\n" + old,
        bare + " a fine game", torn + "notes", torn + "\nnotes"})
    expect_kept(old + rest);
}

TEST_F(InarowRecordFile, WritesToPipesWithoutReadingThem) {
  const std::string fifo = scratch.path("fifo");
  EXPECT_EQ(
      run("mkfifo " + fifo + "; " + command + fifo + " >/dev/null & cat " + fifo + "; wait").out,
      written);
  EXPECT_THAT(run(command + "/dev/stdout | cat").out, testing::StartsWith(written));
}

TEST_F(InarowRecordFile, KeepsAFileThatItCannotRead) {
  const std::string path = scratch.write("file", old);
  const std::string as_a_user =
      geteuid() == 0 ? "setpriv --bounding-set -dac_override,-dac_read_search " : "";
  ASSERT_EQ(run("chmod 200 " + path).exit, 0);
  if (run(as_a_user + "test ! -r " + path).exit != 0) GTEST_SKIP() << "every file is readable";
  harness::expect_refused(as_a_user + command + path, "cannot read");
  EXPECT_EQ(run("chmod 600 " + path + " && cat " + path).out, old);
}

}  // namespace
