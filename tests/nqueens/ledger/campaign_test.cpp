// Whatever befalls a campaign, its total is exact or absent.
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <random>

#include <nlohmann/json.hpp>

#include "ledger_fixture.hpp"
#include "nqueens/ledger/worker.hpp"
#include "nqueens/ledgers.hpp"

namespace nqueens::ledger {
namespace {

using nlohmann::json;

// It takes about a second, in thousands of units.
constexpr const char* kWorker = "nqueens count 15 --solver bitmask -t 1 --campaign q";
constexpr const char* kTotal = "2279184\n";

class Campaign : public LedgerTest {
 protected:
  Campaign() { std::filesystem::create_directory(folder.path("q")); }

  json json_of(const std::string& command) const {
    return json::parse(run(command + " --json").out);
  }

  // A ledger of eight_queens(), by one run.
  void plant(const std::string& name, const std::string& keys,
             const std::map<Unit, Count>& subtotals) {
    const Checksums checksums(eight_queens());
    std::string text = header(eight_queens()) +
                       checksums.sign(fmt::format("run id={} {}", id_text(++runs_), keys));
    for (const auto& [unit, subtotal] : subtotals)
      text += checksums.sign(record_text({subtotal, unit, 1}, runs_));
    folder.write("q/" + name + ".ledger", text);
  }

  // A claim on all units of eight_queens(), by a worker elsewhere.
  std::string plant_claim(double lease) const {
    return folder.write(
        fmt::format("q/count-{}-far-1.claim", checksum_of(eight_queens())),
        Checksums(eight_queens()).sign(fmt::format("claim 1 {} 1 elsewhere 1 0 3", lease)));
  }

 private:
  RunId runs_ = 0;
};

TEST_F(Campaign, IsMadeJoinedAndRead) {
  expect("nqueens count 12 --campaign new/q", 0, "14200\n");
  expect("nqueens count --campaign new/q", 0, "14200\n", "counted earlier");
  expect("rm new/q/problem; ls new/q | wc -l; nqueens merge new/q", 0, "1\n14200\n");
  const json row = json_of("nqueens status new/q")["ledgers"].at(0);
  EXPECT_EQ(row["device"], "cpu");
  EXPECT_EQ(row["host"], RunLine::start(kCounting).value("host"));
  EXPECT_EQ(row["running"], false);
}

TEST_F(Campaign, ServesTheLibrary) {
  const std::string path = folder.path("q");
  EXPECT_EQ(count(Board(10), {.campaign = path}).count, 724U);
  EXPECT_EQ(count(Board(10), {.plan = 2, .campaign = path}).count, 724U);
  EXPECT_EQ(merge({path}), 724U);
  EXPECT_EQ(status({path}).value().plans_agree, true);
  EXPECT_THAT(report(status({path}).value()), HasSubstr("The plans agree"));
  EXPECT_THROW(count(Board(9), {.campaign = path}), BadFile);
  EXPECT_EQ(count(Board(10), {.campaign = path, .device = "cpu"}).count, 724U);
  EXPECT_THROW(count(Board(10), {.campaign = path, .device = "gpu"}), std::invalid_argument);
}

std::stop_source stop_in_costs(std::nostopstate);
std::atomic<int> costs_asked = 0;

// The first question for a cost brings a stop.
class PlanOfSlowCosts : public Plan {
  Unit units() const override { return 100'000; }
  double cost(Unit) const override {
    stop_in_costs.request_stop();
    return ++costs_asked;
  }
  Count count(Unit, const std::stop_token&) const override { return 0; }
  Count recount(Unit, const std::stop_token&) const override { return 0; }
  Sample sample(Unit, std::uint64_t, double, const std::stop_token&) const override { return {}; }
};

// Those of `vector` on a large board take seconds.
TEST_F(Campaign, AStopDoesNotWaitForTheCostOfEveryUnitHereOrElsewhere) {
  const auto make = [](const Board&, const support::Isa&) -> std::unique_ptr<Plan> {
    return std::make_unique<PlanOfSlowCosts>();
  };
  const std::array table = {Solver{"slow", 1, 64, true, false, make}};
  for (CountOptions options :
       {CountOptions{}, {.ledger = folder.path("a")}, {.campaign = folder.path("q")}}) {
    stop_in_costs = {};
    costs_asked = 0;
    options.solver = "slow";
    options.threads = 1;
    options.stop = stop_in_costs.get_token();
    Executor this_process;
    EXPECT_FALSE(count_board(Board(8), {.options = options, .solvers = table}, this_process).count);
    EXPECT_LT(costs_asked, 2000);
  }
}

TEST_F(Campaign, RefusesWhatDoesNotBelong) {
  expect_refused("nqueens count --campaign q", "no campaign");
  expect_refused("nqueens status q", "holds no ledger");
  expect("nqueens count 8 --place 0,1 --campaign q", 0, "8\n");
  expect_refused("nqueens count 9 --campaign q", "N = 8, not N = 9");
  expect_refused("nqueens count 8 --place 0,2 --campaign q", "queens on 0,1, not board=");
  expect_refused("nqueens count --solver first-row --campaign q", "not first-row");
  expect_refused("nqueens count 8 --campaign q --shard 0/2", "--shard");
  expect_refused("nqueens count 8 --campaign q/problem", "is a folder");
  expect_refused("nqueens count --campaign q --recount nobody", "'nobody'");
  run("nqueens count 9 --ledger q/stray.ledger");
  expect_refused("nqueens count --campaign q", "stray.ledger");
}

TEST_F(Campaign, OfTwoBoardsThatStartAtOnceOneIsRefused) {
  expect("for n in 10 11; do nqueens count $n --campaign q & done | wc -l; nqueens merge q | wc -l",
         0, "1\n1\n", "another board");
}

TEST_F(Campaign, CountsCopiedLedgersAsWorkDone) {
  run("nqueens count 12 --shard 0/3 --ledger q/a.ledger; nqueens count 12 --shard 1/2 --ledger "
      "q/b.ledger");
  const int before = json_of("nqueens status q")["units_done"];
  const json result = json_of("nqueens count --campaign q");
  EXPECT_EQ(result["count"], "14200");
  EXPECT_EQ(result["units_counted"], result["units_total"].get<int>() - before);

  expect(fmt::format("mkdir old; cp '{}' old; nqueens count --campaign old --json | grep -c "
                     "'\"count\"'",
                     harness::fixture("nqueens/ledger/samples/v1.ledger")),
         0, "1\n");
}

// A unit must take far longer to count than its record to read, or the count ends in a few looks.
TEST_F(Campaign, WorkersShareTheUnits) {
  expect(
      "for i in 1 2 3; do nqueens count 15 --solver vector --isa scalar -t 1 --campaign q & done;"
      "wait",
      0, fmt::format("{0}{0}{0}", kTotal));
  const json status = json_of("nqueens status q");
  EXPECT_LT(status["units_confirmed"], status["units_total"].get<int>() / 4);
}

TEST_F(Campaign, SurvivesKillsAtRandomPoints) {
  std::mt19937 random(std::random_device{}());
  const std::string command = here(fmt::format("exec {}", kWorker));
  for (int round = 0; round < 6; ++round) {
    harness::Process first(command), second(command);
    for (harness::Process* worker : {&first, &second}) {
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 60));
      worker->send(SIGKILL);
      EXPECT_THAT(worker->wait().out, testing::AnyOf("", kTotal));
    }
    EXPECT_THAT(run("nqueens merge q").out, testing::AnyOf("", kTotal));
  }
  expect(kWorker, 0, kTotal);
}

TEST_F(Campaign, AStoppedWorkerLeavesItsWorkAndNoClaim) {
  harness::Process worker(here("exec nqueens count 19 --solver bitmask -t 1 --campaign q"));
  ASSERT_EQ(run("for i in {1..600}; do grep -qs ^unit q/*.ledger && exit; sleep 0.1; done").exit,
            0);
  EXPECT_EQ(json_of("nqueens status q")["ledgers"].at(0)["running"], true);
  expect("flock --nonblock q/*.ledger true", 0, "");
  worker.send(SIGTERM);
  const Outcome outcome = worker.wait();
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_EQ(outcome.out, "");
  expect("ls q | grep -c claim", 1, "0\n");
  EXPECT_GT(json_of("nqueens status q")["units_done"], 0);
}

TEST_F(Campaign, HeedsALiveClaimAndTakesOverADeadOneWhateverItsClock) {
  plant("none", "host=far", {});
  expect(fmt::format("touch -d 2001-01-01 '{}'; nqueens count --campaign q --time-limit 0.3",
                     plant_claim(3600)),
         3, "", "0 of 4 units");
  expect(fmt::format("touch -d 2099-01-01 '{}'; nqueens count --campaign q; ls q | grep -c claim",
                     plant_claim(0.1)),
         1, "92\n0\n");
}

TEST_F(Campaign, AWaitingWorkerSeesTheOthersFinish) {
  plant("far", "host=far", {{0, 8}});
  plant_claim(3600);
  harness::Process worker(here("exec nqueens count --campaign q --json"));
  ASSERT_TRUE(worker.await_message("joining"));
  plant("late", "host=far", {{1, 16}, {2, 32}, {3, 36}});
  const json result = json::parse(worker.wait().out);
  EXPECT_EQ(result["count"], "92");
  EXPECT_EQ(result["units_counted"], 0);
}

TEST_F(Campaign, BearsStaleAndTornReads) {
  plant("a", "host=a", {{0, 8}, {1, 16}});
  const std::string whole = content("q/a.ledger"), zeros(40, '\0');
  folder.write("q/a.ledger", whole.substr(0, whole.size() - 9) + zeros);
  folder.write("q/zeros.ledger", zeros);
  folder.write("q/empty.ledger", "");
  folder.write("q/half.ledger", whole.substr(0, 30));
  folder.write("q/._a.ledger", "left by a Mac");
  std::filesystem::resize_file(plant_claim(3600), 20);
  expect("nqueens merge q", 3, "", "3 missing");
  expect("nqueens count --campaign q", 0, "92\n");
}

TEST_F(Campaign, AFollowerWaitsForTheEndOfALine) {
  folder.write("q/a.ledger", "old\n");
  Follower follower(folder.path("q"));
  std::vector<std::string> lines;
  for (const std::string& text : {std::string("old\nfirst\nsec\0\0\0", 16),
                                  std::string("old\nfirst\nsecond\n"), std::string("anew\n")}) {
    folder.write("q/a.ledger", text);
    follower.read("a.ledger", [&](std::string_view line) { lines.emplace_back(line); });
  }
  EXPECT_THAT(lines, testing::ElementsAre("first", "second", "anew"));
}

TEST_F(Campaign, AFullDiskStopsAWorkerAndLosesNothing) {
  expect(fmt::format("ulimit -f 1; {}", kWorker), 2, "", "make room");
  EXPECT_GT(json_of("nqueens status q")["units_done"], 0);
  expect(kWorker, 0, kTotal);
}

TEST_F(Campaign, AReadOnlyFolderGivesItsCountOrSaysWhyNot) {
  // Root may write anywhere, unless it gives that up.
  const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "";
  if (run(as_user + "true").exit != 0) GTEST_SKIP() << "cannot give up the rights of root";
  plant("a", "host=a", {{0, 8}});
  expect("chmod a-w q; " + as_user + "nqueens count --campaign q", 2, "", "Permission denied");
  expect("chmod u+w q; nqueens count --campaign q; chmod a-w q", 0, "92\n");
  expect(as_user + "nqueens count --campaign q", 0, "92\n");
  expect(as_user + "nqueens audit q -q > /dev/null && ls audit-* | wc -l; chmod u+w q", 0, "1\n");
}

TEST_F(Campaign, HoldsBothPlans) {
  run("nqueens count 12 --campaign q; nqueens count 12 --plan 2 --shard 0/2 --ledger q/b.ledger");
  json status = json_of("nqueens status q");
  EXPECT_TRUE(status.at("plans_agree").is_null());
  EXPECT_EQ(status["plans"].at(0)["count"], "14200");
  EXPECT_TRUE(status["plans"].at(1).at("count").is_null());
  expect("nqueens merge q", 0, "14200\n");
  expect("nqueens merge q --plan 2", 3, "");
  expect("nqueens count --campaign q --plan 2", 0, "14200\n", "plan 2");
  EXPECT_EQ(json_of("nqueens status q/*.ledger")["plans_agree"], true);
  EXPECT_EQ(json_of("nqueens audit q --plan 2")["plan"], 2);
}

TEST_F(Campaign, WithoutABoardThePlanIsTheFoldersToo) {
  run("nqueens count 12 --plan 2 --shard 0/2 --ledger q/b.ledger");
  EXPECT_EQ(json_of("nqueens count --campaign q")["plan"], 2);
  EXPECT_EQ(json_of("nqueens count 12 --campaign q")["plan"], 1);
  EXPECT_EQ(json_of("nqueens count --campaign q")["plan"], 1);
}

TEST_F(Campaign, ALedgerThatGoesDuringTheRunIsCountedAgain) {
  plant("a", "host=far", {{0, 8}});
  const std::string claim = plant_claim(3600);
  harness::Process worker(here("exec nqueens count --campaign q --json"));
  ASSERT_TRUE(worker.await_message("joining"));
  run(fmt::format("rm q/a.ledger '{}'", claim));
  const json result = json::parse(worker.wait().out);
  EXPECT_EQ(result["count"], "92");
  EXPECT_EQ(result["units_counted"], 4);
}

TEST_F(Campaign, PlansThatDisagreeGiveNoCount) {
  run("nqueens count 10 --block 0,1 --solver split --campaign q; nqueens count 10 --block 0,1 "
      "--plan 2 --ledger second.ledger");
  const Problem second = open("second.ledger").problem();
  forge("q/second.ledger", second, std::vector<Count>(second.units, 1));
  expect("nqueens count --campaign q", 1, "", "the plans disagree");
  expect("nqueens merge q", 1, "", "the plans disagree");
  EXPECT_EQ(json_of("nqueens status q")["plans_agree"], false);
}

TEST_F(Campaign, AuditsShareOneSample) {
  run(kWorker);
  expect(
      "for i in 1 2; do nqueens audit q --method replay --sample 50% -qt1 & done | grep -c passed",
      0, "2\n");
  const json status = json_of("nqueens status q");
  const int units = status["units_total"], sample = status["units_confirmed"];
  EXPECT_NEAR(2 * sample, units, 1);
  EXPECT_LT(std::stoi(run("cat q/audit-*.ledger | grep -c ^unit").out), sample * 3 / 2);

  for (int twice = 0; twice < 2; ++twice)
    EXPECT_EQ(json_of("nqueens audit q --method parts --sample 6")["passed"], true);
  expect("cat q/audit-*.ledger | grep -c ' part='", 0, "6\n");
}

TEST_F(Campaign, TheFirstAuditOfASampleDrawsAFreshSeedAndTheOthersJoinIt) {
  run("nqueens count 12 --campaign q; cp -r q copy");
  const auto seed = [this](const std::string& arguments) {
    return json_of("nqueens audit --method replay " + arguments).at("seed");
  };
  expect(
      "for i in {1..6}; do nqueens audit q --method replay --sample 7 --json & done | grep -o "
      "'\"seed\":.*' | uniq -c | awk '{ print $1 }'",
      0, "6\n");
  const json first = seed("q --sample 7");
  EXPECT_NE(seed("copy --sample 7"), first);
  EXPECT_NE(seed("q --sample 8"), first);
  EXPECT_EQ(seed("q --sample 7 --seed 5"), 5);
  expect("rm q/*.seed", 0, "");
  EXPECT_EQ(seed("q --sample 7"), first);

  expect("rm copy/audit-*; truncate -s 0 copy/*.seed", 0, "");
  EXPECT_EQ(seed("copy --sample 7"), seed("copy --sample 7"));
}

TEST_F(Campaign, ARecountSettlesWhatAnAuditDisputes) {
  plant("a", "host=a", {{0, 8}, {1, 24}, {2, 32}, {3, 36}});
  run("nqueens merge q -o q/merged.ledger");
  EXPECT_EQ(run("nqueens audit q --sample all").exit, 1);
  expect("nqueens count --campaign q", 1, "", "--recount disputed");
  EXPECT_EQ(json_of("nqueens count --campaign q --recount disputed")["units_recounted"], 1);
  expect("nqueens merge q -o q/merged.ledger && nqueens count --ledger q/merged.ledger", 0,
         "92\n92\n");
  expect("mkdir out; nqueens merge q -o out/q.ledger && nqueens merge out/q.ledger", 0, "92\n92\n");
  EXPECT_EQ(run("nqueens audit q --sample all").exit, 0);
  EXPECT_THAT(run("nqueens status q").out, HasSubstr("overruled a record of 1 unit"));
}

TEST_F(Campaign, CountsAloneNeverOverruleAnAudit) {
  plant("a", "host=a", {{0, 8}, {1, 16}, {2, 32}, {3, 36}});
  plant("b", "host=b method=plain", {{1, 24}});
  for (int twice = 0; twice < 2; ++twice)
    expect("nqueens count --campaign q --recount disputed", 1, "", "conflict");
  run("nqueens audit q --unit 1");
  expect("nqueens merge q", 0, "92\n");
}

TEST_F(Campaign, ACopyIsNoSecondVoice) {
  plant("a", "host=a", {{0, 8}, {1, 24}, {2, 32}, {3, 36}});
  plant("b", "host=b method=recount", {{1, 16}});
  expect("cp q/b.ledger q/c.ledger; nqueens merge q", 1, "", "conflict");
}

TEST_F(Campaign, RecountsOneWorkerHostOrDevice) {
  plant("a", "host=x device=gpu:0", {{0, 8}});
  plant("b", "host=x device=gpu:1", {{1, 16}});
  plant("c", "host=y device=gpu:1", {{2, 32}});
  plant("d", "host=z", {{3, 36}});
  for (const auto& [whose, units] :
       {std::pair("a", 1), {"q/b.ledger", 1}, {"x", 2}, {"gpu:1", 2}, {"y:gpu:1", 1}, {"cpu", 1}}) {
    const std::string command = fmt::format("nqueens count --campaign q --recount {}", whose);
    EXPECT_EQ(json_of("rm -f q/recount-*; " + command)["units_recounted"], units) << whose;
    EXPECT_EQ(json_of(command)["units_recounted"], 0) << whose;
  }
}

}  // namespace
}  // namespace nqueens::ledger
