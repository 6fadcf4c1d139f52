// The shared library of C. tests/package/check compiles its header as C99.
#include <gmock/gmock.h>
#include <nqueens.h>
#include <pthread.h>

#include <filesystem>
#include <thread>

#include "harness/process.hpp"
#include "inarow/selfplay.hpp"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"  // as in C, they are 0

namespace {

using testing::HasSubstr;

nqueens_board board_of(int n) { return {.struct_size = sizeof(nqueens_board), .n = n}; }

// The count, or else the code and the message.
std::string counted(const nqueens_board& board,
                    const nqueens_options& options = {sizeof(nqueens_options)}) {
  nqueens_total total;
  std::array<char, NQUEENS_TEXT_SIZE> text{};
  const nqueens_code code = nqueens_count(&board, &options, &total);
  if (code == NQUEENS_OK) return nqueens_total_text(total, text.data());
  return std::to_string(code) + ": " + nqueens_message();
}

// Cancels at its `last` call.
struct Watcher {
  std::size_t last = SIZE_MAX;
  std::vector<double> fractions;
  std::thread::id owner = std::this_thread::get_id();

  nqueens_options options() { return {sizeof(nqueens_options), see, this}; }

  static int see(double fraction, void* context) {
    Watcher& self = *static_cast<Watcher*>(context);
    EXPECT_EQ(std::this_thread::get_id(), self.owner);
    self.fractions.push_back(fraction);
    return self.fractions.size() == self.last;
  }
};

TEST(C, Counts) {
  EXPECT_EQ(counted(board_of(12)), "14200");
  EXPECT_STREQ(nqueens_message(), "");
  EXPECT_EQ(counted(board_of(8), {.struct_size = sizeof(nqueens_options), .unique = 1}), "12");
  const nqueens_square corner = {0, 0}, next = {1, 4};
  EXPECT_EQ(counted({sizeof(nqueens_board), 8, &corner, 1, &next, 1}), "3");
  EXPECT_THAT(harness::output_of("nqueens --version"), HasSubstr(nqueens_version()));
}

TEST(C, WritesBothHalvesOfATotal) {
  std::array<char, NQUEENS_TEXT_SIZE> text{};
  EXPECT_STREQ(nqueens_total_text({1, 2}, text.data()), "18446744073709551618");
  EXPECT_STREQ(nqueens_total_text({UINT64_MAX, UINT64_MAX}, text.data()),
               "340282366920938463463374607431768211455");
}

TEST(C, TurnsEachErrorIntoACode) {
  const harness::Scratch folder;
  const auto with_ledger = [](const std::string& path) {
    return counted(board_of(8), {.struct_size = sizeof(nqueens_options), .ledger = path.c_str()});
  };
  EXPECT_THAT(counted(board_of(-1)), HasSubstr("3: a board's size"));
  EXPECT_THAT(counted({sizeof(nqueens_board), 8, nullptr, 1}),
              HasSubstr("3: the pointer `placed`"));
  EXPECT_THAT(with_ledger(folder.write("junk", "junk\n")), HasSubstr("4: "));
  EXPECT_THAT(with_ledger(folder.path("no/q")), HasSubstr("5: "));
  EXPECT_THAT(counted(board_of(20), {.struct_size = sizeof(nqueens_options), .memory = 1}),
              HasSubstr("6: too little memory"));
  EXPECT_EQ(with_ledger(folder.path("q")), "92");

  const nqueens_board board = board_of(8);
  EXPECT_EQ(nqueens_count(nullptr, nullptr, nullptr), NQUEENS_BAD_ARGUMENT);
  EXPECT_EQ(nqueens_count(&board, nullptr, nullptr), NQUEENS_BAD_ARGUMENT);
  EXPECT_EQ(nqueens_solutions(&board, nullptr, nullptr), NQUEENS_BAD_ARGUMENT);
  EXPECT_EQ(nqueens_solve(&board, nullptr, nullptr), NQUEENS_BAD_ARGUMENT);
  std::thread([] { EXPECT_STREQ(nqueens_message(), ""); }).join();
}

TEST(C, NoExceptionOfACallbackCrossesIt) {
  const auto second_throws = [](double, void* calls) {
    return ++*static_cast<int*>(calls) < 2 ? 0 : throw 1;
  };
  int calls = 0;
  EXPECT_THAT(counted(board_of(24), {sizeof(nqueens_options), second_throws, &calls}),
              HasSubstr("8: "));
}

TEST(C, CancellingItsThreadEndsACallAndFreesTheLedger) {
  const harness::Scratch folder;
  for (const bool has_progress : {false, true}) {
    const std::string path = folder.path(has_progress ? "a" : "b");
    nqueens_options options = {.struct_size = sizeof options, .ledger = path.c_str()};
    if (has_progress) options.progress = [](double, void*) { return 0; };
    const auto count = [](void* given) -> void* {
      counted(board_of(24), *static_cast<nqueens_options*>(given));
      return nullptr;
    };
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, nullptr, count, &options), 0);
    while (!std::filesystem::exists(path)) std::this_thread::yield();
    pthread_cancel(thread);
    void* end = nullptr;
    pthread_join(thread, &end);
    EXPECT_EQ(end, PTHREAD_CANCELED);
    options.progress = [](double, void*) { return 1; };
    EXPECT_EQ(counted(board_of(24), options), "1: the call was cancelled");
  }
}

// Programs of release 1.1 hold these sizes for ever. A struct may grow, and its field ends the old
// part.
TEST(C, KeepsTheLayoutOfItsFirstRelease) {
  EXPECT_EQ(offsetof(nqueens_options, memory), 72U);
  EXPECT_EQ(offsetof(nqueens_board, blocked_count), 40U);
  EXPECT_EQ(offsetof(nqueens_match, seed), 56U);
  EXPECT_EQ(offsetof(nqueens_outcomes, moves), 40U);
  EXPECT_EQ(offsetof(nqueens_buffers, results), 24U);
}

TEST(C, TakesTheStructsOfALaterHeader) {
  struct {
    nqueens_board known;
    std::uint64_t later;
  } board = {{sizeof board, 8}, 0};
  EXPECT_EQ(counted(board.known), "92");
  board.later = 1;
  EXPECT_THAT(counted(board.known), HasSubstr("only a later library"));
  for (const std::size_t wrong : {std::size_t{0}, sizeof(void*)})
    EXPECT_THAT(counted({wrong, 8}), HasSubstr("3: the struct_size of `board`"));

  struct {
    nqueens_outcomes known;
    std::uint64_t later;
  } outcomes = {{sizeof outcomes}, 77};
  const nqueens_match match = {sizeof match, 3};
  EXPECT_EQ(nqueens_selfplay(&match, 5, nullptr, &outcomes.known), NQUEENS_OK);
  EXPECT_EQ(outcomes.known.games, 5U);
  EXPECT_EQ(outcomes.later, 77U);
}

TEST(C, TellsProgressAndCancels) {
  Watcher whole, at_once{.last = 1}, later{.last = 3};
  EXPECT_EQ(counted(board_of(12), whole.options()), "14200");
  EXPECT_TRUE(whole.fractions.front() == 0 && whole.fractions.back() == 1);
  EXPECT_EQ(counted(board_of(12), at_once.options()), "1: the call was cancelled");
  EXPECT_EQ(counted(board_of(24), later.options()), "1: the call was cancelled");
  EXPECT_EQ(later.fractions.size(), 3U);

  Watcher of_games{.last = 2};
  const nqueens_options options = of_games.options();
  const nqueens_match match = {sizeof match, 15};
  nqueens_outcomes outcomes = {sizeof outcomes, UINT64_MAX};
  EXPECT_EQ(nqueens_selfplay(&match, inarow::kMaxGames, &options, &outcomes), NQUEENS_CANCELLED);
  EXPECT_LT(outcomes.games, inarow::kMaxGames);
  EXPECT_EQ(outcomes.games, outcomes.first_wins + outcomes.second_wins + outcomes.draws);
}

TEST(C, TakesAMaskADeviceAndATimeLimit) {
  std::vector<std::uint8_t> mask(64, 1);
  mask[1] = 0;
  EXPECT_EQ(counted({.struct_size = sizeof(nqueens_board), .n = 8, .allowed = mask.data()}), "84");
  nqueens_options options = {.struct_size = sizeof options, .device = "cpu", .time_limit = 3600};
  EXPECT_EQ(counted(board_of(8), options), "92");
  options.time_limit = 0.01;
  EXPECT_THAT(counted(board_of(24), options), HasSubstr("9: the call was not done"));
  options.time_limit = -1;
  EXPECT_THAT(counted(board_of(8), options), HasSubstr("3: a time limit"));
  options = {.struct_size = sizeof options, .device = "gpu:999"};
  EXPECT_THAT(counted(board_of(8), options),
              HasSubstr(nqueens_gpus() == 0 ? "needs a GPU" : "no GPU 999"));
  options.struct_size = offsetof(nqueens_options, campaign);  // as of release 1.1
  EXPECT_EQ(counted(board_of(8), options), "92");
}

TEST(C, ChecksAndEstimates) {
  const std::array columns = {1, 3, 0, 2, 0, 1, 2, 3, 1, 3, -1, 2};
  std::array<std::uint8_t, 3> verdicts{7, 7, 7};
  EXPECT_EQ(nqueens_check(columns.data(), 4, 3, verdicts.data()), NQUEENS_OK);
  EXPECT_THAT(verdicts, testing::ElementsAre(1, 0, 0));
  EXPECT_EQ(nqueens_check(nullptr, 4, 3, verdicts.data()), NQUEENS_BAD_ARGUMENT);

  const nqueens_board board = board_of(16);
  nqueens_forecast forecast = {sizeof forecast};
  EXPECT_EQ(nqueens_estimate(&board, 0.1, nullptr, &forecast), NQUEENS_OK);
  EXPECT_NEAR(forecast.count.value, 14772512, 1e7);
  EXPECT_EQ(forecast.struct_size, sizeof forecast);
}

TEST(C, MergesShards) {
  const harness::Scratch folder;
  const std::array files = {folder.path("0"), folder.path("1")};
  const std::array paths = {files[0].c_str(), files[1].c_str()};
  for (const std::uint32_t i : {0, 1})
    EXPECT_THAT(counted(board_of(12), {.struct_size = sizeof(nqueens_options),
                                       .ledger = paths[i],
                                       .shard_index = i,
                                       .shard_count = 2}),
                HasSubstr("10: "));
  nqueens_total total{};
  EXPECT_EQ(nqueens_merge(paths.data(), 1, nullptr, &total), NQUEENS_INCOMPLETE);
  EXPECT_EQ(nqueens_merge(paths.data(), 2, nullptr, &total), NQUEENS_OK);
  EXPECT_EQ(total.low, 14200U);
}

TEST(C, CountsAndAuditsACampaign) {
  const harness::Scratch folder;
  const std::string name = folder.path("q");
  const char* const path = name.c_str();
  EXPECT_EQ(counted(board_of(12), {.struct_size = sizeof(nqueens_options), .campaign = path}),
            "14200");
  const nqueens_sample sample = {sizeof sample, "replay", "all"};
  nqueens_findings findings = {sizeof findings};
  EXPECT_EQ(nqueens_audit(path, &sample, nullptr, &findings), NQUEENS_OK);
  EXPECT_TRUE(findings.audited_count.low == 14200 && findings.units_differing == 0);
  EXPECT_EQ(nqueens_audit(path, nullptr, nullptr, nullptr), NQUEENS_OK);
  EXPECT_EQ(nqueens_audit(nullptr, nullptr, nullptr, nullptr), NQUEENS_BAD_ARGUMENT);

  nqueens_standing standing = {sizeof standing};
  EXPECT_EQ(nqueens_status(&path, 1, nullptr, &standing), NQUEENS_OK);
  EXPECT_TRUE(standing.has_count && standing.count.low == 14200 && standing.plans_agree == -1);
  EXPECT_EQ(standing.units_confirmed, findings.units_total);
}

TEST(C, ListsAndSolves) {
  using List = std::vector<std::vector<int>>;
  const auto keep_three = [](const int* columns, int n, void* context) {
    List& list = *static_cast<List*>(context);
    list.emplace_back(columns, columns + n);
    return static_cast<int>(list.size() == 3);
  };
  List list;
  const nqueens_options options = {.struct_size = sizeof options, .context = &list};
  nqueens_board board = board_of(4);
  EXPECT_EQ(nqueens_solutions(&board, &options, keep_three), NQUEENS_OK);
  EXPECT_EQ(list, (List{{1, 3, 0, 2}, {2, 0, 3, 1}}));
  EXPECT_EQ(nqueens_solutions(&board, &options, keep_three), NQUEENS_CANCELLED);
  List rest;
  const nqueens_options resumed = {
      .struct_size = sizeof resumed, .context = &rest, .after = list[0].data()};
  EXPECT_EQ(nqueens_solutions(&board, &resumed, keep_three), NQUEENS_OK);
  EXPECT_EQ(rest, List{list[1]});

  std::vector<int> columns(4);
  const nqueens_square square = {0, 2};
  board = {sizeof board, 4, &square, 1};
  EXPECT_EQ(nqueens_solve(&board, nullptr, columns.data()), NQUEENS_OK);
  EXPECT_EQ(columns, list[1]);
  board.n = 3;
  EXPECT_EQ(nqueens_solve(&board, nullptr, columns.data()), NQUEENS_NO_SOLUTION);
}

TEST(C, PlaysTheGamesOfTheLibrary) {
  const nqueens_square opening = {5, 3};
  nqueens_match match = {
      sizeof match,         7,        6, 4, NQUEENS_RULE_EXACT, 1, NQUEENS_POLICY_GREEDY,
      NQUEENS_POLICY_BLOCK, &opening, 1, 9};
  const inarow::Match same = {{7, 6, 4, inarow::Rule::kExact, true},
                              inarow::Policy::kGreedy,
                              inarow::Policy::kBlock,
                              9,
                              {{5, 3}}};
  constexpr int kGames = 20, kCells = 42;
  std::vector<std::int16_t> moves(kGames * kCells), lengths(kGames);
  std::vector<std::int8_t> results(kGames);
  auto [same_moves, same_lengths, same_results] = std::tuple(moves, lengths, results);
  const inarow::SelfplayResult result =
      fill_games(same, 100, kGames, {same_moves, same_lengths, same_results});

  const nqueens_buffers buffers = {sizeof buffers, moves.data(), lengths.data(), results.data()};
  nqueens_outcomes outcomes = {sizeof outcomes};
  EXPECT_EQ(nqueens_games(&match, 100, kGames, nullptr, &buffers, &outcomes), NQUEENS_OK);
  EXPECT_EQ(std::tie(moves, lengths, results), std::tie(same_moves, same_lengths, same_results));
  EXPECT_EQ(std::tie(outcomes.first_wins, outcomes.second_wins, outcomes.draws, outcomes.moves),
            std::tie(result.first_wins, result.second_wins, result.draws, result.moves));
  EXPECT_EQ(nqueens_games(&match, 0, 1, nullptr, &buffers, nullptr), NQUEENS_OK);
  match.first = 3;
  EXPECT_EQ(nqueens_games(&match, 0, 1, nullptr, &buffers, nullptr), NQUEENS_BAD_ARGUMENT);
}

TEST(C, RollsOutFromEachPosition) {
  const nqueens_match match = {sizeof match, 3};
  std::vector<std::int16_t> rows = {4, -1, -1, -1, -1, 0, 3, 1, 4, 2};
  std::vector<nqueens_tally> tallies(2);
  ASSERT_EQ(nqueens_rollouts(&match, rows.data(), 2, 5, 90, nullptr, tallies.data()), NQUEENS_OK);
  const inarow::SelfplayResult same = inarow::selfplay({.seed = UINT64_MAX, .from = {{1, 1}}}, 90);
  EXPECT_EQ(std::tie(tallies[0].first_wins, tallies[0].second_wins, tallies[0].draws),
            std::tie(same.first_wins, same.second_wins, same.draws));
  EXPECT_EQ(tallies[1].first_wins, 90);

  EXPECT_EQ(nqueens_rollouts(&match, nullptr, 0, 5, 1, nullptr, nullptr), NQUEENS_OK);
  EXPECT_EQ(nqueens_rollouts(&match, rows.data(), 2, 5, 1, nullptr, nullptr), NQUEENS_BAD_ARGUMENT);
  EXPECT_EQ(nqueens_rollouts(&match, rows.data(), 2, SIZE_MAX, 1, nullptr, tallies.data()),
            NQUEENS_BAD_ARGUMENT);
  nqueens_options options = {sizeof options, [](double, void*) { return 1; }};
  EXPECT_EQ(nqueens_rollouts(&match, rows.data(), 2, 5, 1ULL << 50, &options, tallies.data()),
            NQUEENS_CANCELLED);
  rows.back() = 0;
  EXPECT_EQ(nqueens_rollouts(&match, rows.data(), 2, 5, 1, nullptr, tallies.data()),
            NQUEENS_BAD_ARGUMENT);
  EXPECT_TRUE(std::string_view(nqueens_message()).starts_with("row 1 "));
}

}  // namespace
