// A board that keeps track of each player's threats: the free cells that win at once.
//
// Each stretch of k cells in a line has a byte, which holds the first player's stones in it less
// the other's. A move changes the k stretches through it in each direction by one addition to a
// word. It makes a threat only where a sum reaches k - 1, and one bit of the byte says so:
//
//   stones      . * * . * * # .       with k = 5, the gap is a threat
//   sums                3 4 2 1       under the last cell of each stretch
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "inarow/game/geometry.hpp"

namespace inarow {

// A cell's index in reading order.
using Card = std::size_t;
constexpr Card kNoCard = SIZE_MAX;

class ThreatBoard {
 public:
  // It notes the threats of only those players that are `watched`.
  ThreatBoard(const Rules& rules, std::array<bool, 2> watched);

  // Sets the unfinished position that games start from, by the indices of its moves.
  void start_from(std::span<const std::int16_t> position);

  // Returns to that position.
  void restart();

  bool is_free(Card card) const { return now_.owners[card] == kNobody; }
  bool may_have_threats() const { return (threat_counts_[0] | threat_counts_[1]) != 0; }

  // Returns whether the move wins.
  [[gnu::always_inline]] bool place(Card card, int player) {
    const std::uint64_t change = player == 0 ? ones_ : -ones_;
    std::array<std::size_t, 4> places{};
    for (const Direction direction : kDirections) places[direction] = place_of(card, direction);
    now_.owners[card] = static_cast<std::uint8_t>(player);
    std::uint64_t all = 0;
#pragma GCC unroll 4
    for (const std::size_t at : places) {
      const std::uint64_t sums = sums_at(at) + change;
      std::memcpy(&now_.sums[at], &sums, sizeof sums);
      all |= sums + lift_ * player;
    }
    if ((all & alarms_[player]) == 0) [[likely]]
      return false;
    return follow(card, player);
  }

  // Removes the first in the policies' order, and those that have lapsed. It may give kNoCard.
  Card take_threat(int player) { return threat_counts_[player] == 0 ? kNoCard : sift(player); }

 private:
  static constexpr std::uint8_t kNobody = 2;
  static constexpr int kLongestStretch = sizeof(std::uint64_t);

  // A direction and a cell in one number, which sorts in the policies' order.
  using Threat = std::uint16_t;

  struct Stones {
    // A stretch's sum stands at the place of its last cell.
    alignas(64) std::array<std::uint8_t, 4 * kMaxCells + kLongestStretch> sums{};
    alignas(64) std::array<std::uint8_t, kMaxCells> owners{};
  };

  // The rows come first.
  std::size_t place_of(Card card, Direction direction) const {
    return direction == kRow ? card : places_[card][direction];
  }

  std::uint64_t sums_at(std::size_t place) const {
    std::uint64_t sums = 0;
    std::memcpy(&sums, &now_.sums[place], sizeof sums);
    return sums;
  }

  void lay_out_lines();
  void copy(const Stones& from, Stones& to) const;
  bool follow(Card card, int player);
  bool follow_run(Cell cell, int player, Direction direction);
  void note_threat(int index, int player, Direction direction);
  Card sift(int player);
  Run run(Cell cell, int player, Direction direction) const;

  Stones now_, start_, empty_;
  Rules rules_;
  std::array<bool, 2> watched_;
  int length_;  // of a stretch: k, or as much of it as a word takes
  // Whether a stretch with one gap is a threat. Else the run may be too short or too long.
  bool is_certain_;
  std::uint64_t ones_, lift_;
  std::array<std::uint64_t, 2> alarms_;
  std::size_t cells_;
  std::array<int, 4> strides_{};
  std::array<std::array<std::uint16_t, 4>, kMaxCells> places_{};  // of each cell among the sums
  std::array<std::vector<Threat>, 4> threat_of_;                  // by direction and index
  std::vector<std::uint16_t> index_of_;                           // by threat
  std::array<std::vector<Threat>, 2> threats_, first_threats_;
  std::array<int, 2> threat_counts_{};
};

}  // namespace inarow
