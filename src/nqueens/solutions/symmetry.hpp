// Solutions up to rotation and reflection.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "nqueens/count.hpp"

namespace nqueens {

constexpr int kMaxSymmetricSize = 32;

// The solutions on an open board that a turn maps onto themselves.
struct SymmetricCounts {
  Count half_turn = 0;  // includes the others
  Count quarter_turn = 0;
};

// Of the options it heeds `threads` and `stop`. Throws Stopped.
SymmetricCounts count_symmetric(int size, const CountOptions& options = {});

// The number of classes, by Burnside's lemma. Empty if that is no whole number, which proves one of
// the counts wrong.
std::optional<Count> count_unique(int size, Count all, const SymmetricCounts& symmetric);

// Whether no rotation or reflection of a solution comes before it in lexicographic order.
bool is_first_of_class(std::span<const std::uint8_t> columns);

}  // namespace nqueens
