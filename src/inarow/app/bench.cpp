#include "inarow/bench/bench.hpp"

#include <fmt/ranges.h>

#include "inarow/app/display.hpp"
#include "inarow/app/options.hpp"
#include "support/cli/bench_table.hpp"

namespace inarow::app {
namespace {

using support::quote;
using support::refuse;

struct Arguments {
  MatchOptions match;
  std::vector<Rules> boards = {parse_size("15")};
  std::vector<std::string> subjects = {"detector", "selfplay"};
  BenchOptions options;
  BenchArguments shared;
};

BenchLayout layout() {
  using enum BenchLayout::Style;
  return {.names = {"engine", "subject", "isa", "rule", "gravity", "position", "first", "second"},
          .sizes = {"width", "height", "k"},
          .amount = "games",
          .csv = {"subject",
                  "engine",
                  "isa",
                  "threads",
                  "width",
                  "height",
                  "k",
                  "rule",
                  "gravity",
                  "position",
                  "first",
                  "second",
                  "seed",
                  "games",
                  "moves",
                  "seconds",
                  "seconds_min",
                  "seconds_max",
                  "spread",
                  "speedup",
                  "games_per_second",
                  "moves_per_second",
                  "ok"},
          .table = {{"size", "size", kText, 5},
                    {"subject", "subject", kText},
                    {"engine", "engine", kText, 9},
                    {"isa", "isa", kText, 6},
                    {"threads", "threads", kNumber},
                    {"seconds", "median", kDuration, 8},
                    {"spread", "spread", kPercent},
                    {"speedup", "speed-up", kFactor, 9},
                    {"scaling", "scaling", kFactor},
                    {"efficiency", "efficiency", kPercent},
                    {"games_per_second", "games/s", kRate},
                    {"moves_per_second", "moves/s", kRate}}};
}

BenchRow row_of(const Match& match, const std::string& subject, const Contestant& entry) {
  const auto rate = [&](std::uint64_t amount) {
    const bool is_known = amount > 0 && !entry.timing.runs.empty();
    return is_known ? Json(static_cast<double>(amount) / entry.timing.median()) : Json();
  };
  BenchRow row = {to_json(match), entry.timing};
  row.keys.set("size", fmt::format("{}x{}", match.rules.width, match.rules.height))
      .set("subject", subject)
      .set("engine", entry.engine)
      .set("isa", entry.isa.empty() ? Json() : Json(entry.isa))
      .set("threads", entry.threads == 0 ? Json() : Json(entry.threads))
      .set("games", std::to_string(entry.games))
      .set("moves", entry.isa.empty() ? Json() : Json(std::to_string(entry.moves)))
      .set("games_per_second", rate(entry.games))
      .set("moves_per_second", rate(entry.moves));
  if (!match.from.empty()) row.keys.set("position", describe(match.from));
  if (entry.fault.empty()) return row;
  const std::string what =
      fmt::format("on {}, {} {}", describe(match.rules), entry.engine, entry.fault);
  row.has_failed = entry.isa.empty();
  row.fault = row.has_failed
                  ? "FAILED: " + what
                  : fmt::format("WRONG RESULT: {} ({}); run 'inarow verify'", what, entry.isa);
  return row;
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

constexpr std::array<std::string_view, 4> kEngines = {"reference", "fast", "batch", "buffer"};
void add_choice(Command& command, const std::string& option, const std::string& help,
                std::vector<std::string>& names, const std::vector<std::string_view>& known) {
  const auto read = [&names, option, known](const std::string& text) {
    names = parse_list(text, known);
    for (const std::string& name : names)
      if (std::ranges::count(known, name) == 0)
        refuse("{} takes {}, not {}", option, fmt::join(known, ", "), quote(name));
  };
  command.option(option, "LIST", help, read).suggest(known);
}

Exit run(const Arguments& given) {
  const BenchArguments& shared = given.shared;
  const Interrupt interrupt(shared.time_limit);
  BenchTable table(shared, layout());
  BenchOptions options = given.options;
  options.isas = shared.isas;
  options.threads = shared.threads;
  options.externals = shared.externals;
  options.rounds = {shared.repeat, interrupt.token()};
  for (const support::External& external : shared.externals)
    if (std::ranges::count(kEngines, external.name) > 0)
      refuse("{} names an engine; give the external program another name", external.name);
  std::vector<std::string> subjects = given.subjects;
  const auto is_only = [&](std::string_view engine) {
    return std::cmp_equal(std::ranges::count(options.engines, engine), options.engines.size());
  };
  if (is_only("batch") && shared.externals.empty()) std::erase(subjects, "selfplay");
  if (is_only("buffer")) std::erase(subjects, "detector");
  if (subjects.empty()) refuse("batch is only a detector, and buffer only plays games");
  std::vector<Match> matches;
  matches.reserve(given.boards.size());
  for (const Rules& board : given.boards) matches.push_back(given.match.match_on(board));

  for (const Match& match : matches) {
    for (const std::string& subject : subjects) {
      std::optional<ProgressBar> bar(std::in_place, describe(match.rules), "runs");
      options.rounds.on_progress = [&](double share, int runs) { bar->update(share, runs); };
      std::vector<BenchRow> rows;
      for (const Contestant& entry :
           (subject == "detector" ? bench_detectors : bench_engines)(match, options))
        rows.push_back(row_of(match, subject, entry));
      bar.reset();
      table.print(rows);
      if (table.is_cut_short()) return table.finish(interrupt);
    }
  }
  return table.finish(interrupt);
}

}  // namespace

void add_bench_command(Program& program) {
  const auto given = std::make_shared<Arguments>();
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
             given->options.engines, {kEngines.begin(), kEngines.end()});
  command.number("--games", "G", "Games in a run (default: enough to time)", given->options.games,
                 {1, kMaxGames});
  given->shared.add_to(command, "{width}, {height}, {k}, {games} and {threads}");
  command.action([given] { return run(*given); });
}

}  // namespace inarow::app
