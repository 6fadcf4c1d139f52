// Games under `block` or `greedy`, one per vector lane. All lanes move at once, for the same
// player. After each round of moves, a lane whose game has ended starts the next.
#include <array>

#include "inarow/engines/engines.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inarow/engines/rows/row_engine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "inarow/engines/rows/boards-inl.hpp"
#include "inarow/engines/rows/decks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

class RowEngine {
 public:
  HWY_INLINE explicit RowEngine(const Match& match)
      : decks_(match),
        start_(match),
        boards_(start_),
        rules_(match.rules),
        policies_{match.first, match.second},
        stones_(static_cast<int>(match.from.size())) {}

  HWY_INLINE void play(Batch& batch) {
    for (Games live = start_games(nonzero(each(0)), batch); any(live);
         live = start_games(live, batch)) {
      const Games before = live;
      decks_.deal(live);
      play_round(live);
      for_each_lane(hn::AndNot(live, before), [&](int lane) { report(lane, batch); });
    }
  }

 private:
  static constexpr int kRound = Decks::kHand;
  static_assert(kRound % 2 == 0, "each round starts with the same player");

  // Returns the lanes that then have a game.
  HWY_INLINE Games start_games(Games live, const Batch& batch) {
    Words is_new{};
    for_each_lane(hn::Not(live), [&](int lane) HWY_ATTR {
      if (started_ == batch.size()) return;
      games_[lane] = batch.first() + started_++;
      decks_.start(lane, games_[lane]);
      is_new.of_game[lane] = 1;
    });
    const Games starting = nonzero(is_new.load(0));
    boards_.restart(starting, start_);
    assign(starting, plies_, each(stones_));
    return hn::Or(live, starting);
  }

  HWY_NOINLINE void play_round(Games& games) {
    Games live = games;
    WordVector plies = plies_.load(0);
    for (int i = 0; i < kRound; ++i) {
      const int player = (stones_ + i) % 2;
      const WordVector cells = choose_cells(player, live);
      moves_[++clock_].store(cells, 0);
      assign(live, last_moves_, each(clock_));
      live = hn::AndNot(boards_.place(cells, player, live), live);
      plies = simd::plus_one_if(WordTag(), live, plies);
      live = hn::And(live, hn::Ne(plies, each(cell_count(rules_))));
    }
    plies_.store(plies, 0);
    games = live;
  }

  HWY_INLINE WordVector choose_cells(int player, Games live) {
    WordVector cells = each(0);
    Games open = live;
    do {
      switch (policies_[player]) {
        case Policy::kRandom: break;
        case Policy::kGreedy: boards_.threats(player).take(open, cells); [[fallthrough]];
        case Policy::kBlock: boards_.threats(1 - player).take(open, cells);
      }
      cells = hn::IfThenElse(open, decks_.take(open), cells);
      open = hn::AndNot(boards_.are_free(cells), live);
    } while (any(open));
    return cells;
  }

  void report(int lane, Batch& batch) const {
    const int ending = plies_.of_game[lane];
    ++batch.endings()[ending];
    if (!batch.lists_moves()) return;
    const std::span<std::int16_t> moves = batch.list(games_[lane], ending);
    auto time = static_cast<std::uint8_t>(last_moves_.of_game[lane]);
    for (std::ptrdiff_t ply = std::ssize(moves) - 1; ply >= stones_; --ply)
      moves[ply] =
          static_cast<std::int16_t>(index_of(rules_, unpack(moves_[time--].of_game[lane])));
  }

  Decks decks_;
  RowBoards start_, boards_;
  Words plies_{}, last_moves_{};
  std::array<Words, 256> moves_;  // by the clock, which no game outlasts
  std::array<std::uint64_t, kLanes> games_{};
  std::uint64_t started_ = 0;
  Rules rules_;
  std::array<Policy, 2> policies_;
  int stones_;
  std::uint8_t clock_ = 0;
};

// The lanes share each pass over the rows. With more rows than these, one game at a time is faster.
constexpr int kMostRows = kLanes >= 32 ? kRowBits - 1 : kLanes == 16 ? 10 : 0;

bool run_rows([[maybe_unused]] const Match& match, [[maybe_unused]] Batch& batch) {
  if constexpr (kMostRows > 0) {
    const Rules& rules = match.rules;
    if (rules.height > kMostRows || std::max(rules.width, rules.k) >= kRowBits) return false;
    if (rules.k == 1) return false;  // its threats come from no move
    switch (rules.rule) {
      case Rule::kFreestyle: RowEngine(match).play(batch); return true;
      case Rule::kExact: break;  // a threat may lapse while its cell is free
    }
  }
  return false;
}

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inarow {

HWY_EXPORT(run_rows);

bool try_playing_in_rows(const Match& match, const support::Isa& isa, Batch& batch) {
  return SUPPORT_DISPATCH(isa, run_rows)(match, batch);
}

}  // namespace inarow
#endif
