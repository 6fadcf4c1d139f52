// Every command must end when it is told to, and when the machine refuses it threads.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "harness/process.hpp"

// The sanitizers' common runtime defines it.
extern "C" [[gnu::weak]] void __sanitizer_print_stack_trace();  // NOLINT(*-identifier-naming)

namespace {

using harness::Outcome;
using testing::HasSubstr;

// The shell holds both ends of `pipe`, so a read of it never ends, nor does a write once it is
// full. Nobody holds `unopened`, so opening it never ends.
class Blocked : public testing::Test {
 protected:
  std::string with_pipes(const std::string& command) const {
    return fmt::format("cd '{}'; rm -f *; mkfifo pipe unopened; exec 9<>pipe; {}", folder.path(""),
                       command);
  }

  harness::Scratch folder;
};

TEST_F(Blocked, TheTimeLimitEndsIt) {
  for (const std::string command :
       {"count --board - < pipe", "count --board unopened", "list --board - < pipe",
        "solve --board - < pipe", "audit - < pipe", "audit - < <(yes '')", "list 16 > pipe",
        "solve 100000 > pipe"}) {
    const Outcome outcome = harness::run(with_pipes("nqueens " + command + " --time-limit 0.1"));
    EXPECT_EQ(outcome.exit, 3) << command;
    EXPECT_THAT(outcome.err, HasSubstr("out of time")) << command;
  }
}

TEST_F(Blocked, ByStandardErrorTheTimeLimitEndsIt) {
  EXPECT_EQ(harness::run(with_pipes("timeout 0.2 cat /dev/zero > pipe; "
                                    "nqueens count 30 --solver bitmask --time-limit 0.1 2> pipe"))
                .exit,
            3);
}

TEST_F(Blocked, ASignalEndsIt) {
  for (const std::string command :
       {"inarow selfplay --size 15 --record pipe", "inarow selfplay --record unopened",
        "nqueens list 16 > pipe", "nqueens check - < pipe"}) {
    harness::Process process(with_pipes("exec " + command));
    ASSERT_TRUE(process.await_message("/s")) << command;
    process.send(SIGTERM);
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.exit, 3) << command;
    EXPECT_THAT(outcome.err, HasSubstr("interrupted")) << command;
  }
}

// As a terminal does, it signals the shell and its command together. The shell goes on with its
// loop if the command merely exits, even with 130.
TEST_F(Blocked, OrBusyCtrlCEndsTheLoopAroundIt) {
  for (const std::string command :
       {"nqueens count 30 --solver bitmask -t 1",
        "nqueens count 30 --solver bitmask -t 1 --json | cat", "nqueens check - < pipe",
        "nqueens list 16 -t 1 > pipe", "nqueens bench 24 --solvers vector -t 1",
        "nqueens estimate 28 --solver vector --seconds 1h -t 1",
        "inarow selfplay --games 10000000000000000 -t 1 > /dev/null"}) {
    harness::Process loop(with_pipes("echo $$ > group; exec setsid bash -c 'for i in 1; do " +
                                     command + "; echo on; done'"));
    ASSERT_TRUE(loop.await_message("%")) << command;
    ASSERT_EQ(kill(-std::stoi(harness::read_file(folder.path("group"))), SIGINT), 0);
    const Outcome outcome = loop.wait();
    EXPECT_EQ(outcome.exit, 128 + SIGINT) << command;
    EXPECT_EQ(outcome.out, "") << command;
  }
}

TEST(Signals, OneThatWasIgnoredAtTheStartStaysSo) {
  harness::Process process("trap '' INT HUP; exec nqueens count 30 --solver bitmask -t 1");
  ASSERT_TRUE(process.await_message("%"));
  for (const int signal : {SIGINT, SIGHUP, SIGTERM}) process.send(signal);
  EXPECT_EQ(process.wait().exit, 3);
}

TEST(MemoryLimits, ALargeCountFitsThemOrIsRefusedAtOnce) {
  if (__sanitizer_print_stack_trace) GTEST_SKIP() << "a sanitizer needs more address space";
  for (const std::string limit : {"ulimit -v 800000; ", "ulimit -d 500000; "}) {
    harness::Scratch folder;
    const Outcome fitted =
        harness::run(limit + "nqueens count 28 -t 2 --units 106278 --ledger " + folder.path("q"));
    EXPECT_EQ(fitted.exit, 0) << limit << fitted.err;
    const Outcome refused = harness::run(limit + "nqueens count 28 -t 40");
    EXPECT_EQ(refused.exit, 2) << limit;
    EXPECT_NE(refused.err.find("too little memory"), std::string::npos) << limit << refused.err;
  }
}

TEST(ThreadLimits, AThreadThatCannotStartIsOneLineAndExitTwo) {
  if (__sanitizer_print_stack_trace) GTEST_SKIP() << "a sanitizer needs more address space";
  const std::string limits = "ulimit -s 65536 -v 1000000; ";
  harness::output_of(limits + "nqueens info");
  for (const std::string command :
       {"nqueens count 12", "nqueens list 12", "nqueens solve 12 --block 0,0",
        "nqueens bench 8 --solvers bitmask", "inarow selfplay"})
    harness::expect_refused(limits + command + " -q -t 101", "cannot start another thread");
}

}  // namespace
