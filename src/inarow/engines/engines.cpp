#include "inarow/engines/engines.hpp"

#include <algorithm>

#include "inarow/game/random.hpp"

namespace inarow {
namespace {

// The row engine takes one position at a time. With fewer games than these, too many of its lanes
// idle while the last games end.
constexpr std::uint64_t kFewestGamesInRows = 64;

bool try_rolling_out_in_rows(const Match& match, const support::Isa& isa, Rollout& rollout) {
  if (rollout.end - rollout.first < kFewestGamesInRows) return false;
  const Match own = starting_from(match, rollout.position);
  Batch batch(own, rollout.first, rollout.end - rollout.first);
  if (!try_playing_in_rows(own, isa, batch)) return false;
  for (int ending = 0; const std::uint64_t games : batch.endings())
    rollout.tally += tally_of(ending++, cell_count(match.rules), games);
  return true;
}

}  // namespace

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

bool RolloutGroups::next() {
  if (left_.empty()) return false;
  const std::uint64_t start = std::max(left_.front().first / size_ * size_, end_);
  end_ = start + size_;
  parts_.clear();
  for (; !left_.empty() && left_.front().first < end_; left_ = left_.subspan(1)) {
    Rollout& rollout = left_.front();
    parts_.push_back({&rollout, static_cast<int>(std::max(rollout.first, start) - start),
                      static_cast<int>(std::min(rollout.end, end_) - start)});
    if (rollout.end > end_) break;
  }
  return true;
}

Match starting_from(Match match, Moves position) {
  match.from.resize(position.size());
  std::ranges::transform(position, match.from.begin(),
                         [&](int move) { return cell_at(match.rules, move); });
  return match;
}

void play_fast(const Match& match, const support::Isa& isa, Batch& batch) {
  if (match.rules.gravity)
    play_with_gravity(match, isa, batch);
  else if (is_all_random(match))
    play_at_random(match, isa, batch);
  else if (!try_playing_in_rows(match, isa, batch))
    play_with_threats(match, isa, batch);
}

void roll_out_fast(const Match& match, const support::Isa& isa, std::span<Rollout> rollouts) {
  if (match.rules.gravity) return roll_out_with_gravity(match, isa, rollouts);
  if (is_all_random(match)) return roll_out_at_random(match, isa, rollouts);
  // Those that the row engine declines gather at the front, still in order.
  std::size_t declined = 0;
  for (Rollout& rollout : rollouts)
    if (!try_rolling_out_in_rows(match, isa, rollout)) std::swap(rollout, rollouts[declined++]);
  if (declined > 0) roll_out_with_threats(match, isa, rollouts.first(declined));
}

std::uint64_t games_per_batch(const Match& match, EngineKind engine, const support::Isa& isa,
                              bool lists_moves) {
  const int cells = cell_count(match.rules);
  if (engine == EngineKind::kReference) return (1 << 12) / cells;
  const std::uint64_t work = lists_moves ? 1 << 19 : is_all_random(match) ? 1 << 24 : 1 << 21;
  if (!match.rules.gravity) return work / cells / 64 * 64;
  // There each move takes a time in proportion to the cells, and on the largest boards a single
  // group can take tenths of a second.
  constexpr std::uint64_t kWidestPlane = 512;
  return std::max<std::uint64_t>(work / cells / (1 + cells / 32) / kWidestPlane, 1) *
         games_in_plane(isa);
}

}  // namespace inarow
