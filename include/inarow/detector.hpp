// Tells when a game is over and who has won: move by move, or for many games at once.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "inarow/rules.hpp"

namespace inarow {

/// Follows one game move by move, and says when it is over. Later releases may add methods, so
/// do not derive from it.
class Detector {
 public:
  virtual ~Detector() = default;

  /// Places the next stone; the players take turns. An illegal move changes nothing.
  virtual Result play(Cell cell) = 0;

  /// The whole winning run, from its top or else its left end; empty unless the game is won. Of
  /// several runs it is the first of row, column, falling diagonal and rising diagonal.
  virtual std::vector<Cell> line() const = 0;

  /// Starts a new game.
  virtual void reset() = 0;
};

/// An array of characters, and a recursive count in eight directions from the last move.
std::unique_ptr<Detector> make_reference_detector(const Rules& rules);

/// Bitboards and SIMD. `isa` may also be avx512, avx2, sse4, ssse3, neon or scalar; one that this
/// CPU lacks throws std::invalid_argument.
std::unique_ptr<Detector> make_fast_detector(const Rules& rules, const std::string& isa = "auto");

/// The first result but kUnfinished that a detector gives for a game's moves, if there is one.
struct Ending {
  Result result = Result::kUnfinished;
  int moves = 0;  ///< up to and with the one that decided; later ones are not looked at

  friend bool operator==(const Ending&, const Ending&) = default;
};

/// Judges many games side by side, on the calling thread. `moves` holds a row for each of the
/// `endings`, all of one length. A move is row * width + column, and -1 ends a game early.
void judge_games(const Rules& rules, std::span<const std::int16_t> moves, std::span<Ending> endings,
                 const std::string& isa = "auto");

}  // namespace inarow
