// The policies, written straight from their definitions. A new one needs an enumerator in Policy,
// and a row of the table in policy.cpp.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "inarow/game/board.hpp"
#include "inarow/game/random.hpp"

namespace inarow {

// In the order of the enumerators.
std::vector<std::string_view> policy_names();

// Whether the fast engines know both policies. If not, the reference engine plays.
bool has_fast_engine(const Match& match);

// The move that a policy makes without chance, if there is one.
std::optional<Cell> forced_move(const ReferenceBoard& board, int player, Policy policy);

// Move number `ply`, from 0, on a board that has a free cell. Chance comes from the deck, or under
// gravity from the generator.
Cell choose_move(const ReferenceBoard& board, int ply, Policy policy, Deck& deck,
                 const Generator& generator);

}  // namespace inarow
