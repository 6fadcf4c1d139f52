// The random engine: games of `random` against `random` without gravity, one per vector lane.
//
// Every cell gets its stone at once, on a board of stamps. That gives the stamp with which a player
// wins, and its stamps before that one are its earlier moves. The stones of a position
// have the time 0.
#include <bit>
#include <vector>

#include "inarow/detect/fast_board.hpp"
#include "inarow/engines/engines.hpp"
#include "inarow/game/random.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inarow/engines/random_engine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "inarow/engines/generator-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

// Puts the stamps in order, which gives the moves. A sorting network compares the same places
// whatever they hold, so each lane can sort a game.
class StampSorter {
 public:
  // A key is a stamp, and below it the cell.
  using KeyTag = hn::ScalableTag<std::uint32_t>;
  static constexpr int kGames = static_cast<int>(hn::MaxLanes(KeyTag()));

  explicit StampSorter(const std::vector<int>& cells)
      : cells_(cells), keys_(std::bit_ceil(cells.size())) {
    for (Keys& padding : keys_) std::ranges::fill(padding.of_game, UINT32_MAX);
  }

  // The games from `first` on, of the group that the board and the generator are at.
  HWY_NOINLINE void sort(const Words* board, const GroupGenerator& generator, int first) {
    const KeyTag d;
    for (Keys* keys = keys_.data(); const int cell : cells_) {
      const auto stamps = hn::Load(hn::Rebind<Stamp, KeyTag>(), board[cell].of_game + first);
      hn::Store(hn::Or(hn::ShiftLeft<16>(hn::PromoteTo(d, stamps)), hn::Set(d, cell)), d,
                (keys++)->of_game);
    }
    for (std::size_t block = 2; block <= keys_.size(); block *= 2) merge<true>(block);
    for (std::size_t place = 1; place < cells_.size(); ++place) {
      const auto difference =
          hn::Xor(hn::Load(d, keys_[place - 1].of_game), hn::Load(d, keys_[place].of_game));
      if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Eq(hn::ShiftRight<16>(difference), hn::Zero(d)))))
        settle_ties(place, generator, first);
    }
  }

  std::int16_t cell(std::size_t place, int lane) const {
    return static_cast<std::int16_t>(keys_[place].of_game[lane]);
  }

 private:
  struct alignas(4 * kGames) Keys {
    std::uint32_t of_game[kGames];
  };

  struct LaneGenerator {
    const GroupGenerator& generator;
    int game;

    std::uint16_t word(int draw, std::uint32_t attempt) const {
      return generator.words<1>(draw, attempt)[0].of_game[game];
    }
  };

  // Batcher's bitonic merge of each block's two sorted halves. Its first step compares a place with
  // its mirror image, and each further one with the place half a smaller block away.
  template <bool kMirrors>
  void merge(std::size_t block) {
    if (block == 2) return take_steps<2, kMirrors>(block);
    if (block == 4) return take_steps<4, kMirrors>(block);
    take_steps<8, kMirrors>(block);
    if (block > 8) merge<false>(block / 8);
  }

  // As many steps as kHeld keys can take among themselves, in registers.
  template <int kHeld, bool kMirrors>
  HWY_INLINE void take_steps(std::size_t block) {
    const KeyTag d;
    const std::size_t stride = block / kHeld;
    const Keys* const end = keys_.data() + cells_.size();
    for (Keys* start = keys_.data(); start < end; start += block) {
      for (std::size_t offset = 0; offset < stride; ++offset) {
        const auto place = [&](int i) {
          return start[i * stride + (kMirrors && 2 * i >= kHeld ? stride - 1 - offset : offset)]
              .of_game;
        };
        hn::Vec<KeyTag> held[kHeld];
#pragma GCC unroll 8
        for (int i = 0; i < kHeld; ++i) held[i] = hn::Load(d, place(i));
#pragma GCC unroll 3
        for (int half = kHeld / 2; half > 0; half /= 2) {
#pragma GCC unroll 8
          for (int i = 0; i < kHeld; ++i) {
            const int other = kMirrors && 2 * half == kHeld ? kHeld - 1 - i : i ^ half;
            if (other < i) continue;
            const auto low = hn::Min(held[i], held[other]);
            held[other] = hn::Max(held[i], held[other]);
            held[i] = low;
          }
        }
#pragma GCC unroll 8
        for (int i = 0; i < kHeld; ++i) hn::Store(held[i], d, place(i));
      }
    }
  }

  // One step of an insertion sort.
  HWY_NOINLINE void settle_ties(std::size_t place, const GroupGenerator& generator, int first) {
    const auto unpack = [](std::uint32_t key) {
      return StampedCell{static_cast<Stamp>(key >> 16), static_cast<int>(key & 0xffff)};
    };
    for (int lane = 0; lane < kGames; ++lane) {
      for (std::size_t at = place; at > 0; --at) {
        std::uint32_t &key = keys_[at].of_game[lane], &before = keys_[at - 1].of_game[lane];
        if ((key ^ before) >> 16 != 0 ||
            !comes_before(unpack(key), unpack(before), LaneGenerator{generator, first + lane}))
          break;
        std::swap(key, before);
      }
    }
  }

  std::vector<int> cells_;
  std::vector<Keys> keys_;
};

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

class RandomEngine {
 public:
  explicit RandomEngine(const Match& match)
      : generator_(match.seed),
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
      stones_ > 0 ? stamp_cells<true>(generator_) : stamp_cells<false>(generator_);
      const Words endings = find_endings();
      count(batch, endings, from, to);
      if (batch.lists_moves()) list_moves(batch, sorter, endings, from, to);
    });
  }

  void play(std::span<Rollout> rollouts) {
    for (RolloutGroups groups(rollouts, kGroup); groups.next();) {
      seek(groups.start());
      lay_out(groups.parts());
      stamp_free_cells(generator_);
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
    generator_.seek(first_game);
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
  HWY_NOINLINE void stamp_cells(const GroupGenerator& HWY_RESTRICT generator) {
    const int cells = cells_;
    int left = cells - stones_;
    Words* const board = board_.cells();
    Words owed;  // to the first player
    std::ranges::fill(owed.of_game, first_players_share(cells, stones_));
    for (int first = 0; first < cells; first += kCellsAtOnce) {
      const auto words = generator.words<2 * kCellsAtOnce>(player_draw(first));
#pragma GCC unroll 8
      for (int i = 0; i < kCellsAtOnce; ++i) {
        const int cell = first + i;
        if (cell == cells) return;
        if (kHasPosition && is_given_[cell]) continue;
        const int choices = left--;
        for (int game = 0; game < kGroup; game += kLanes) {
          const auto pick = generator.pick(words[player_draw(i)], game, player_draw(cell), choices);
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
  HWY_NOINLINE void stamp_free_cells(const GroupGenerator& HWY_RESTRICT generator) {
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
      const auto words = generator.words<2 * kCellsAtOnce>(player_draw(first));
#pragma GCC unroll 8
      for (int i = 0; i < kCellsAtOnce; ++i) {
        const int cell = first + i;
        if (cell == cells) return;
        for (int game = 0; game < kGroup; game += kLanes) {
          const WordVector given = board[cell].load(game);
          const auto is_free = hn::Eq(given, hn::Set(d, kNoStone));
          const auto pick = generator.pick(words[player_draw(i)], game, player_draw(cell), left);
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
      if (lane == 0 || game == from) sorter.sort(board_.cells(), generator_, game - lane);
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

  GroupGenerator generator_;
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

void run_random(const Match& match, Batch& batch) { RandomEngine(match).play(batch); }
void roll_out_random(const Match& match, std::span<Rollout> rollouts) {
  RandomEngine(match).play(rollouts);
}

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inarow {
namespace {

// As std::partition, but with no branch on the answers, which are coin tosses.
template <class Iterator, class Predicate>
Iterator move_to_front(Iterator first, Iterator last, Predicate wanted) {
  for (Iterator next = first; next != last; ++next) {
    const bool is_wanted = wanted(*next);
    std::iter_swap(first, next);
    first += is_wanted;
  }
  return first;
}

}  // namespace

int moves_before_win(const Rules& rules, std::span<const std::int16_t> position,
                     std::vector<StampedCell> cells, Stamp from, const Generator& generator) {
  const auto first = cells.begin();
  const auto last = move_to_front(first, cells.end(), [from](const StampedCell& cell) {
    return (cell.stamp ^ from) < kSecondPlayersBit;
  });
  const auto open =
      move_to_front(first, last, [from](const StampedCell& cell) { return cell.stamp < from; });
  const auto in_order = [&](const auto& a, const auto& b) { return comes_before(a, b, generator); };
  LineBoard board;
  int given = 0;
  for (std::size_t ply = from / kSecondPlayersBit; ply < position.size(); ply += 2, ++given)
    for (const Direction direction : kDirections)
      board.add(cell_at(rules, position[ply]), 0, direction);
  for (auto move = first; move != last; ++move) {
    if (move >= open) std::iter_swap(move, std::min_element(move, last, in_order));
    const Cell cell = cell_at(rules, move->cell);
    for (const Direction direction : kDirections) {
      board.add(cell, 0, direction);
      if (move >= open && is_winning_run(rules, board.run(cell, 0, direction).length()))
        return given + static_cast<int>(move - first);
    }
  }
  return given + static_cast<int>(last - first);
}

HWY_EXPORT(run_random);
HWY_EXPORT(roll_out_random);

void play_at_random(const Match& match, const support::Isa& isa, Batch& batch) {
  SUPPORT_DISPATCH(isa, run_random)(match, batch);
}

void roll_out_at_random(const Match& match, const support::Isa& isa, std::span<Rollout> rollouts) {
  SUPPORT_DISPATCH(isa, roll_out_random)(match, rollouts);
}

}  // namespace inarow
#endif
