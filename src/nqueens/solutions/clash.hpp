#pragma once

#include <optional>
#include <span>

namespace nqueens {

// The rows of two queens that attack each other.
struct Clash {
  int upper = 0, lower = 0;

  bool operator==(const Clash&) const = default;
};

// The topmost queen that is attacked from above, and its topmost attacker, in linear time. Every
// column must be on the board.
std::optional<Clash> first_clash(std::span<const int> columns);

}  // namespace nqueens
