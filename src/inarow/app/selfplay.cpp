#include <cerrno>
#include <cstring>
#include <fstream>

#include "inarow/app/options.hpp"
#include "inarow/app/report.hpp"
#include "inarow/detect/position.hpp"
#include "inarow/records/replace.hpp"
#include "inarow/records/writer.hpp"

namespace inarow::app {
namespace {

struct Arguments {
  MatchOptions match;
  std::uint64_t games = 1'000'000;
  SelfplayOptions options;
  std::optional<std::string> record;
  bool by_move = false, json = false;
};

class RecordFile {
 public:
  explicit RecordFile(const std::string& path) : path_(path) {
    const MayBlock opening;
    file_.open(path, std::ios::binary);
    check();
  }

  void write(std::string_view lines) {
    const MayBlock writing;
    file_ << lines;
    check();
  }

  void close() {
    const MayBlock writing;
    file_.close();
    check();
  }

 private:
  void check() const {
    if (!file_) support::refuse("cannot write {}: {}", support::quote(path_), std::strerror(errno));
  }

  std::string path_;
  std::ofstream file_;
};

ByMove play_games(const Arguments& given, const Match& match, std::uint64_t all_games,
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

  RecordFile record(*given.record);
  const SelfplayResult result = record_games(match, given.games, options,
                                             [&](std::string_view lines) { record.write(lines); });
  record.close();
  return {result, {}};
}

Exit run(const Arguments& given) {
  const Match match = given.match.match();
  if (given.by_move && given.record)
    support::refuse(
        "--by-move and --record exclude each other; record one move's games with --from");
  const std::uint64_t all_games =
      given.games * (given.by_move ? legal_moves(board_after(match.rules, match.from)).size() : 1);
  if (all_games > kMaxGames)
    support::refuse("at most {} games can be played, and --by-move makes {}", kMaxGames, all_games);
  // First, so that a signal during a long check ends the program with the file untouched.
  if (given.record) check_replaceable(*given.record);
  const Interrupt interrupt;
  const auto [result, moves] = play_games(given, match, all_games, interrupt);
  const bool complete = result.games == all_games;
  if (given.json) {
    Json report = json_report(match, result, given.options.engine, complete);
    if (given.by_move) report.set("by_move", to_json(moves));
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
  const auto given = std::make_shared<Arguments>();
  Command command = program.command(
      "selfplay", "Play many games and report the outcomes",
      {"inarow selfplay --size 15 --games 10000000",
       "inarow selfplay --size 7x6 -k 4 --gravity --from '3 3' --by-move",
       "inarow selfplay --size 9 --second greedy --games 100 --record games.jsonl"});
  given->match.add_to(command);
  command.number("--games", "G", "How many games (default: 1000000)", given->games, {1, kMaxGames})
      .flag("--by-move", "Play that many after each possible next move, and compare the moves",
            given->by_move)
      .option("--record", "FILE",
              "Write every game to FILE, as JSON Lines; it replaces only an earlier record",
              [given](const std::string& path) {
                if (path == "-")
                  support::refuse("--record needs a file, since standard output holds the report");
                given->record = path;
              });
  add_engine_options(command, given->options);
  add_json_flag(command, given->json);
  command.action([given] { return run(*given); });
}

}  // namespace inarow::app
