// Games of `random` against `random`, one per vector lane.
//
// Every cell gets its stone at once, on a board of stamps. That gives the stamp with which a player
// wins, and its stamps before that one are its earlier moves. The stones of a position
// have the time 0.
#include <vector>

#include "inarow/engines/engines.hpp"
#include "inarow/engines/ties.hpp"

#include "inarow/policies/deck.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inarow/engines/lane_engine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "inarow/engines/dice-inl.hpp"
#include "inarow/engines/sorter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

// Counts one player's stamps up to its winning one, in a vector of games.
template <class Reading>
struct Rank {
  using Tag = hn::Rebind<Reading, WordTag>;

  HWY_INLINE Rank(const Words& wins, int game)
      : win(wins.read<Reading>(game)), earlier(hn::Zero(Tag())), equal(earlier) {}

  HWY_INLINE void count(const Words& cell, int game) {
    earlier = simd::plus_one_if(Tag(), hn::Lt(cell.read<Reading>(game), win), earlier);
    equal = simd::plus_one_if(Tag(), hn::Eq(cell.read<Reading>(game), win), equal);
  }

  hn::Vec<Tag> win;
  // The cells with an earlier stamp, and those with that very one. If the player has no line, the
  // former are all of its cells, or more.
  hn::Vec<Tag> earlier, equal;
};

// How one player's race to a line ended in each game of a group.
struct Finish {
  Words ply, ties;

  template <class Reading>
  HWY_INLINE void store(const Rank<Reading>& rank, std::uint16_t player, int game) {
    const WordTag d;
    const WordVector earlier = hn::BitCast(d, rank.earlier);
    ply.store(hn::Add(hn::Add(earlier, earlier), hn::Set(d, player)), game);
    ties.store(hn::SaturatedSub(hn::BitCast(d, rank.equal), hn::Set(d, 1)), game);
  }
};

class LaneEngine {
 public:
  explicit LaneEngine(const Match& match)
      : dice_(match.seed),
        match_(match),
        cells_(cell_count(match.rules)),
        stones_(static_cast<int>(match.from.size())),
        board_(match.rules) {
    for (int ply = 0; ply < stones_; ++ply)
      std::ranges::fill(board_.cells()[index_of(match.rules, match.from[ply])].of_game,
                        ply % 2 * kSecondPlayersBit);
    for (int cell = 0; cell < cells_; ++cell) {
      is_given_[cell] = board_.cells()[cell].of_game[0] != kNoStone;
      if (!is_given_[cell]) free_cells_.push_back(cell);
    }
  }

  void play(Batch& batch) {
    StampSorter sorter(batch.lists_moves() ? free_cells_ : std::vector<int>());
    positions_.fill(batch.position());
    batch.for_each_group(kGroup, [&](std::uint64_t start, int from, int to) HWY_ATTR {
      seek(start);
      stones_ > 0 ? stamp_cells<true>(dice_) : stamp_cells<false>(dice_);
      const Words endings = find_endings();
      count(batch, endings, from, to);
      if (batch.lists_moves()) list_moves(batch, sorter, endings, from, to);
    });
  }

  void play(std::span<Rollout> rollouts) {
    for (RolloutGroups groups(rollouts, kGroup); groups.next();) {
      seek(groups.start());
      lay_out(groups.parts());
      stamp_free_cells(dice_);
      const Words endings = find_endings();
      for (const auto& [rollout, from, to] : groups.parts()) {
        std::uint64_t draws = 0, second = 0;
        for (int game = from; game < to; ++game) {
          const int ending = endings.of_game[game];
          draws += ending == cells_;
          second += (ending != cells_) & ending;
        }
        rollout->tally += {to - from - second - draws, second, draws};
      }
    }
  }

 private:
  static constexpr int kCellsAtOnce = 3;

  HWY_INLINE void seek(std::uint64_t first_game) {
    first_game_ = first_game;
    dice_.seek(first_game);
  }

  // `is_firsts` says in its top bit that the cell goes to the first player, who is then owed less.
  static HWY_INLINE WordVector stamp(WordVector is_firsts, const Words& times, Words& owed,
                                     int game) {
    const WordVector player_bit = hn::Set(WordTag(), kSecondPlayersBit);
    owed.store(hn::Sub(owed.load(game), hn::ShiftRight<15>(is_firsts)), game);
    return hn::Xor(hn::Or(times.load(game), player_bit), hn::And(is_firsts, player_bit));
  }

  // stamped_deck(), up to the sorting.
  template <bool kHasPosition>
  HWY_NOINLINE void stamp_cells(const GroupDice& HWY_RESTRICT dice) {
    const int cells = cells_;
    int left = cells - stones_;
    Words* const board = board_.cells();
    Words owed;  // to the first player
    std::ranges::fill(owed.of_game, first_players_share(cells, stones_));
    for (int first = 0; first < cells; first += kCellsAtOnce) {
      const auto words = dice.words<2 * kCellsAtOnce>(player_draw(first));
#pragma GCC unroll 8
      for (int i = 0; i < kCellsAtOnce; ++i) {
        const int cell = first + i;
        if (cell == cells) return;
        if (kHasPosition && is_given_[cell]) continue;
        const int choices = left--;
        for (int game = 0; game < kGroup; game += kLanes) {
          const auto pick = dice.pick(words[player_draw(i)], game, player_draw(cell), choices);
          board[cell].store(stamp(hn::Sub(pick, owed.load(game)), words[time_draw(i)], owed, game),
                            game);
        }
      }
    }
  }

  // Gives each game the stones of its own position, and no others.
  HWY_NOINLINE void lay_out(std::span<const RolloutGroups::Part> parts) {
    const WordTag d;
    Words* const board = board_.cells();
    for (Words& cell : std::span(board, cells_))
      for (int game = 0; game < kGroup; game += kLanes) cell.store(hn::Set(d, kNoStone), game);
    positions_ = {};
    for (const auto& [rollout, from, to] : parts) {
      std::fill(positions_.begin() + from, positions_.begin() + to, rollout->position);
      for (int game = from - from % kLanes; game < to; game += kLanes) {
        const auto is_its = hn::AndNot(hn::FirstN(d, std::max(from - game, 0)),
                                       hn::FirstN(d, std::min(to - game, kLanes)));
        WordVector stone = hn::Zero(d);
        for (const int cell : rollout->position) {
          board[cell].store(hn::IfThenElse(is_its, stone, board[cell].load(game)), game);
          stone = hn::Xor(stone, hn::Set(d, kSecondPlayersBit));
        }
      }
    }
  }

  // stamp_cells() where the games have different positions.
  HWY_NOINLINE void stamp_free_cells(const GroupDice& HWY_RESTRICT dice) {
    const WordTag d;
    const int cells = cells_;
    Words* const board = board_.cells();
    Words left, owed;
    for (int game = 0; game < kGroup; ++game) {
      const int stones = static_cast<int>(positions_[game].size());
      left.of_game[game] = static_cast<std::uint16_t>(cells - stones);
      owed.of_game[game] = static_cast<std::uint16_t>(first_players_share(cells, stones));
    }
    for (int first = 0; first < cells; first += kCellsAtOnce) {
      const auto words = dice.words<2 * kCellsAtOnce>(player_draw(first));
#pragma GCC unroll 8
      for (int i = 0; i < kCellsAtOnce; ++i) {
        const int cell = first + i;
        if (cell == cells) return;
        for (int game = 0; game < kGroup; game += kLanes) {
          const WordVector given = board[cell].load(game);
          const auto is_free = hn::Eq(given, hn::Set(d, kNoStone));
          const auto pick = dice.pick(words[player_draw(i)], game, player_draw(cell), left);
          const auto is_firsts = hn::IfThenElseZero(is_free, hn::Sub(pick, owed.load(game)));
          const WordVector drawn = stamp(is_firsts, words[time_draw(i)], owed, game);
          board[cell].store(hn::IfThenElse(is_free, drawn, given), game);
          left.store(hn::Add(left.load(game), hn::VecFromMask(d, is_free)), game);
        }
      }
    }
  }

  HWY_NOINLINE void rank_wins() {
    const Words* const board = board_.cells();
    for (int game = 0; game < kGroup; game += kLanes) {
      Rank<std::uint16_t> first(wins_[0], game);
      Rank<std::int16_t> second(wins_[1], game);
#pragma GCC unroll 3
      for (int cell = 0; cell < cells_; ++cell) {
        first.count(board[cell], game);
        second.count(board[cell], game);
      }
      finishes_[0].store(first, 0, game);
      finishes_[1].store(second, 1, game);
    }
  }

  // The winning ply of each game, or cells_ for a draw.
  HWY_INLINE Words find_endings() {
    board_.find_wins(wins_);
    rank_wins();
    const WordTag d;
    const auto& [first, second] = finishes_;
    Words endings;
    for (int game = 0; game < kGroup; game += kLanes) {
      const auto ties = hn::Or(first.ties.load(game), second.ties.load(game));
      if (HWY_UNLIKELY(!hn::AllTrue(d, hn::Eq(ties, hn::Zero(d))))) settle_ties();
      const WordVector ply = hn::Min(first.ply.load(game), second.ply.load(game));
      endings.store(hn::Min(ply, hn::Set(d, static_cast<std::uint16_t>(cells_))), game);
    }
    return endings;
  }

  // Where cells share the winning stamp, the ply found is only a lower bound.
  HWY_NOINLINE void settle_ties() {
    for (int game = 0; game < kGroup; ++game)
      if ((finishes_[0].ties.of_game[game] | finishes_[1].ties.of_game[game]) != 0)
        settle_tie(game);
  }

  void settle_tie(int game) {
    while (true) {
      const int player = finishes_[0].ply.of_game[game] < finishes_[1].ply.of_game[game] ? 0 : 1;
      Finish& leader = finishes_[player];
      if (leader.ties.of_game[game] == 0 || leader.ply.of_game[game] >= cells_) return;
      const int moves =
          moves_before_win(match_.rules, positions_[game], stamps_of(game),
                           wins_[player].of_game[game], {match_.seed, first_game_ + game});
      leader.ply.of_game[game] = static_cast<std::uint16_t>(2 * moves + player);
      leader.ties.of_game[game] = 0;
    }
  }

  std::vector<StampedCell> stamps_of(int game) const {
    std::array<bool, kMaxCells> is_given{};
    for (const int cell : positions_[game]) is_given[cell] = true;
    std::vector<StampedCell> stamps(cells_ - positions_[game].size());
    for (int cell = 0; StampedCell& stamped : stamps) {
      while (is_given[cell]) ++cell;
      stamped = {board_.cells()[cell].of_game[game], cell};
      ++cell;
    }
    return stamps;
  }

  HWY_INLINE void count(Batch& batch, const Words& endings, int from, int to) {
    std::uint64_t* const counts = batch.endings().data();
    if (cells_ < kLanes && to - from == kLanes) {
      // Increments of so few counters would wait for each other.
      const WordTag d;
      for (int ply = std::min(2 * match_.rules.k - 2, cells_); ply <= cells_; ++ply)
        counts[ply] +=
            hn::CountTrue(d, hn::Eq(endings.load(0), hn::Set(d, static_cast<std::uint16_t>(ply))));
    } else {
      for (int game = from; game < to; ++game) ++counts[endings.of_game[game]];
    }
  }

  HWY_NOINLINE void list_moves(Batch& batch, StampSorter& sorter, const Words& endings, int from,
                               int to) {
    const int cells = cells_, stones = stones_;
    for (int game = from; game < to; ++game) {
      const int lane = game % StampSorter::kGames;
      if (lane == 0 || game == from) sorter.sort(board_.cells(), dice_, game - lane);
      const std::span<std::int16_t> moves = batch.list(first_game_ + game, endings.of_game[game]);
      const std::size_t even = place_of_move(stones, cells, stones),
                        odd = place_of_move(stones + 1, cells, stones);
      const std::span<std::int16_t> own = moves.subspan(stones);
      for (std::size_t turn = 0; turn < own.size() / 2; ++turn) {
        own[2 * turn] = sorter.cell(even + turn, lane);
        own[2 * turn + 1] = sorter.cell(odd + turn, lane);
      }
      own[(own.size() - 1) / 2 * 2] = sorter.cell(even + (own.size() - 1) / 2, lane);
    }
  }

  GroupDice dice_;
  std::array<Words, 2> wins_{};
  std::array<Finish, 2> finishes_{};
  const Match& match_;
  int cells_, stones_;
  std::vector<int> free_cells_;
  std::array<bool, kMaxCells> is_given_{};
  StampBoard board_;
  std::array<Moves, kGroup> positions_;  // of each game
  std::uint64_t first_game_ = 0;         // of the group
};

void run_lanes(const Match& match, Batch& batch) { LaneEngine(match).play(batch); }
void roll_out_lanes(const Match& match, std::span<Rollout> rollouts) {
  LaneEngine(match).play(rollouts);
}

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inarow {

HWY_EXPORT(run_lanes);
HWY_EXPORT(roll_out_lanes);

void play_in_lanes(const Match& match, const support::Isa& isa, Batch& batch) {
  SUPPORT_DISPATCH(isa, run_lanes)(match, batch);
}

void roll_out_in_lanes(const Match& match, const support::Isa& isa, std::span<Rollout> rollouts) {
  SUPPORT_DISPATCH(isa, roll_out_lanes)(match, rollouts);
}

}  // namespace inarow
#endif
