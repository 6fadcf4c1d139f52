// The threat engine: games under `block` or `greedy`, one at a time, on a board that keeps track of
// each player's threats: the free cells that win at once. Vectors only draw the picks.
//
// Each stretch of k cells in a line has a byte, which holds the first player's stones in it less
// the other's. A move changes the k stretches through it in each direction by one addition to a
// word. It makes a threat only where a sum reaches k - 1, and one bit of the byte says so:
//
//   stones      . * * . * * # .       with k = 5, the gap is a threat
//   sums                3 4 2 1       under the last cell of each stretch
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "inarow/engines/engines.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inarow/engines/threat_engine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "inarow/engines/generator-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

// One pick for each game of a group, which is as wide as the widest vector.
constexpr int kGamesInPicks = 32;
using Picks = std::array<std::uint16_t, kGamesInPicks>;
static_assert(kGamesInPicks % kGroup == 0);

// Those of shuffled_deck(), by the place of the deck's top card.
void draw_deck_picks(std::uint64_t seed, std::uint64_t first_game, std::span<Picks> picks) {
  GroupGenerator generator(seed);
  for (int start = 0; start < kGamesInPicks; start += kGroup) {
    generator.seek(first_game + start);
    for (int top = 1; top < std::ssize(picks); ++top) {
      const Words words = generator.words<1>(top)[0];
      for (int game = 0; game < kGroup; game += kLanes)
        hn::StoreU(generator.pick(words, game, top, top + 1), WordTag(), &picks[top][start + game]);
    }
  }
}

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inarow {
namespace {

HWY_EXPORT(draw_deck_picks);
using HWY_NAMESPACE::kGamesInPicks, HWY_NAMESPACE::Picks;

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
  Card take_threat(int player) {
    return threat_counts_[player] == 0 ? kNoCard : take_first_threat(player);
  }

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
  Card take_first_threat(int player);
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
[[gnu::noinline]] bool ThreatBoard::follow(Card card, int player) {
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

[[gnu::noinline]] Card ThreatBoard::take_first_threat(int player) {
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

// shuffled_deck(), one swap at a time.
struct Dealer {
  const Picks* picks;
  std::ptrdiff_t game, top;

  [[gnu::always_inline]] Card deal(std::uint16_t* deck) {
    std::uint16_t& picked = deck[picks[top][game]];
    return std::exchange(picked, deck[top--]);
  }
};

class ThreatEngine {
 public:
  ThreatEngine(const Match& match, const support::Isa& isa)
      : draw_picks_(SUPPORT_DISPATCH(isa, draw_deck_picks)),
        seed_(match.seed),
        board_(match.rules, watched_players(match)),
        policies_{match.first, match.second},
        cells_(cell_count(match.rules)),
        picks_(cells_) {
    std::iota(new_deck_.begin(), new_deck_.end(), 0);
  }

  void play(Batch& batch) {
    start_from(batch.position());
    batch.for_each_group(kGamesInPicks, [&](std::uint64_t start, int from, int to) {
      draw_picks_(seed_, start, picks_);
      for (int game = from; game < to; ++game) {
        const int ending = play_game(game);
        ++batch.endings()[ending];
        if (!batch.lists_moves()) continue;
        const std::span<std::int16_t> moves = batch.list(start + game, ending).subspan(stones_);
        std::copy_n(moves_.begin() + stones_, moves.size(), moves.begin());
      }
    });
  }

  void play(std::span<Rollout> rollouts) {
    for (RolloutGroups groups(rollouts, kGamesInPicks); groups.next();) {
      draw_picks_(seed_, groups.start(), picks_);
      for (const auto& [rollout, from, to] : groups.parts()) {
        if (groups.start() + from == rollout->first) start_from(rollout->position);
        for (int game = from; game < to; ++game)
          rollout->tally += tally_of(play_game(game), cells_, 1);
      }
    }
  }

 private:
  void start_from(Moves position) {
    board_.start_from(position);
    stones_ = static_cast<int>(position.size());
  }

  // Returns the winning ply, or cells_ for a draw.
  [[gnu::noinline]] int play_game(int game) {
    board_.restart();
    std::copy_n(new_deck_.begin(), cells_, deck_.begin());
    Dealer dealer = {picks_.data(), game, cells_ - 1};
    const std::ptrdiff_t cells = cells_;
    std::ptrdiff_t ply = stones_;
    if (ply % 2 == 1 && move<1>(ply, dealer)) return stones_;
    for (ply += ply % 2; ply + 1 < cells; ply += 2) {
      if (move<0>(ply, dealer)) return static_cast<int>(ply);
      if (move<1>(ply + 1, dealer)) return static_cast<int>(ply + 1);
    }
    return ply < cells && move<0>(ply, dealer) ? cells_ - 1 : cells_;
  }

  template <int kPlayer>
  [[gnu::always_inline]] bool move(std::ptrdiff_t ply, Dealer& dealer) {
    Card card = HWY_UNLIKELY(board_.may_have_threats()) ? forced_move(kPlayer) : kNoCard;
    if (card == kNoCard) {
      do card = dealer.deal(deck_.data());
      while (HWY_UNLIKELY(!board_.is_free(card)));
    }
    moves_[ply] = static_cast<std::int16_t>(card);
    return board_.place(card, kPlayer);
  }

  [[gnu::always_inline]] Card forced_move(int player) {
    const Card win = takes_wins(policies_[player]) ? board_.take_threat(player) : kNoCard;
    return win == kNoCard && blocks(policies_[player]) ? board_.take_threat(1 - player) : win;
  }

  void (*draw_picks_)(std::uint64_t, std::uint64_t, std::span<Picks>);
  std::uint64_t seed_;
  ThreatBoard board_;
  std::array<Policy, 2> policies_;
  int cells_, stones_ = 0;
  std::vector<Picks> picks_;  // by the deck's top position; the last cell's pick stays 0
  std::array<std::uint16_t, kMaxCells> new_deck_{}, deck_{};
  std::array<std::int16_t, kMaxCells> moves_{};
};

}  // namespace

void play_with_threats(const Match& match, const support::Isa& isa, Batch& batch) {
  ThreatEngine(match, isa).play(batch);
}

void roll_out_with_threats(const Match& match, const support::Isa& isa,
                           std::span<Rollout> rollouts) {
  ThreatEngine(match, isa).play(rollouts);
}

}  // namespace inarow
#endif
