// `selfplay --record` never costs the user a file.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/process.hpp"
#include "harness/records.hpp"

namespace {

using harness::expect_refused;
using harness::read_file;
using harness::run;

class InarowRecordFile : public testing::Test {
 protected:
  const harness::Scratch scratch;
  const std::string path = scratch.path("file");
  const std::string command = "inarow selfplay --games 1 --record ";
  const std::string written = inarow::format_record({}, 0, inarow::replay({}, 0));
  const std::string old = inarow::format_record({.seed = 7}, 12, inarow::replay({.seed = 7}, 12));
};

TEST_F(InarowRecordFile, FillsAnEmptyFile) {
  EXPECT_EQ(run(command + scratch.write("file", "")).exit, 0);
  EXPECT_EQ(read_file(path), written);
}

TEST_F(InarowRecordFile, ReplacesContentOnlyIfForced) {
  for (const std::string& content : {old + old, written, std::string("notes"), std::string("\n")}) {
    expect_refused(command + scratch.write("file", content), "--force");
    EXPECT_EQ(read_file(path), content);
    EXPECT_EQ(run(command + path + " --force").exit, 0);
    EXPECT_EQ(read_file(path), written);
  }
}

TEST_F(InarowRecordFile, BadOptionsLeaveItAloneEvenIfForced) {
  scratch.write("file", old);
  for (const auto& [option, cause] : {std::pair{"--size 33", "size"},
                                      {"--from 9,9", "off the board"},
                                      {"--by-move", "exclude"}}) {
    expect_refused(fmt::format("{}{} --force {}", command, path, option), cause);
    EXPECT_EQ(read_file(path), old) << option;
  }
}

// The shell holds the lock, as a run does.
TEST_F(InarowRecordFile, IsLeftToTheRunThatWritesIt) {
  const std::string locked = fmt::format("exec 9>>{0}; flock 9; {1}{0}", path, command);
  expect_refused(locked, "another run");
  EXPECT_EQ(read_file(path), "");
  scratch.write("file", old);
  expect_refused(locked + " --force", "another run");
  EXPECT_EQ(read_file(path), old);
}

// The first run cannot end, since nobody reads more than a line of its games.
TEST_F(InarowRecordFile, IsLockedWhileARunWritesIt) {
  expect_refused(fmt::format("mkfifo {0}; inarow selfplay --record {0} &>/dev/null & "
                             "exec 9<{0}; read -u 9; trap 'kill -KILL $!' EXIT; "
                             "timeout 60 {1}{0} --force",
                             path, command),
                 "another run");
}

TEST_F(InarowRecordFile, IsNotSharedWithTheReport) {
  expect_refused(command + path + " > " + path, "the report goes");
  expect_refused(command + "/dev/stdout > " + path, "the report goes");
  EXPECT_EQ(read_file(path), "");
}

TEST_F(InarowRecordFile, MayBeAPipeOrADevice) {
  EXPECT_EQ(run(fmt::format("mkfifo {0}; {1}{0} >/dev/null & cat {0}; wait", path, command)).out,
            written);
  EXPECT_THAT(run(command + "/dev/stdout | cat").out, testing::StartsWith(written));
  EXPECT_EQ(run(command + "/dev/null > /dev/null").exit, 0);
}

}  // namespace
