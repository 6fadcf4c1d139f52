#include "inarow/policies/deck.hpp"

#include <algorithm>
#include <numeric>

namespace inarow {

Deck shuffled_deck(int cells, const Dice& dice) {
  Deck deck(cells);
  std::iota(deck.begin(), deck.end(), 0);
  for (int top = cells - 1; top > 0; --top) std::swap(deck[top], deck[dice.pick(top, top + 1)]);
  return deck;
}

Deck stamped_deck(int cells, const Dice& dice, const std::vector<int>& taken) {
  const int stones = static_cast<int>(taken.size());
  std::vector<StampedCell> stamped;
  int owed_to_first = first_players_share(cells, stones), left = cells - stones;
  for (int cell = 0; cell < cells; ++cell) {
    if (std::ranges::find(taken, cell) != taken.end()) continue;
    const bool is_firsts = dice.pick(player_draw(cell), left--) < owed_to_first;
    owed_to_first -= is_firsts ? 1 : 0;
    const int time = dice.word(time_draw(cell), 0) % kSecondPlayersBit;
    stamped.push_back({static_cast<Stamp>(is_firsts ? time : time + kSecondPlayersBit), cell});
  }
  std::ranges::sort(stamped,
                    [&](const auto& a, const auto& b) { return comes_before(a, b, dice); });
  Deck deck;
  for (int ply = cells - 1; ply >= stones; --ply)
    deck.push_back(stamped[place_of_move(ply, cells, stones)].cell);
  return deck;
}

}  // namespace inarow
