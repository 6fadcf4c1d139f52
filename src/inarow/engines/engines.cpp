#include "inarow/engines/engines.hpp"

#include <algorithm>

#include "inarow/policies/deck.hpp"

namespace inarow {

Batch::Batch(const Match& match, std::uint64_t first_game, std::uint64_t size,
             const GameBuffers& buffers)
    : first_(first_game), size_(size), buffers_(buffers), endings_(cell_count(match.rules) + 1) {
  for (const Cell cell : match.from)
    position_.push_back(static_cast<std::int16_t>(index_of(match.rules, cell)));
}

std::span<std::int16_t> Batch::list(std::uint64_t game, int ending) {
  const int cells = static_cast<int>(endings_.size()) - 1, length = std::min(ending + 1, cells);
  const std::size_t index = game - first_;
  buffers_.lengths[index] = static_cast<std::int16_t>(length);
  buffers_.results[index] = static_cast<std::int8_t>(ending == cells ? 0 : 1 - ending % 2 * 2);
  const std::span<std::int16_t> row = buffers_.moves.subspan(index * cells, cells);
  std::ranges::copy(position_, row.begin());
  std::fill(row.begin() + length, row.end(), -1);
  return row.first(length);
}

void play_fast(const Match& match, const support::Isa& isa, Batch& batch) {
  if (match.rules.gravity)
    play_in_slices(match, isa, batch);
  else if (is_all_random(match))
    play_in_lanes(match, isa, batch);
  else if (!try_playing_in_rows(match, isa, batch))
    play_with_threats(match, isa, batch);
}

}  // namespace inarow
