// Plays numbered games between two policies, in bulk or one at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "inarow/rules.hpp"

namespace inarow {

/// The most games in one call. Their moves still fit in 64 bits.
inline constexpr std::uint64_t kMaxGames = 10'000'000'000'000'000;

enum class Policy {
  kRandom,  ///< uniform over the free cells
  kBlock,   ///< the first free cell where the opponent would win at once; else kRandom
  kGreedy,  ///< the first free cell where it wins at once; else kBlock
};

/// A numbered series of games. A game depends on these values and its number, and on nothing else,
/// in every release.
struct Match {
  Rules rules = {};
  Policy first = Policy::kRandom;
  Policy second = Policy::kRandom;
  std::uint64_t seed = 0;
  /// Every game starts with these moves. They must be legal, and leave it unfinished.
  std::vector<Cell> from = {};
};

struct Game {
  std::vector<Cell> cells;  ///< the moves, with those of `from`
  Result result = Result::kUnfinished;

  friend bool operator==(const Game&, const Game&) = default;
};

struct SelfplayOptions {
  std::string engine = "fast";  ///< or reference
  std::string isa = "auto";     ///< or avx512, avx2, sse4, ssse3, neon, scalar
  int threads = 0;              ///< 0: those of the caller's oneTBB arena
  std::stop_token stop = {};    ///< ends the run early
  /// Called with the number of games played so far, from any thread but never from two at once.
  std::function<void(std::uint64_t games)> on_progress = {};
  /// Called likewise with every game, in order. Listing the moves slows the run.
  std::function<void(std::uint64_t number, const Game& game)> on_game = {};
};

struct SelfplayResult {
  std::uint64_t games = 0;  ///< those numbered from 0 were played; fewer than asked after a stop
  std::uint64_t first_wins = 0;
  std::uint64_t second_wins = 0;
  std::uint64_t draws = 0;
  std::uint64_t moves = 0;             ///< without those of `from`, which do count in `lengths`
  std::vector<std::uint64_t> lengths;  ///< games by number of moves, from 0 to width * height
  std::string isa;
  int threads = 0;
  double seconds = 0;
};

/// Plays games 0 to `games` - 1, in constant memory. Throws std::invalid_argument for bad settings,
/// and whatever a callback throws. Any number of runs may go on at once.
SelfplayResult selfplay(const Match& match, std::uint64_t games,
                        const SelfplayOptions& options = {});

/// Room for games. Game i has entry i of `lengths` and `results`, and row i of `moves`.
struct GameBuffers {
  /// A row is width * height long. A move is row * width + column, and -1 follows the last.
  std::span<std::int16_t> moves;
  std::span<std::int16_t> lengths;  ///< the number of moves
  std::span<std::int8_t> results;   ///< 1 if the first player won, -1 if the second did, or 0
};

/// Plays `games` games from the number `first` on into buffers that have at least that much room.
/// It is like selfplay() in all else. After a stop, the rest of the buffers is untouched.
SelfplayResult fill_games(const Match& match, std::uint64_t first, std::uint64_t games,
                          const GameBuffers& buffers, const SelfplayOptions& options = {});

/// The game of that number, as selfplay() plays it.
Game replay(const Match& match, std::uint64_t number);

}  // namespace inarow
