#include <memory>

#include "inarow/cli/commands.hpp"
#include "inarow/cli/display.hpp"
#include "inarow/cli/options.hpp"
#include "support/cli/common.hpp"
#include "support/cli/output.hpp"

namespace inarow::cli {
namespace {

using namespace support::cli;

struct Request {
  MatchOptions match;
  SelfplayOptions unused;  // so that the options of a selfplay command serve here too
  std::uint64_t game = 0;
  bool json = false;
};

Exit run(const Request& request) {
  const Match match = request.match.match();
  const Game game = replay(match, request.game);
  const Verdict verdict = judge(match.rules, game.cells);
  if (request.json) {
    Json json = to_json(match).set("game", std::to_string(request.game));
    add_verdict(json, verdict).set("cells", to_json(game.cells)).print();
  } else {
    print("{}\nmoves (* first, # second): {}\n{}\n", draw(match.rules, game.cells, verdict.line),
          describe(game.cells), describe(verdict, game.cells));
  }
  return Exit::kDone;
}

}  // namespace

void add_replay_command(Program& program) {
  const auto request = std::make_shared<Request>();
  Command command = program.command("replay", "Show one game of a self-play run",
                                    {"inarow replay --size 15 --seed 7 --game 123456"});
  command.number("--game", "I", "The game's number, from 0", request->game, {}, Times::kOnce);
  request->match.add_to(command);
  add_engine_options(command, request->unused);
  add_json_flag(command, request->json);
  command.action([request] { return run(*request); });
}

}  // namespace inarow::cli
