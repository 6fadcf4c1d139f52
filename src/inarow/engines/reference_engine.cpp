// The reference engine: plays each game move by move, straight from the rules and the policies.
#include "inarow/engines/engines.hpp"
#include "inarow/game/board.hpp"
#include "inarow/game/policy.hpp"
#include "inarow/game/settings.hpp"

namespace inarow {
namespace {

Deck deck_for(const Match& match, const Generator& generator) {
  if (match.rules.gravity) return {};
  if (!is_all_random(match)) return shuffled_deck(cell_count(match.rules), generator);
  std::vector<int> taken;
  taken.reserve(match.from.size());
  for (const Cell cell : match.from) taken.push_back(index_of(match.rules, cell));
  return stamped_deck(cell_count(match.rules), generator, taken);
}

}  // namespace

Game replay(const Match& match, std::uint64_t number) {
  check_policies(match);
  ReferenceBoard board = board_after(match.rules, match.from);
  const Generator generator = {match.seed, number};
  Deck deck = deck_for(match, generator);
  Game game = {match.from};
  for (int ply = static_cast<int>(match.from.size()); game.result == Result::kUnfinished; ++ply) {
    game.cells.push_back(
        choose_move(board, ply, ply % 2 == 0 ? match.first : match.second, deck, generator));
    game.result = board.place(game.cells.back(), ply % 2);
  }
  return game;
}

void play_reference(const Match& match, Batch& batch) {
  for (std::uint64_t i = 0; i < batch.size(); ++i) {
    const Game game = replay(match, batch.first() + i);
    const int ending = static_cast<int>(game.cells.size()) - (game.result == Result::kDraw ? 0 : 1);
    ++batch.endings()[ending];
    if (!batch.lists_moves()) continue;
    for (int ply = 0; std::int16_t& move : batch.list(batch.first() + i, ending))
      move = static_cast<std::int16_t>(index_of(match.rules, game.cells[ply++]));
  }
}

void roll_out_reference(const Match& match, std::span<Rollout> rollouts) {
  for (Rollout& rollout : rollouts) {
    const Match own = starting_from(match, rollout.position);
    for (std::uint64_t game = rollout.first; game < rollout.end; ++game)
      rollout.tally += tally_of(replay(own, game).result, 1);
  }
}

}  // namespace inarow
