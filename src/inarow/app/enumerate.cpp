// `inarow enumerate`: counts every game on a small board.
#include "inarow/engines/enumerate.hpp"
#include "inarow/app/commands.hpp"
#include "inarow/game/board.hpp"

namespace inarow::app {
namespace {

struct EnumerateCommand {
  RulesOptions rules;
  std::string from;
  bool json = false;
};

struct Row {
  std::string_view label;
  std::string key;
  Weight Outcomes::* count;
};

Exit run_enumerate(const EnumerateCommand& given) {
  const Rules rules = given.rules.rules();
  const std::vector<Cell> from = parse_position(rules, given.from);
  const auto [games, odds, positions] = enumerate(ReferenceBoard(rules), from);
  const std::string total = fmt::to_string(games.total());
  Json json = to_json(rules, from).set("positions", std::to_string(positions)).set("games", total);
  std::string text = fmt::format("{}\n\n{:<12} {}\n{:<12} {}\n", describe(rules, from), "positions",
                                 positions, "games", total);
  for (const Row& row : {Row{"first wins", "first_wins", &Outcomes::first},
                         Row{"second wins", "second_wins", &Outcomes::second},
                         Row{"draws", "draws", &Outcomes::draw}}) {
    const std::string fraction = format_fraction(odds.*row.count, odds.total());
    json.set(row.key, fmt::to_string(games.*row.count)).set(row.key + "_odds", fraction);
    text += fmt::format(
        "{:<12} {:>{}}  in random play {:.4f}% = {}\n", row.label, games.*row.count, total.size(),
        100 * static_cast<double>(odds.*row.count) / static_cast<double>(odds.total()), fraction);
  }
  write(given.json ? json.text() + '\n' : text);
  return Exit::kDone;
}

}  // namespace

void add_enumerate_command(Program& program) {
  const auto given = std::make_shared<EnumerateCommand>();
  Command command =
      program.command("enumerate", "Count every game on a board with up to 16 free cells",
                      {"inarow enumerate --size 4x3 -k 3"});
  given->rules.add_to(command);
  add_from_option(command, given->from);
  add_json_flag(command, given->json);
  command.action([given] { return run_enumerate(*given); });
}

}  // namespace inarow::app
