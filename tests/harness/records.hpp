// A record of a game, written plainly.
#pragma once

#include <nlohmann/json.hpp>

#include "inarow/game/settings.hpp"

namespace inarow {

inline std::string format_record(const Match& match, std::uint64_t number, const Game& game) {
  using Json = nlohmann::ordered_json;
  const auto list = [](const std::vector<Cell>& cells) {
    Json pairs = Json::array();
    for (const Cell cell : cells) pairs.push_back({cell.row, cell.column});
    return pairs;
  };
  const Rules& rules = match.rules;
  Json record = {{"version", 1},
                 {"width", rules.width},
                 {"height", rules.height},
                 {"k", rules.k},
                 {"rule", name_of(rules.rule)}};
  if (rules.gravity || !match.from.empty())
    record.update(Json{{"version", 2}, {"gravity", rules.gravity}, {"from", list(match.from)}});
  record.update(Json{{"first", name_of(match.first)},
                     {"second", name_of(match.second)},
                     {"seed", std::to_string(match.seed)},
                     {"game", std::to_string(number)},
                     {"result", name_of(game.result)},
                     {"cells", list(game.cells)}});
  return record.dump() + '\n';
}

}  // namespace inarow
