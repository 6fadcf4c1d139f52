#include "inarow/bench/bench.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>

#include "inarow/detector.hpp"
#include "inarow/engines/store.hpp"
#include "inarow/policies/deck.hpp"
#include "support/error.hpp"
#include "support/simd/isa.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace inarow {
namespace {

// The games of a run have about so many cells in all, for each thread of the widest row.
constexpr std::uint64_t kJudgedCells = 1 << 24, kRandomCells = 1 << 28, kPolicyCells = 1 << 24;
constexpr std::uint64_t kReferenceCells = 1 << 17;
constexpr std::uint64_t kCostOfNoAes = 16;

// The dealt games: too many for a branch predictor to learn, and few enough to stay in a cache.
constexpr std::uint64_t kDealtCells = 1 << 20;
constexpr std::size_t kGamesInTask = 1024;

std::uint64_t games_for(std::uint64_t cells, const Rules& rules, const BenchOptions& options) {
  int threads = 1;
  for (const int some : options.threads)
    threads = std::max(threads, support::resolve_threads(some));
  return threads * cells / cell_count(rules);
}

std::uint64_t cells_to_time(const Match& match) {
  const std::uint64_t cells = is_all_random(match) ? kRandomCells : kPolicyCells;
  return match.rules.gravity ? 2 * cells / (1 + cell_count(match.rules) / 64) : cells;
}

void enter(std::vector<Contestant>& entries, const Contestant& entry) {
  const auto is_same = [&](const Contestant& other) {
    return other.engine == entry.engine && other.isa == entry.isa && other.threads == entry.threads;
  };
  if (std::ranges::none_of(entries, is_same)) entries.push_back(entry);
}

std::vector<Contestant> line_up(const BenchOptions& options, std::uint64_t games,
                                std::string_view but) {
  std::vector<Contestant> entries;
  for (const std::string& engine : options.engines)
    for (const std::string& isa : options.isas)
      for (const int threads : options.threads)
        enter(entries,
              {engine,
               engine == "reference" ? "scalar" : std::string(support::choose_isa(isa).family),
               support::resolve_threads(threads), games});
  std::erase_if(entries, [but](const Contestant& entry) { return entry.engine == but; });
  return entries;
}

// Games in the form that each detector takes, so that no run converts them.
class DealtGames {
 public:
  DealtGames(const Match& match, std::uint64_t count)
      : rules_(match.rules), cells_(cell_count(rules_)), store_(rules_, count) {
    fill_games(match, 0, count, store_.buffers());
    for (std::size_t i = 0; i < count; ++i) {
      games_.push_back(game_of(rules_, store_.buffers(), i));
      endings_.push_back({games_.back().result, store_.lengths[i]});
    }
  }

  // A run goes through the games as often as it takes.
  double run(Contestant& entry, const std::stop_token& stop) const {
    std::atomic<std::uint64_t> next = 0, moves = 0;
    std::atomic<bool> is_right = true;
    const auto work = [&](std::size_t /*thread*/) {
      std::vector<Ending> found;
      for (std::uint64_t game = 0;
           (game = next.fetch_add(kGamesInTask)) < entry.games && !stop.stop_requested();) {
        const std::size_t first = game % games_.size();
        found.assign(std::min(kGamesInTask, entry.games - game), {});
        judge(entry, first, found);
        if (!std::ranges::equal(found, std::span(endings_).subspan(first, found.size())))
          is_right = false;
        moves += std::transform_reduce(found.begin(), found.end(), 0, std::plus(),
                                       std::mem_fn(&Ending::moves));
      }
    };
    const support::Stopwatch clock;
    support::with_threads(entry.threads, [&] { support::run_tasks(entry.threads, work); });
    if (!stop.stop_requested()) entry.moves = moves;
    if (!is_right) entry.fault = "misjudged a game";
    return clock.seconds();
  }

 private:
  void judge(const Contestant& entry, std::size_t first, std::span<Ending> found) const {
    if (entry.engine == "batch")
      return judge_games(rules_,
                         std::span(store_.moves).subspan(first * cells_, found.size() * cells_),
                         found, entry.isa);
    const auto detector = entry.engine == "fast" ? make_fast_detector(rules_, entry.isa)
                                                 : make_reference_detector(rules_);
    for (Ending& result : found) {
      detector->reset();
      Ending ending;
      for (const Cell cell : games_[first++].cells) {
        ending = {detector->play(cell), ending.moves + 1};
        if (ending.result != Result::kUnfinished) break;
      }
      result = ending;
    }
  }

  Rules rules_;
  std::size_t cells_;
  GameStore store_;
  std::vector<Game> games_;
  std::vector<Ending> endings_;
};

class EngineContest {
 public:
  EngineContest(const Match& match, const BenchOptions& options, std::uint64_t checked_games)
      : match_(match), options_(options), checked_games_(checked_games) {
    check({.engine = "reference", .isa = "auto"}, checked_games);
  }

  std::optional<double> run(Contestant& entry) {
    const auto external =
        std::ranges::find(options_.externals, entry.engine, &support::External::name);
    if (external != options_.externals.end()) return run_external(*external, entry);
    if (entry.moves == 0 && entry.games > checked_games_ && !check(entry, checked_games_))
      entry.fault = "differs from the reference engine";
    const SelfplayResult result = play(entry, entry.games);
    if (options_.rounds.stop.stop_requested()) return 0;
    if (!agrees(result)) entry.fault = "differs from another run";
    entry.moves = result.moves;
    return result.seconds;
  }

 private:
  SelfplayResult play(const Contestant& entry, std::uint64_t games) const {
    const SelfplayOptions options = {entry.engine == "buffer" ? "fast" : entry.engine, entry.isa,
                                     entry.threads, options_.rounds.stop};
    return entry.engine == "buffer" ? play_in_stretches(match_, games, options, [](auto&&...) {})
                                    : selfplay(match_, games, options);
  }

  bool check(const Contestant& entry, std::uint64_t games) { return agrees(play(entry, games)); }

  // With the first result for that many games. The lengths and the draws imply the rest.
  bool agrees(const SelfplayResult& result) {
    const SelfplayResult& first = first_results_.emplace(result.games, result).first->second;
    return result.lengths == first.lengths && result.draws == first.draws;
  }

  std::optional<double> run_external(const support::External& external, Contestant& entry) const {
    const Rules& rules = match_.rules;
    const support::ExternalRun run = support::run_external(external,
                                                           {{"width", rules.width},
                                                            {"height", rules.height},
                                                            {"k", rules.k},
                                                            {"games", entry.games},
                                                            {"threads", entry.threads}},
                                                           options_.rounds.stop);
    if (run.failure.empty() || options_.rounds.stop.stop_requested()) return run.seconds;
    entry.fault = run.failure;
    return std::nullopt;
  }

  const Match& match_;
  const BenchOptions& options_;
  std::uint64_t checked_games_;
  std::map<std::uint64_t, SelfplayResult> first_results_;
};

}  // namespace

std::vector<Contestant> bench_detectors(const Match& match, const BenchOptions& options) {
  const std::uint64_t games = options.games.value_or(games_for(kJudgedCells, match.rules, options));
  const std::uint64_t tasks = kDealtCells / cell_count(match.rules) / kGamesInTask;
  const DealtGames dealt(match, std::min(games, tasks * kGamesInTask));
  const auto run = [&](Contestant& entry, const auto& /*tell*/) {
    return dealt.run(entry, options.rounds.stop);
  };
  return support::time_each(line_up(options, games, "buffer"), run, options.rounds);
}

std::vector<Contestant> bench_engines(const Match& match, const BenchOptions& options) {
  const std::uint64_t games =
      options.games.value_or(games_for(cells_to_time(match), match.rules, options));
  const std::uint64_t few = std::min(games, games_for(kReferenceCells, match.rules, options));
  std::vector<Contestant> entries = line_up(options, games, "batch");
  for (Contestant& entry : entries) {
    const bool lacks_aes = entry.isa == "ssse3" || entry.isa == "scalar";
    if (lacks_aes && !options.games) entry.games /= kCostOfNoAes;
    if (entry.engine == "reference") entry.games = few;
  }
  for (const support::External& external : options.externals)
    for (const int threads : options.threads)
      enter(entries, {external.name, "", external.threads_for(threads), games});
  EngineContest contest(match, options, few);
  const auto run = [&](Contestant& entry, const auto& /*tell*/) { return contest.run(entry); };
  return support::time_each(entries, run, options.rounds);
}

}  // namespace inarow
