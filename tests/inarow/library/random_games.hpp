// Settings for the property tests.
#pragma once

#include <array>
#include <random>

#include "inarow/game/board.hpp"

namespace inarow {

constexpr Rules kConnectFour = {7, 6, 4, Rule::kFreestyle, true};

inline Rules random_rules(std::mt19937_64& random) {
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  const int side = std::array{4, 8, 16, 32}[random() % 4];
  return {up_to(side), up_to(side), up_to(random() % 8 == 0 ? 32 : 8), Rule(random() % 2)};
}

// Legal moves, of which none ends the game.
inline std::vector<Cell> random_position(const Rules& rules, std::mt19937_64& random) {
  ReferenceBoard board(rules);
  std::vector<Cell> moves;
  for (auto tries = random() % cell_count(rules); tries > 0; --tries) {
    const std::vector<Cell> legal = legal_moves(board);
    const Cell cell = legal[random() % legal.size()];
    const int player = static_cast<int>(moves.size() % 2);
    if (ReferenceBoard(board).place(cell, player) != Result::kUnfinished) continue;
    board.place(moves.emplace_back(cell), player);
  }
  return moves;
}

}  // namespace inarow
