#include "inarow/engines/threat_board.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "inarow/detect/windows.hpp"

namespace inarow {
namespace {

static_assert(std::endian::native == std::endian::little, "bytes are added as words");

// A sum starts k - 1 below 128, so the first player's alarm is its top bit. The other's is the next
// bit, once the sum is lifted to where k - 1 of its stones take it below 128. Bytes that belong to
// no stretch stay far from both.
constexpr std::uint8_t kFirstsAlarm = 128, kSecondsAlarm = 64, kNoStretch = 24;

bool are_gaps_certain(const Rules& rules, int length) {
  switch (rules.rule) {
    case Rule::kFreestyle: return rules.k == length;
    case Rule::kExact: break;
  }
  return false;
}

}  // namespace

ThreatBoard::ThreatBoard(const Rules& rules, std::array<bool, 2> watched)
    : rules_(rules),
      watched_(watched),
      length_(std::min(rules.k, kLongestStretch)),
      is_certain_(are_gaps_certain(rules, length_)),
      ones_(UINT64_MAX / 255 >> 8 * (kLongestStretch - length_)),
      lift_(ones_ * (2 * length_ - 3)),
      alarms_{ones_ * kFirstsAlarm, ones_ * kSecondsAlarm},
      cells_(cell_count(rules)) {
  lay_out_lines();
  empty_.owners.fill(kNobody);
  // A move notes at most a gap of each stretch through it, or the two ends of its run.
  for (auto& threats : threats_) threats.resize((4 + 4 * 2 * length_) * cells_);
}

void ThreatBoard::start_from(std::span<const std::int16_t> position) {
  copy(empty_, now_);
  threat_counts_ = {};
  for (int ply = 0; const int move : position) place(move, ply++ % 2);
  copy(now_, start_);
  for (const int player : {0, 1}) {
    // Only with k = 1 are there threats that no move has made.
    for (int index = 0; rules_.k == 1 && index < cell_count(rules_); ++index)
      note_threat(index, player, kRow);
    first_threats_[player].assign(threats_[player].begin(),
                                  threats_[player].begin() + threat_counts_[player]);
    std::erase_if(first_threats_[player],
                  [&](Threat threat) { return !is_free(index_of_[threat]); });
  }
}

// All the lines lie end to end.
void ThreatBoard::lay_out_lines() {
  empty_.sums.fill(kNoStretch);
  std::uint16_t place = 0;
  for (const Direction direction : kDirections) {
    strides_[direction] = stride_of(rules_, direction);
    threat_of_[direction].resize(cells_);
    for (int i = 0; i < cell_count(rules_); ++i) {
      const Cell first = in_policy_order(rules_, direction, i);
      threat_of_[direction][index_of(rules_, first)] = static_cast<Threat>(index_of_.size());
      index_of_.push_back(static_cast<std::uint16_t>(index_of(rules_, first)));
      if (is_on_board(rules_, step(first, direction, -1))) continue;
      for (int steps = 0; is_on_board(rules_, step(first, direction, steps)); ++steps, ++place) {
        places_[index_of(rules_, step(first, direction, steps))][direction] = place;
        if (steps + 1 >= length_)
          empty_.sums[place] = static_cast<std::uint8_t>(kFirstsAlarm - (length_ - 1));
      }
    }
  }
}

void ThreatBoard::copy(const Stones& from, Stones& to) const {
  std::memcpy(to.sums.data(), from.sums.data(), 4 * cells_ + kLongestStretch);
  std::memcpy(to.owners.data(), from.owners.data(), cells_);
}

void ThreatBoard::restart() {
  copy(start_, now_);
  for (const int player : {0, 1}) {
    std::ranges::copy(first_threats_[player], threats_[player].begin());
    threat_counts_[player] = static_cast<int>(first_threats_[player].size());
  }
}

Run ThreatBoard::run(Cell cell, int player, Direction direction) const {
  const auto count = [&](int heading) {
    int stones = 0;
    for (Cell next = step(cell, direction, heading);
         is_on_board(rules_, next) && now_.owners[index_of(rules_, next)] == player;
         next = step(next, direction, heading))
      ++stones;
    return stones;
  };
  return {count(-1), count(1)};
}

void ThreatBoard::note_threat(int index, int player, Direction direction) {
  if (watched_[player]) threats_[player][threat_counts_[player]++] = threat_of_[direction][index];
}

// Returns whether the move wins, and otherwise notes the threats that it may have made.
bool ThreatBoard::follow(Card card, int player) {
  // Bit d of byte i: in direction d, the stretch that ends i cells past the move has its alarm on.
  std::uint64_t leads = 0;
  for (const Direction direction : kDirections)
    leads |= ((sums_at(place_of(card, direction)) + (player == 0 ? 0 : lift_)) & alarms_[player]) >>
             (7 - player - direction);
  const int move = static_cast<int>(card);
  for (; leads != 0; leads &= leads - 1) {
    const auto direction = static_cast<Direction>(std::countr_zero(leads) % 8);
    const int stride = strides_[direction], last = move + std::countr_zero(leads) / 8 * stride;
    const int gap = with_length(length_, [&](auto length) {
      int found = -1;
      for (int i = 0, index = last; i < length; ++i, index -= stride)
        found = now_.owners[index] == kNobody ? index : found;
      return found;
    });
    if (gap >= 0)
      note_threat(gap, player, direction);
    else if (is_certain_ || follow_run(cell_at(rules_, move), player, direction))
      return true;
  }
  return false;
}

// The ends of a run that fills a stretch lie outside it.
bool ThreatBoard::follow_run(Cell cell, int player, Direction direction) {
  const Run found = run(cell, player, direction);
  for (const int steps : {-found.before - 1, found.after + 1})
    if (const Cell end = step(cell, direction, steps); is_on_board(rules_, end))
      note_threat(index_of(rules_, end), player, direction);
  return is_winning_run(rules_, found.length());
}

Card ThreatBoard::sift(int player) {
  Threat* const threats = threats_[player].data();
  for (int& count = threat_counts_[player]; count > 0;) {
    const Threat threat =
        std::exchange(*std::min_element(threats, threats + count), threats[count - 1]);
    --count;
    const int index = index_of_[threat];
    if (now_.owners[index] != kNobody) continue;
    if (is_certain_) return index;
    const auto direction = static_cast<Direction>(threat / cell_count(rules_));
    if (is_winning_run(rules_, run(cell_at(rules_, index), player, direction).length()))
      return index;
  }
  return kNoCard;
}

}  // namespace inarow
