// The rules of an N-in-a-row game, its cells and its results.
#pragma once

namespace inarow {

/// The limit on width, height and k.
inline constexpr int kMaxSide = 32;

enum class Rule {
  kFreestyle,  ///< a run of k or more wins
  kExact,      ///< only a run of exactly k wins, whatever lies in the other directions
};

/// A game. Whatever takes one throws std::invalid_argument unless width, height and k are all from
/// 1 to kMaxSide.
struct Rules {
  int width = 3;
  int height = 3;
  int k = 3;  ///< stones in a row to win; unlike the program's -k, it does not follow the size
  Rule rule = Rule::kFreestyle;
  bool gravity = false;  ///< a stone may go only on the lowest free cell of a column

  friend bool operator==(const Rules&, const Rules&) = default;
};

/// Counted from 0 at the top left.
struct Cell {
  int row = 0;
  int column = 0;

  friend bool operator==(const Cell&, const Cell&) = default;
};

enum class Result {
  kUnfinished,
  kFirst,    ///< the player who moved first has won
  kSecond,   ///< the other has
  kDraw,     ///< the board is full, and nobody has won
  kIllegal,  ///< a move was off the board, on a stone, in mid-air, or after the end
};

}  // namespace inarow
