// `inarow selfplay`: plays many games, reports their outcomes, and may record them.
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "inarow/app/commands.hpp"
#include "inarow/engines/selfplay.hpp"
#include "inarow/engines/statistics.hpp"
#include "inarow/game/board.hpp"
#include "inarow/records/record.hpp"

namespace inarow::app {
namespace {

template <class Whole>
double ratio(std::uint64_t amount, Whole whole) {
  return whole > 0 ? static_cast<double>(amount) / static_cast<double>(whole) : 0;
}

// Enough to tell the ends of an interval apart, in percent.
int decimals_for(std::uint64_t games) { return static_cast<int>(std::to_string(games).size() / 2); }

// "51.0%  (95%: 50.9% to 51.1%)"
std::string format_share(std::uint64_t count, std::uint64_t games, std::string_view lead) {
  const int decimals = decimals_for(games);
  const Share share = round_outwards(share_of(count, games), decimals + 2);
  const auto percent = [&](double value) { return fmt::format("{:.{}f}%", 100 * value, decimals); };
  return fmt::format("{:>{}}{}{} to {})", percent(share.value), decimals + 5, lead,
                     percent(share.low), percent(share.high));
}

void print_outcome(std::string_view name, std::uint64_t count, std::uint64_t games) {
  print("{:<12} {:>{}}  {}\n", name, count, std::to_string(games).size(),
        format_share(count, games, "  (95%: "));
}

void print_heading(const Match& match) {
  print("{}; {} against {}; seed {}\n\n", describe(match.rules, match.from), name_of(match.first),
        name_of(match.second), match.seed);
}

void print_histogram(const SelfplayResult& result) {
  constexpr int kMostBins = 20, kLongestBar = 40;
  const std::vector<Bin> bins = histogram(result.lengths, kMostBins);
  if (bins.empty()) return;
  const std::uint64_t tallest = std::ranges::max(bins, {}, &Bin::games).games;
  const std::size_t digits = std::max<std::size_t>(std::to_string(tallest).size(), 5);
  print("\n{:>9}  {:>{}}\n", "moves", "games", digits);
  for (const Bin& bin : bins) {
    std::string moves = std::to_string(bin.shortest);
    if (bin.longest > bin.shortest) moves += fmt::format("-{}", bin.longest);
    const std::string bar(std::lround(kLongestBar * ratio(bin.games, tallest)), '#');
    print("{:>9}  {:>{}}{}{}\n", moves, bin.games, digits, bar.empty() ? "" : "  ", bar);
  }
}

Json interval(const Share& share) { return std::vector<Json>{share.low, share.high}; }

Json& add_outcomes(Json& json, const SelfplayResult& result) {
  return json.set("first_wins", std::to_string(result.first_wins))
      .set("second_wins", std::to_string(result.second_wins))
      .set("draws", std::to_string(result.draws))
      .set("first_wins_interval", interval(share_of(result.first_wins, result.games)))
      .set("second_wins_interval", interval(share_of(result.second_wins, result.games)))
      .set("draws_interval", interval(share_of(result.draws, result.games)));
}

void print_report(const Match& match, const SelfplayResult& result) {
  print_heading(match);
  print("{:<12} {}\n", "games", result.games);
  print_outcome("first wins", result.first_wins, result.games);
  print_outcome("second wins", result.second_wins, result.games);
  print_outcome("draws", result.draws, result.games);
  print("{:<12} {}  ({:.2f} a game)\n", "moves", result.moves, ratio(result.moves, result.games));
  print_histogram(result);
}

// The board, with the score of each move for the player who makes it; then the moves from best to
// worst.
void print_by_move(const Match& match, std::vector<MoveOutcomes> moves) {
  print_heading(match);
  if (moves.empty()) return;
  const std::size_t player = match.from.size() % 2;
  const auto score = [&](const MoveOutcomes& move) { return score_of(move.result, player); };
  std::ranges::sort(moves, {}, [&](const MoveOutcomes& move) {
    return std::pair(-score(move).value, index_of(match.rules, move.cell));
  });
  std::vector<Label> labels;
  labels.reserve(moves.size());
  for (const MoveOutcomes& move : moves)
    labels.push_back({move.cell, fmt::format("{:.0f}", 100 * score(move).value),
                      score(move).high >= score(moves.front()).low});
  print(
      "{} moves, and scores so much in a hundred games: 1 for a win, and a half for a draw.\n"
      "Brackets mark the best, within the intervals.\n\n{}\n",
      ReferenceBoard::kStones[player], draw_labelled(match.rules, match.from, labels));

  const int decimals = decimals_for(moves.front().result.games), width = 3 * decimals + 23;
  print("{:<5}  {:<{}}  {:<{}}  {:<{}}  {:>{}}\n", "move", "first wins (95%)", width,
        "second wins (95%)", width, "draws (95%)", width, "score", decimals + 5);
  for (const auto& [cell, result] : moves)
    print("{:<5}  {:<{}}  {:<{}}  {:<{}}  {:>{}.{}f}%\n", describe(std::vector{cell}),
          format_share(result.first_wins, result.games, " ("), width,
          format_share(result.second_wins, result.games, " ("), width,
          format_share(result.draws, result.games, " ("), width,
          100 * score_of(result, player).value, decimals + 4, decimals);
}

// It goes to standard error, so that the same run always prints the same report.
void note_speed(const SelfplayResult& result) {
  flush();
  note("{} games/s, {} moves/s ({}, {}, {})",
       support::format_magnitude(ratio(result.games, result.seconds)),
       support::format_magnitude(ratio(result.moves, result.seconds)),
       support::format_duration(result.seconds), support::format_quantity(result.threads, "thread"),
       result.isa);
}

Json json_report(const Match& match, const SelfplayResult& result, const std::string& engine,
                 bool complete) {
  std::vector<Json> lengths;
  lengths.reserve(result.lengths.size());
  for (const std::uint64_t games : result.lengths) lengths.emplace_back(std::to_string(games));
  Json json = to_json(match).set("games", std::to_string(result.games)).set("complete", complete);
  return add_outcomes(json, result)
      .set("moves", std::to_string(result.moves))
      .set("lengths", lengths)
      .set("games_per_second", ratio(result.games, result.seconds))
      .set("moves_per_second", ratio(result.moves, result.seconds))
      .set("engine", engine)
      .set("isa", result.isa)
      .set("threads", result.threads)
      .set("seconds", result.seconds);
}

Json json_by_move(const Match& match, const std::vector<MoveOutcomes>& moves) {
  std::vector<Json> list;
  for (const auto& [cell, result] : moves) {
    Json& json = list.emplace_back().set("cell", std::vector<Json>{cell.row, cell.column});
    add_outcomes(json.set("games", std::to_string(result.games)), result);
    const Share score = score_of(result, match.from.size() % 2);
    json.set("score", score.value).set("score_interval", interval(score));
  }
  return list;
}

struct SelfplayCommand {
  MatchOptions match;
  std::uint64_t games = 1'000'000;
  SelfplayOptions options;
  std::optional<std::string> record;
  bool force = false, by_move = false, json = false;
};

bool is_open_as(const struct stat& file, int descriptor) {
  struct stat other{};
  return fstat(descriptor, &other) == 0 && other.st_dev == file.st_dev &&
         other.st_ino == file.st_ino;
}

// Opening it cuts nothing. It is locked before its size is read, so that of two runs which start
// together only one finds it empty.
class RecordFile {
 public:
  RecordFile(const std::string& path, bool force) : name_(support::quote(path)) {
    const MayBlock opening;
    file_.reset(std::fopen(path.c_str(), "ae"));
    check(file_ != nullptr);
    const int descriptor = fileno(file_.get());
    struct stat status{};
    check(fstat(descriptor, &status) == 0);
    if (S_ISCHR(status.st_mode)) return;  // any number of runs may share /dev/null or a terminal

    if (S_ISREG(status.st_mode) &&
        (is_open_as(status, STDOUT_FILENO) || is_open_as(status, STDERR_FILENO)))
      support::refuse("the report goes to {} too; choose another file for the games", name_);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      support::refuse("another run is writing {}; wait for it, or choose another file", name_);
    if (lseek(descriptor, 0, SEEK_END) <= 0) return;  // a pipe has no end
    if (!force)
      support::refuse("{} is not empty; choose another file, or give --force to replace it", name_);
    check(ftruncate(descriptor, 0) == 0);
  }

  void write(std::string_view lines) {
    const MayBlock writing;
    check(std::fwrite(lines.data(), 1, lines.size(), file_.get()) == lines.size());
  }

  void close() {
    const MayBlock writing;
    check(std::fclose(file_.release()) == 0);
  }

 private:
  void check(bool succeeded) const {
    if (!succeeded) support::refuse("cannot write {}: {}", name_, std::strerror(errno));
  }

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

ByMove play_games(const SelfplayCommand& given, const Match& match, std::uint64_t all_games,
                  const Interrupt& interrupt) {
  SelfplayOptions options = given.options;
  options.stop = interrupt.token();
  ProgressBar bar("self-play", "games");
  options.on_progress = [&](std::uint64_t games) {
    const auto done = static_cast<double>(games);
    bar.update(done / static_cast<double>(all_games), done);
  };
  if (given.by_move) return selfplay_by_move(match, given.games, options);
  if (!given.record) return {selfplay(match, given.games, options), {}};

  RecordFile record(*given.record, given.force);
  const SelfplayResult result = record_games(match, given.games, options,
                                             [&](std::string_view lines) { record.write(lines); });
  record.close();
  return {result, {}};
}

Exit run_selfplay(const SelfplayCommand& given) {
  const Match match = given.match.match();
  if (given.by_move && given.record)
    support::refuse(
        "--by-move and --record exclude each other; record one move's games with --from");
  const std::uint64_t all_games =
      given.games * (given.by_move ? legal_moves(board_after(match.rules, match.from)).size() : 1);
  if (all_games > kMaxGames)
    support::refuse("at most {} games can be played, and --by-move makes {}", kMaxGames, all_games);
  const Interrupt interrupt;
  const auto [result, moves] = play_games(given, match, all_games, interrupt);
  const bool complete = result.games == all_games;
  if (given.json) {
    Json report = json_report(match, result, given.options.engine, complete);
    if (given.by_move) report.set("by_move", json_by_move(match, moves));
    report.print();
  } else {
    given.by_move ? print_by_move(match, moves) : print_report(match, result);
    note_speed(result);
  }
  if (complete) return Exit::kDone;
  error("{}: the report covers the first {} of {} games", interrupt.cause(), result.games,
        all_games);
  return Exit::kIncomplete;
}

}  // namespace

void add_selfplay_command(Program& program) {
  const auto given = std::make_shared<SelfplayCommand>();
  Command command = program.command(
      "selfplay", "Play many games and report the outcomes",
      {"inarow selfplay --size 15 --games 10000000",
       "inarow selfplay --size 7x6 -k 4 --gravity --from '3 3' --by-move",
       "inarow selfplay --size 9 --second greedy --games 100 --record games.jsonl"});
  given->match.add_to(command);
  command.number("--games", "G", "How many games (default: 1000000)", given->games, {1, kMaxGames})
      .flag("--by-move", "Play that many after each possible next move, and compare the moves",
            given->by_move)
      .option("--record", "FILE", "Write every game to FILE, as JSON Lines",
              [given](const std::string& path) {
                if (path == "-")
                  support::refuse("--record needs a file, since standard output holds the report");
                given->record = path;
              })
      .flag("--force", "Let --record replace a file that has content", given->force);
  add_engine_options(command, given->options);
  add_json_flag(command, given->json);
  command.action([given] { return run_selfplay(*given); });
}

}  // namespace inarow::app
