// The engines, and the work that they are handed. Each of the four fast ones plays the same games
// as the reference.
#pragma once

#include <cstdint>
#include <vector>

#include "inarow/game/random.hpp"
#include "inarow/game/settings.hpp"
#include "inarow/rollouts.hpp"
#include "inarow/selfplay.hpp"
#include "support/simd/isa.hpp"

namespace inarow {

// Cells, by their index in reading order.
using Moves = std::span<const std::int16_t>;

// A range of games to play, and what became of them. A game's ending is the ply that won it,
// counted from 0, or for a draw the number of cells.
class Batch {
 public:
  // It lists the moves if it has buffers, which must then have room.
  Batch(const Match& match, std::uint64_t first_game, std::uint64_t size,
        const GameBuffers& buffers = {});

  std::uint64_t first() const { return first_; }
  std::uint64_t size() const { return size_; }
  Moves position() const { return position_; }
  bool lists_moves() const { return !buffers_.lengths.empty(); }

  // The number of games with each ending.
  std::span<std::uint64_t> endings() { return endings_; }
  std::span<const std::uint64_t> endings() const { return endings_; }

  // Lists the game of that number, but for the moves after the match's position. Returns the row of
  // its moves, for the engine to put those in.
  std::span<std::int16_t> list(std::uint64_t game, int ending);

  // Calls play(start, from, to) for each group of `games` that starts at a multiple of that number,
  // and holds the batch's games start + from to start + to - 1.
  template <class Play>
  [[gnu::always_inline]] void for_each_group(int games, const Play& play) const {
    int from = static_cast<int>(first_ % games);
    for (std::uint64_t start = first_ - from, left = size_; left > 0; start += games, from = 0) {
      const int to = static_cast<int>(std::min<std::uint64_t>(games - from, left)) + from;
      play(start, from, to);
      left -= to - from;
    }
  }

 private:
  std::uint64_t first_, size_;
  GameBuffers buffers_;
  std::vector<std::int16_t> position_;
  std::vector<std::uint64_t> endings_;
};

// The games from `first` to `end` - 1 of a match that starts from an unfinished position of their
// own, and what became of them. Engines take a list of these, with rising numbers.
struct Rollout {
  Moves position;
  std::uint64_t first, end;
  Tally tally = {};
};

// So many games with that result; none if it is no game's end.
constexpr Tally tally_of(Result result, std::uint64_t games) {
  return {result == Result::kFirst ? games : 0, result == Result::kSecond ? games : 0,
          result == Result::kDraw ? games : 0};
}

// The same for an ending, as a Batch defines it.
constexpr Tally tally_of(int ending, int cells, std::uint64_t games) {
  return tally_of(ending == cells ? Result::kDraw : win_for(ending % 2), games);
}

constexpr Tally& operator+=(Tally& total, const Tally& more) {
  total.first_wins += more.first_wins;
  total.second_wins += more.second_wins;
  total.draws += more.draws;
  return total;
}

// Goes through rollouts by groups of `size` games, each of which starts at a multiple of that.
class RolloutGroups {
 public:
  // A rollout has the games start() + from to start() + to - 1.
  struct Part {
    Rollout* rollout;
    int from, to;
  };

  RolloutGroups(std::span<Rollout> rollouts, int size) : left_(rollouts), size_(size) {}

  // Turns to the next group that has games, if there is one.
  bool next();

  std::uint64_t start() const { return end_ - size_; }
  std::span<const Part> parts() const { return parts_; }

 private:
  std::span<Rollout> left_;
  std::uint64_t size_, end_ = 0;
  std::vector<Part> parts_;
};

// The match with that position in place of its own.
Match starting_from(Match match, Moves position);

// All that the fast engines know of a policy. It takes its own first threat, or else the other
// player's, or else makes a random move.
constexpr bool takes_wins(Policy policy) { return policy == Policy::kGreedy; }
constexpr bool blocks(Policy policy) {
  return policy == Policy::kBlock || policy == Policy::kGreedy;
}

// Whether each player's threats can decide a move.
constexpr std::array<bool, 2> watched_players(const Match& match) {
  const auto is_watched = [](Policy own, Policy other) { return takes_wins(own) || blocks(other); };
  return {is_watched(match.first, match.second), is_watched(match.second, match.first)};
}

// Move by move on the reference board.
void play_reference(const Match& match, Batch& batch);
void roll_out_reference(const Match& match, std::span<Rollout> rollouts);

// The gravity engine: one game per bit of a vector.
void play_with_gravity(const Match& match, const support::Isa& isa, Batch& batch);
void roll_out_with_gravity(const Match& match, const support::Isa& isa,
                           std::span<Rollout> rollouts);
int games_in_plane(const support::Isa& isa);

// Else the random engine, for `random` against `random`: one game per vector lane.
void play_at_random(const Match& match, const support::Isa& isa, Batch& batch);
void roll_out_at_random(const Match& match, const support::Isa& isa, std::span<Rollout> rollouts);

// Its way out of a tie: plays one player's cells one by one, from a stamp before which it has no
// line. Returns how many moves it makes before the one that wins: all of them, if none does. Those
// of the position count too, but are not among the `cells`.
int moves_before_win(const Rules& rules, std::span<const std::int16_t> position,
                     std::vector<StampedCell> cells, Stamp from, const Generator& generator);

// Else the row engine, if the board is small and the vectors are wide: one game per lane.
bool try_playing_in_rows(const Match& match, const support::Isa& isa, Batch& batch);

// Else the threat engine: one game at a time.
void play_with_threats(const Match& match, const support::Isa& isa, Batch& batch);
void roll_out_with_threats(const Match& match, const support::Isa& isa,
                           std::span<Rollout> rollouts);

// Whichever of those four suits the match. The rollouts may come back in another order.
void play_fast(const Match& match, const support::Isa& isa, Batch& batch);
void roll_out_fast(const Match& match, const support::Isa& isa, std::span<Rollout> rollouts);

// A batch takes up to a few milliseconds: long beside its set-up, and short beside a run. Whole
// groups of games waste no vector lanes.
std::uint64_t games_per_batch(const Match& match, EngineKind engine, const support::Isa& isa,
                              bool lists_moves);

}  // namespace inarow
