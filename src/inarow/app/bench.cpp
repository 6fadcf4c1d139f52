// `inarow bench`: times the detectors and the engines, and checks all that they give.
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "inarow/app/commands.hpp"
#include "inarow/detector.hpp"
#include "inarow/engines/selfplay.hpp"
#include "inarow/game/random.hpp"
#include "support/cli/bench.hpp"
#include "support/simd/isa.hpp"
#include "support/threads.hpp"

namespace inarow::app {
namespace {

// The games of a run have about so many cells in all, for each thread of the widest row.
constexpr std::uint64_t kJudgedCells = 1 << 24, kRandomCells = 1 << 28, kPolicyCells = 1 << 24;
constexpr std::uint64_t kReferenceCells = 1 << 17;
constexpr std::uint64_t kCostOfNoAes = 16;

// The dealt games: too many for a branch predictor to learn, and few enough to stay in a cache.
constexpr std::uint64_t kDealtCells = 1 << 20;
constexpr std::size_t kGamesInTask = 1024;

struct BenchCommand {
  MatchOptions match;
  std::vector<Rules> boards = {parse_size("15")};
  std::vector<std::string> subjects = {"detector", "selfplay"};
  // "batch" is only a detector, and "buffer" only an engine: the fast one, listing its moves.
  std::vector<std::string> engines = {"reference", "fast", "batch"};
  std::optional<std::uint64_t> games;  // in a run
  BenchArguments shared;

  std::uint64_t games_for(std::uint64_t cells, const Rules& rules) const {
    int threads = 1;
    for (const int some : shared.threads)
      threads = std::max(threads, support::resolve_threads(some));
    return threads * cells / cell_count(rules);
  }
};

// What a row does.
struct Way {
  std::string engine, isa;
  int threads = 0;
  std::uint64_t games = 0;
};

// What one run of it gives.
struct Timed {
  double seconds = 0;
  std::uint64_t moves = 0;
  std::string_view fault = {};
};

// The rows of the detectors or the engines, on one match.
struct Subject {
  const BenchCommand& given;
  const Match& match;
  std::string name;
  std::stop_token stop;

  Json keys_of(const Way& way) const {
    Json keys = to_json(match);
    keys.set("size", fmt::format("{}x{}", match.rules.width, match.rules.height))
        .set("subject", name)
        .set("engine", way.engine)
        .set("isa", way.isa)
        .set("threads", way.threads)
        .set("games", std::to_string(way.games))
        .set("moves", {});
    return match.from.empty() ? keys : keys.set("position", describe(match.from));
  }

  // Every combination but those of one engine. The reference has no instruction set of its own.
  std::vector<Way> ways(std::uint64_t games, std::string_view but) const {
    std::vector<Way> all;
    for (const std::string& engine : given.engines) {
      for (const std::string& asked : given.shared.isas) {
        const std::string isa(support::choose_isa(engine == "reference" ? "scalar" : asked).family);
        for (const int threads : given.shared.threads)
          if (engine != but) all.push_back({engine, isa, support::resolve_threads(threads), games});
      }
    }
    return all;
  }

  std::vector<BenchRow> rows(const std::vector<Way>& ways,
                             const std::function<Timed(const Way&)>& run) const {
    std::vector<BenchRow> all;
    for (const Way& way : ways) {
      const auto run_row = [=, this](BenchRow& row, const BenchRow::Tell&) {
        const Timed timed = run(way);
        if (!stop.stop_requested()) row.keys.set("moves", std::to_string(timed.moves));
        if (!timed.fault.empty())
          row.fault = fmt::format("WRONG RESULT: on {}, {} {} ({}); run 'inarow verify'",
                                  describe(match.rules), way.engine, timed.fault, way.isa);
        return timed.seconds;
      };
      add_row(all, {keys_of(way), run_row});
    }
    return all;
  }
};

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
  Timed run(const Way& way, const std::stop_token& stop) const {
    std::atomic<std::uint64_t> next = 0, moves = 0;
    std::atomic<bool> is_right = true;
    const auto work = [&](std::size_t /*thread*/) {
      std::vector<Ending> found;
      for (std::uint64_t game = 0;
           (game = next.fetch_add(kGamesInTask)) < way.games && !stop.stop_requested();) {
        const std::size_t first = game % games_.size();
        found.assign(std::min(kGamesInTask, way.games - game), {});
        judge(way, first, found);
        if (!std::ranges::equal(found, std::span(endings_).subspan(first, found.size())))
          is_right = false;
        moves += std::transform_reduce(found.begin(), found.end(), 0, std::plus(),
                                       std::mem_fn(&Ending::moves));
      }
    };
    const support::Stopwatch clock;
    support::with_threads(way.threads, [&] { support::run_tasks(way.threads, work); });
    return {clock.seconds(), moves, is_right ? "" : "misjudged a game"};
  }

 private:
  void judge(const Way& way, std::size_t first, std::span<Ending> found) const {
    if (way.engine == "batch")
      return judge_games(rules_,
                         std::span(store_.moves).subspan(first * cells_, found.size() * cells_),
                         found, way.isa);
    const auto detector = way.engine == "fast" ? make_fast_detector(rules_, way.isa)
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

// Each judges the same games, and must give the endings that they were played to.
std::vector<BenchRow> detector_rows(const Subject& subject) {
  const Rules& rules = subject.match.rules;
  const std::uint64_t games =
      subject.given.games.value_or(subject.given.games_for(kJudgedCells, rules));
  const std::uint64_t tasks = kDealtCells / cell_count(rules) / kGamesInTask;
  const auto dealt =
      std::make_shared<DealtGames>(subject.match, std::min(games, tasks * kGamesInTask));
  return subject.rows(subject.ways(games, "buffer"),
                      [dealt, &subject](const Way& way) { return dealt->run(way, subject.stop); });
}

// The reference engine plays only the first few games. Each fast one must agree with it on those,
// and on all its games with every other run that plays as many.
class EngineContest {
 public:
  EngineContest(const Subject& subject, std::uint64_t few) : subject_(subject), few_(few) {
    agrees(play({"reference", "auto"}, few));
  }

  Timed run(const Way& way) {
    const bool is_sound = way.games <= few_ || agrees(play(way, few_));
    const SelfplayResult result = play(way, way.games);
    return {result.seconds, result.moves,
            !is_sound        ? "differs from the reference engine"
            : agrees(result) ? ""
                             : "differs from another run"};
  }

 private:
  SelfplayResult play(const Way& way, std::uint64_t games) const {
    const bool lists_moves = way.engine == "buffer";
    const SelfplayOptions options = {lists_moves ? "fast" : way.engine, way.isa, way.threads,
                                     subject_.stop};
    return lists_moves ? play_in_chunks(subject_.match, games, options, [](auto&&...) {})
                       : selfplay(subject_.match, games, options);
  }

  // With the first result for that many games. The lengths and the draws imply the rest.
  bool agrees(const SelfplayResult& result) {
    const SelfplayResult& first = first_results_.emplace(result.games, result).first->second;
    return result.lengths == first.lengths && result.draws == first.draws;
  }

  const Subject& subject_;
  std::uint64_t few_;
  std::map<std::uint64_t, SelfplayResult> first_results_;
};

std::vector<BenchRow> engine_rows(const Subject& subject) {
  const BenchCommand& given = subject.given;
  const Rules& rules = subject.match.rules;
  std::uint64_t cells = is_all_random(subject.match) ? kRandomCells : kPolicyCells;
  if (rules.gravity) cells = 2 * cells / (1 + cell_count(rules) / 64);
  const std::uint64_t games = given.games.value_or(given.games_for(cells, rules));
  const std::uint64_t few = std::min(games, given.games_for(kReferenceCells, rules));
  std::vector<Way> ways = subject.ways(games, "batch");
  for (Way& way : ways) {
    if (!given.games && (way.isa == "ssse3" || way.isa == "scalar")) way.games /= kCostOfNoAes;
    if (way.engine == "reference") way.games = few;
  }
  const auto contest = std::make_shared<EngineContest>(subject, few);
  std::vector<BenchRow> rows =
      subject.rows(ways, [contest](const Way& way) { return contest->run(way); });
  const ExternalWork work = {
      subject.keys_of({"", "", 0, games}),
      "engine",
      "on " + describe(rules),
      {{"width", rules.width}, {"height", rules.height}, {"k", rules.k}, {"games", games}}};
  add_external_rows(rows, given.shared, work, subject.stop);
  return rows;
}

BenchLayout bench_layout() {
  using enum BenchLayout::Style;
  return {
      .names = {"engine", "subject", "isa", "rule", "gravity", "position", "first", "second"},
      .sizes = {"width", "height", "k"},
      .amount = "games",
      .rates = {"games", "moves"},
      .csv =
          "subject,engine,isa,threads,width,height,k,rule,gravity,position,first,second,"
          "seed,games,moves,seconds,seconds_min,seconds_max,spread,speedup,"
          "games_per_second,moves_per_second,ok",
      .left = {{"size", "size", kText, 5}, {"subject", "subject"}, {"engine", "engine", kText, 9}},
      .right = {}};
}

// "7x6,15", or with a range of squares "3..9".
std::vector<Rules> parse_boards(const std::string& text) {
  std::vector<Rules> boards;
  for (const std::string& item : parse_list(text)) {
    const std::size_t dots = item.find("..");
    if (dots == std::string::npos) {
      boards.push_back(parse_size(item));
      continue;
    }
    const auto first = support::parse_number(item.substr(0, dots), "a range's start", 1, kMaxSide);
    const auto last =
        support::parse_number(item.substr(dots + 2), "a range's end", first, kMaxSide);
    for (auto side = first; side <= last; ++side)
      boards.push_back(parse_size(std::to_string(side)));
  }
  return boards;
}

void add_choice(Command& command, const std::string& option, const std::string& help,
                std::vector<std::string>& names, const std::vector<std::string_view>& known) {
  const auto read = [&names, option, known](const std::string& text) {
    names = parse_list(text, known);
    for (const std::string& name : names)
      if (std::ranges::count(known, name) == 0)
        support::refuse("{} takes {}, not {}", option, fmt::join(known, ", "),
                        support::quote(name));
  };
  command.option(option, "LIST", help, read).suggest(known);
}

Exit run_bench(const BenchCommand& given) {
  Bench bench(given.shared, bench_layout());
  std::vector<std::string> subjects = given.subjects;
  const auto is_only = [&](std::string_view engine) {
    return given.engines.size() == 1 && given.engines.front() == engine;
  };
  if (is_only("batch") && given.shared.externals.empty()) std::erase(subjects, "selfplay");
  if (is_only("buffer")) std::erase(subjects, "detector");
  if (subjects.empty()) support::refuse("batch is only a detector, and buffer only plays games");
  std::vector<Match> matches;
  matches.reserve(given.boards.size());
  for (const Rules& board : given.boards) matches.push_back(given.match.match_on(board));

  for (const Match& match : matches) {
    for (const std::string& name : subjects) {
      const Subject subject = {given, match, name, bench.stop()};
      std::vector<BenchRow> rows =
          name == "detector" ? detector_rows(subject) : engine_rows(subject);
      if (!bench.run(describe(match.rules), rows)) return bench.finish();
    }
  }
  return bench.finish();
}

}  // namespace

void add_bench_command(Program& program) {
  const auto given = std::make_shared<BenchCommand>();
  const std::vector<std::string_view> engines = {"reference", "fast", "batch", "buffer"};
  Command command = program.command(
      "bench", "Time the win detectors and the self-play engines",
      {"inarow bench", "inarow bench --size 7x6 -k 4 --gravity --threads all --isa all --csv"});
  command.option("--size", "LIST", "Boards, such as 7x6,15 or 3..9 (default: 15)",
                 [given](const std::string& text) { given->boards = parse_boards(text); });
  given->match.add_to(command, WithSize::kNo);
  add_choice(command, "--subject", "Of detector and selfplay (default: both)", given->subjects,
             {"detector", "selfplay"});
  add_choice(command, "--engine",
             "Of reference, fast, the detector batch, and buffer, which lists the moves (default: "
             "the first three)",
             given->engines, engines);
  command.number("--games", "G", "Games in a run (default: enough to time)", given->games,
                 {1, kMaxGames});
  given->shared.add_to(command, "{width}, {height}, {k}, {games} and {threads}", "an engine",
                       engines);
  command.action([given] { return run_bench(*given); });
}

}  // namespace inarow::app
