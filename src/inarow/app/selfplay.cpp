#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "inarow/app/options.hpp"
#include "inarow/app/report.hpp"
#include "inarow/detect/position.hpp"
#include "inarow/records/writer.hpp"

namespace inarow::app {
namespace {

struct Arguments {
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

  RecordFile record(*given.record, given.force);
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
  const Interrupt interrupt;
  const auto [result, moves] = play_games(given, match, all_games, interrupt);
  const bool complete = result.games == all_games;
  if (given.json) {
    Json report = json_report(match, result, given.options.engine, complete);
    if (given.by_move) report.set("by_move", to_json(match, moves));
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
      .option("--record", "FILE", "Write every game to FILE, as JSON Lines",
              [given](const std::string& path) {
                if (path == "-")
                  support::refuse("--record needs a file, since standard output holds the report");
                given->record = path;
              })
      .flag("--force", "Let --record replace a file that has content", given->force);
  add_engine_options(command, given->options);
  add_json_flag(command, given->json);
  command.action([given] { return run(*given); });
}

}  // namespace inarow::app
