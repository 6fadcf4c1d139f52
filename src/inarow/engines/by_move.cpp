#include "inarow/engines/by_move.hpp"

#include "inarow/detect/position.hpp"
#include "inarow/engines/statistics.hpp"

namespace inarow {

ByMove selfplay_by_move(const Match& match, std::uint64_t games, const SelfplayOptions& options) {
  const SelfplayResult none = selfplay(match, 0, options);
  const ReferenceBoard board = board_after(match.rules, match.from);
  const int ply = static_cast<int>(match.from.size());
  ByMove outcomes = {none, {}};
  SelfplayOptions each = options;
  each.on_progress = [&](std::uint64_t more) {
    if (options.on_progress) options.on_progress(outcomes.total.games + more);
  };
  for (const Cell cell : legal_moves(board)) {
    if (options.stop.stop_requested()) break;
    Match after = match;
    after.from.push_back(cell);
    SelfplayResult result = none;
    if (const Result end = ReferenceBoard(board).place(cell, ply % 2); end == Result::kUnfinished)
      result = selfplay(after, games, each);
    else
      add(end == Result::kDraw ? ply + 1 : ply, games, after.from.size(), result);
    add(result, outcomes.total);
    if (result.games > 0) outcomes.moves.push_back({cell, std::move(result)});
  }
  return outcomes;
}

}  // namespace inarow
