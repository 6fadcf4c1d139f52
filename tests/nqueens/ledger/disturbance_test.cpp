// What others can do to a ledger's file while a run writes it, and what file systems lack.
#include <sys/inotify.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "ledger_fixture.hpp"

namespace {
bool locks_fail = false;
}

// Takes the place of the C library's, for the code that is linked into the tests.
extern "C" int flock(int descriptor, int operation) noexcept {
  if (!locks_fail) return static_cast<int>(syscall(SYS_flock, descriptor, operation));
  errno = ENOLCK;
  return -1;
}

namespace nqueens::ledger {
namespace {

class Disturbance : public LedgerTest {
 protected:
  // Resumes a count of N = 12 in d/q, and runs `meddling` halfway.
  Count count_despite(const std::string& meddling) {
    run("rm -rf d; mkdir d; nqueens count 12 --solver bitmask --ledger d/q --shard 0/4");
    warnings.clear();
    const auto meddle = [&](const Progress& now) {
      if (now.units_done == 30) run(meddling);
    };
    const auto keep = [this](const std::string& text) { warnings.push_back(text); };
    return count_here(Board(12), "d/q", {.options = {.on_progress = meddle, .on_warning = keep}})
        .partial_count;
  }

  std::vector<std::string> warnings;
};

TEST_F(Disturbance, TheLedgerEndsWithEveryRecord) {
  for (const char* meddling : {"rm d/q", "mv d/q d/old", "sed -i s/x/x/ d/q", "sed -i 5d d/q",
                               ": > d/q", "truncate -s 300 d/q", "truncate -s 20 d/q"}) {
    SCOPED_TRACE(meddling);
    EXPECT_EQ(count_despite(meddling), 14200U);
    EXPECT_THAT(warnings, testing::Contains(HasSubstr("removed or changed")));
    expect("nqueens merge d/q", 0, "14200\n");
  }
}

TEST_F(Disturbance, AnUndisturbedRunHasNoWarning) {
  EXPECT_EQ(count_despite("cat d/q; touch d/q"), 14200U);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Disturbance, AFileInItsPlaceIsLeftAloneAndTheRecordsAreRescued) {
  forge("contrary", problem_of(job_for(Board(12), {.solver = "bitmask"})), {1});
  forge("eight", eight_queens(), {8});
  folder.write("diary", "precious\n");
  for (const std::string intruder : {"diary", "eight", "contrary"}) {
    EXPECT_THAT([&] { count_despite("cp " + intruder + " new; mv new d/q"); },
                testing::ThrowsMessage<support::FileFailure>(HasSubstr("d/q.rescued-")));
    EXPECT_EQ(content("d/q"), content(intruder));
    EXPECT_GE(std::stoi(run("grep -c ^unit d/q.rescued-*").out), 30);
    expect("nqueens count 12 --ledger d/q.rescued-*", 0, "14200\n");
  }
}

TEST_F(Disturbance, WithoutItsFolderTheRecordsGoToTheWorkingOne) {
  harness::Process process(
      here("mkdir d; exec nqueens count 19 --solver bitmask -t 1 --ledger d/q"));
  ASSERT_TRUE(await_records("d/q"));
  run("rm -r d");
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.err, HasSubstr("its records are in 'q.rescued-"));
  EXPECT_GT(std::stoi(run("grep -c ^unit q.rescued-*").out), 0);
}

TEST_F(Disturbance, IsNoticedAlsoWhileNoUnitEnds) {
  forge("q", problem_of(job_for(Board(30), {.solver = "bitmask"})), {1, 2});
  harness::Process process(here("exec nqueens count 30 -t 1 --ledger q"));
  ASSERT_TRUE(process.await_message("units/s"));
  run("rm q");
  ASSERT_TRUE(process.await_message("holds every record again"));
  EXPECT_EQ(open("q").tally().sum, 3U);
  expect_refused("nqueens count 30 --ledger q", "another run is writing");
}

TEST_F(Disturbance, ALackOfLocksIsToldBeforeAnyWork) {
  for (const char* name : {"new", "begun"}) {
    forge("begun", eight_queens(), {8});
    std::vector<std::string> events;
    const CountOptions options{
        .solver = "bitmask",
        .on_progress = [&](const Progress&) { events.emplace_back(); },
        .on_warning = [&](const std::string& text) { events.push_back(text); }};
    locks_fail = true;
    count_here(Board(8), name, {options});
    locks_fail = false;
    EXPECT_THAT(events.at(0), HasSubstr("no locks"));
  }
}

// On an SMB mount, a second descriptor of a locked file fails.
TEST_F(Disturbance, AWriterOpensItsLedgerOnlyOnce) {
  forge("q", eight_queens(), {8});
  forge("other", eight_queens(), {8, 16});
  const int events = inotify_init1(IN_NONBLOCK);
  ASSERT_GE(inotify_add_watch(events, folder.path("q").c_str(), IN_CLOSE_NOWRITE), 0);
  expect("nqueens merge other -o q; nqueens count 8 --ledger q", 0, "92\n");
  inotify_event event{};
  EXPECT_EQ(read(events, &event, sizeof event), -1);
  content("q");
  EXPECT_GT(read(events, &event, sizeof event), 0);
  close(events);
}

TEST_F(Disturbance, ClosedStandardStreamsNeverBecomeTheLedger) {
  expect("nqueens count 13 --solver bitmask <&- 2>&-", 0, "73712\n");
  expect("nqueens count 12 --ledger q --shard 0/2 <&- >&- 2>&-", 0, "");
  expect("nqueens count 12 --ledger q <&- 2>&-", 0, "14200\n");
  EXPECT_THAT(content("q"), Not(HasSubstr("nqueens:")));
  expect_refused("nqueens count 12 -q --ledger q >&-", "standard output");
  expect_refused("nqueens merge - <&-", "cannot read");
  EXPECT_EQ(open("q").sources()[0].damaged, 0U);
}

TEST_F(Disturbance, AStopEndsTheReadingOfALargeLedger) {
  forge("q", eight_queens(), {8});
  run("yes $(tail -n 1 q) | head -n 300000 >> q");
  const std::string before = content("q");
  expect("nqueens count 8 --ledger q --time-limit 0.000001", 3, "", "still being read");
  EXPECT_TRUE(content("q") == before);  // a diff of so many lines would exhaust the memory
}

}  // namespace
}  // namespace nqueens::ledger
