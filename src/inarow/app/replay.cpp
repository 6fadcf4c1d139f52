// `inarow replay`: draws one game of a self-play run.
#include "inarow/app/commands.hpp"

namespace inarow::app {
namespace {

struct ReplayCommand {
  MatchOptions match;
  SelfplayOptions unused;  // so that the options of a selfplay command serve here too
  std::uint64_t game = 0;
  bool json = false;
};

Exit run_replay(const ReplayCommand& given) {
  const Match match = given.match.match();
  const Game game = replay(match, given.game);
  const Verdict verdict = judge(match.rules, game.cells);
  if (given.json) {
    Json json = to_json(match).set("game", std::to_string(given.game));
    add_verdict(json, verdict).set("cells", to_json(game.cells)).print();
  } else {
    print("{}\nmoves (* first, # second): {}\n{}\n", draw(match.rules, game.cells, verdict.line),
          describe(game.cells), describe(verdict, game.cells));
  }
  return Exit::kDone;
}

}  // namespace

void add_replay_command(Program& program) {
  const auto given = std::make_shared<ReplayCommand>();
  Command command = program.command("replay", "Show one game of a self-play run",
                                    {"inarow replay --size 15 --seed 7 --game 123456"});
  command.number("--game", "I", "The game's number, from 0", given->game, {}, Times::kOnce);
  given->match.add_to(command);
  add_engine_options(command, given->unused);
  add_json_flag(command, given->json);
  command.action([given] { return run_replay(*given); });
}

}  // namespace inarow::app
