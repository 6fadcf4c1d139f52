// Every game on a small board.
#pragma once

#include <cstdint>
#include <string>

#include "inarow/selfplay.hpp"

namespace inarow {

constexpr int kMaxEnumeratedCells = 16;

struct Outcomes {
  std::uint64_t first = 0, second = 0, draw = 0;

  std::uint64_t& operator[](Result result) {
    return result == Result::kFirst ? first : result == Result::kSecond ? second : draw;
  }
  std::uint64_t total() const { return first + second + draw; }

  friend bool operator==(const Outcomes&, const Outcomes&) = default;
};

struct Enumeration {
  Outcomes games;
  Outcomes odds;                // under random play, as shares of their total
  std::uint64_t positions = 0;  // that some game reaches, the empty board among them
};

// `place` of a Board says which sets of stones have won. Refuses more than kMaxEnumeratedCells.
template <class Board>
Enumeration enumerate(const Board& empty);

// The odds of two policies, as shares of their total. It walks every game, so keep to nine cells.
Outcomes exact_odds(const Rules& rules, Policy first, Policy second);

// "737/1260", in lowest terms.
std::string format_fraction(std::uint64_t part, std::uint64_t whole);

}  // namespace inarow
