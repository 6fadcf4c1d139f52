// Every game on a small board.
#pragma once

#include <cstdint>
#include <string>

#include "inarow/selfplay.hpp"

namespace inarow {

constexpr int kMaxEnumeratedCells = 16;

// Under gravity, the common denominator of the odds has up to 101 bits.
__extension__ using Weight = unsigned __int128;

struct Outcomes {
  Weight first = 0, second = 0, draw = 0;

  Weight& operator[](Result result) {
    return result == Result::kFirst ? first : result == Result::kSecond ? second : draw;
  }
  Weight total() const { return first + second + draw; }

  friend bool operator==(const Outcomes&, const Outcomes&) = default;
};

struct Enumeration {
  Outcomes games;
  Outcomes odds;                // under random play, as shares of their total
  std::uint64_t positions = 0;  // that some game reaches, the start among them
};

// The games that go on from the legal and unfinished position `from`. `place` of a Board says which
// sets of stones have won. Refuses more than kMaxEnumeratedCells free cells.
template <class Board>
Enumeration enumerate(const Board& empty, const std::vector<Cell>& from = {});

// The odds of two policies, as shares of their total. It walks every game, so keep to 3x3.
Outcomes exact_odds(const Rules& rules, Policy first, Policy second);

// "737/1260", in lowest terms.
std::string format_fraction(Weight part, Weight whole);

}  // namespace inarow
