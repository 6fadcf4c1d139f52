// Games under `block` or `greedy`. Vectors draw the random numbers for a group of games, which are
// then played one at a time.
#include <numeric>
#include <utility>
#include <vector>

#include "inarow/engines/engines.hpp"
#include "inarow/engines/threat_board.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inarow/engines/threat_engine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "inarow/engines/dice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

// shuffled_deck(), one swap at a time.
struct Dealer {
  const Words* picks;
  std::ptrdiff_t game, top;

  HWY_INLINE Card deal(std::uint16_t* deck) {
    std::uint16_t& picked = deck[picks[top].of_game[game]];
    return std::exchange(picked, deck[top--]);
  }
};

class ThreatEngine {
 public:
  explicit ThreatEngine(const Match& match)
      : dice_(match.seed),
        board_(match.rules, watched_players(match)),
        policies_{match.first, match.second},
        cells_(cell_count(match.rules)),
        picks_(cells_) {
    std::iota(new_deck_.begin(), new_deck_.end(), 0);
  }

  void play(Batch& batch) {
    start_from(batch.position());
    batch.for_each_group(kGroup, [&](std::uint64_t start, int from, int to) HWY_ATTR {
      draw_picks(start);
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
    for (RolloutGroups groups(rollouts, kGroup); groups.next();) {
      draw_picks(groups.start());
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

  void draw_picks(std::uint64_t first_game) {
    dice_.seek(first_game);
    for (int top = 1; top < cells_; ++top) {
      const Words words = dice_.words<1>(top)[0];
      for (int game = 0; game < kGroup; game += kLanes)
        picks_[top].store(dice_.pick(words, game, top, top + 1), game);
    }
  }

  // Returns the winning ply, or cells_ for a draw.
  HWY_NOINLINE int play_game(int game) {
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
  HWY_INLINE bool move(std::ptrdiff_t ply, Dealer& dealer) {
    Card card = HWY_UNLIKELY(board_.may_have_threats()) ? forced_move(kPlayer) : kNoCard;
    if (card == kNoCard) {
      do card = dealer.deal(deck_.data());
      while (HWY_UNLIKELY(!board_.is_free(card)));
    }
    moves_[ply] = static_cast<std::int16_t>(card);
    return board_.place(card, kPlayer);
  }

  HWY_INLINE Card forced_move(int player) {
    switch (policies_[player]) {
      case Policy::kRandom: break;
      case Policy::kGreedy:
        if (const Card win = board_.take_threat(player); win != kNoCard) return win;
        [[fallthrough]];
      case Policy::kBlock: return board_.take_threat(1 - player);
    }
    return kNoCard;
  }

  GroupDice dice_;
  ThreatBoard board_;
  std::array<Policy, 2> policies_;
  int cells_, stones_ = 0;
  std::vector<Words> picks_;  // by the deck's top position; the last cell's pick stays 0
  std::array<std::uint16_t, kMaxCells> new_deck_{}, deck_{};
  std::array<std::int16_t, kMaxCells> moves_{};
};

void run_threats(const Match& match, Batch& batch) { ThreatEngine(match).play(batch); }
void roll_out_threats(const Match& match, std::span<Rollout> rollouts) {
  ThreatEngine(match).play(rollouts);
}

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inarow {

HWY_EXPORT(run_threats);
HWY_EXPORT(roll_out_threats);

void play_with_threats(const Match& match, const support::Isa& isa, Batch& batch) {
  SUPPORT_DISPATCH(isa, run_threats)(match, batch);
}

void roll_out_with_threats(const Match& match, const support::Isa& isa,
                           std::span<Rollout> rollouts) {
  SUPPORT_DISPATCH(isa, roll_out_threats)(match, rollouts);
}

}  // namespace inarow
#endif
