// The gravity engine: one game per bit of a vector, so 512 at once with AVX-512. A plane is such a
// vector, and answers one question for every game, such as whether the first player has a certain
// cell. All games take each ply together, and those that have ended drop no stone. Nor do those of
// a rollout, until the ply comes at which their position ends.
#include <bit>
#include <numeric>
#include <vector>

#include "inarow/engines/engines.hpp"
#include "inarow/game/random.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inarow/engines/gravity_engine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "inarow/engines/generator-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

using Bits = WordVector;  // a plane in a register
constexpr int kGamesInPlane = kLanes * kGamesPerWord;

HWY_INLINE Bits all_games() { return hn::Set(WordTag(), UINT16_MAX); }
HWY_INLINE Bits no_games() { return hn::Zero(WordTag()); }
HWY_INLINE bool is_empty(Bits games) { return hn::AllTrue(WordTag(), hn::Eq(games, no_games())); }

// The games from `from` to `to` - 1.
HWY_INLINE Bits games_between(int from, int to) {
  const auto before = [](int game) HWY_ATTR {
    const WordTag d;
    const Bits words = hn::Iota(d, 0),
               word = hn::Set(d, static_cast<std::uint16_t>(game / kGamesPerWord)),
               bits = hn::Set(d, static_cast<std::uint16_t>((1 << game % kGamesPerWord) - 1));
    return hn::Or(hn::VecFromMask(d, hn::Lt(words, word)),
                  hn::IfThenElseZero(hn::Eq(words, word), bits));
  };
  return hn::Xor(before(from), before(to));
}

constexpr Rules kConnectFour = {7, 6, 4, Rule::kFreestyle, true};

struct alignas(2 * kLanes) Plane {
  std::uint16_t words[kLanes];

  HWY_INLINE Bits load() const { return hn::Load(WordTag(), words); }
  HWY_INLINE void store(Bits games) { hn::Store(games, WordTag(), words); }
  HWY_INLINE void add(Bits games) { store(hn::Or(load(), games)); }
  int bit(unsigned game) const { return words[game / kGamesPerWord] >> game % kGamesPerWord & 1; }

  HWY_INLINE int count() const {
    std::array<std::uint64_t, (kLanes + 3) / 4> pieces{};
    std::memcpy(pieces.data(), words, sizeof words);
    int games = 0;
    for (const std::uint64_t piece : pieces) games += std::popcount(piece);
    return games;
  }

  HWY_INLINE int count_among(Bits games) const {
    Plane both;
    both.store(hn::And(load(), games));
    return both.count();
  }
};

// A cell's line in one direction, as far as k cells each way.
struct Reach {
  int cell, column, stride, before, after;
};

// In the order in which the policies look at them.
std::vector<Reach> list_reaches(const Rules& rules) {
  std::vector<Reach> reaches;
  for (const Direction direction : kDirections) {
    for (int i = 0; i < cell_count(rules); ++i) {
      const Cell cell = in_policy_order(rules, direction, i);
      Reach reach = {index_of(rules, cell), cell.column, stride_of(rules, direction), 0, 0};
      while (reach.before < rules.k && is_on_board(rules, step(cell, direction, -reach.before - 1)))
        ++reach.before;
      while (reach.after < rules.k && is_on_board(rules, step(cell, direction, reach.after + 1)))
        ++reach.after;
      if (reach.before + 1 + reach.after >= rules.k) reaches.push_back(reach);
    }
  }
  return reaches;
}

// The boards, and the searches on them for threats and for wins.
class GravityBoard {
 protected:
  using Stones = std::array<Plane, 2>;  // of each player, on one cell

  explicit GravityBoard(const Match& match)
      : match_(match),
        width_(match.rules.width),
        cells_(cell_count(match.rules)),
        board_(cells_ + 1) {
    for (const Direction direction : kDirections)
      windows_[direction] = list_windows(match.rules, direction);
    if (!is_all_random(match)) reaches_ = list_reaches(match.rules);
  }

  HWY_INLINE Bits taken(int cell) const {
    return hn::Or(board_[cell][0].load(), board_[cell][1].load());
  }

  HWY_INLINE void force(int player, std::span<Plane> column, Plane& undecided) const {
    const Policy policy = player == 0 ? match_.first : match_.second;
    if (takes_wins(policy)) take_threats(player, column, undecided);
    if (blocks(policy)) take_threats(1 - player, column, undecided);
  }

  HWY_INLINE void find_winners(int player, Plane& winners) const {
    if (match_.rules == kConnectFour) return find_fours(player, winners);
    with_length(match_.rules.k, [&](auto k) HWY_ATTR { find_lines(player, k, winners); });
  }

  Plane playing_{};
  const Match& match_;
  int width_, cells_;
  std::vector<Stones> board_;  // by cell, and then an empty one for all that are off the board

 private:
  // The games in which a stone on the cell makes a run of at least k: those with j stones before it
  // and k - 1 - j after, for some j.
  HWY_INLINE Bits makes_run(const Reach& reach, int player, int k) const {
    const auto stone = [&](int steps) HWY_ATTR {
      return board_[reach.cell + steps * reach.stride][player].load();
    };
    Bits before = all_games(), found = before;
    for (int j = 1; j < k; ++j) {
      before = j <= reach.before ? hn::And(before, stone(-j)) : no_games();
      found = k - j <= reach.after ? hn::Or(before, hn::And(found, stone(k - j))) : before;
    }
    return found;
  }

  // Gives each undecided game the column of the player's first threat, if it has one.
  HWY_NOINLINE void take_threats(int player, std::span<Plane> column, Plane& undecided) const {
    const int k = match_.rules.k;
    for (const Reach& reach : reaches_) {
      Bits games = hn::AndNot(taken(reach.cell), undecided.load());
      if (reach.cell + width_ < cells_) games = hn::And(games, taken(reach.cell + width_));
      if (is_empty(games)) continue;
      games = hn::And(games, makes_run(reach, player, k));
      switch (match_.rules.rule) {
        case Rule::kFreestyle: break;
        case Rule::kExact: games = hn::AndNot(makes_run(reach, player, k + 1), games);
      }
      undecided.store(hn::Xor(undecided.load(), games));
      for (unsigned bits = reach.column; bits != 0; bits &= bits - 1)
        column[std::countr_zero(bits)].add(games);
    }
  }

  template <class Length>
  HWY_NOINLINE void find_lines(int player, Length k, Plane& winners) const {
    const Stones* const board = board_.data();
    const auto stone = [&](std::ptrdiff_t cell) HWY_ATTR { return board[cell][player].load(); };
    const Rule rule = match_.rules.rule;
    Bits found = no_games();
    for (const Direction direction : kDirections) {
      const std::ptrdiff_t stride = stride_of(match_.rules, direction);
      for (const auto [start, before, after] : windows_[direction]) {
        Bits line = hn::Or(stone(before), stone(after));
        switch (rule) {
          case Rule::kFreestyle: break;
          case Rule::kExact: line = hn::AndNot(line, stone(start + (k - 1) * stride));
        }
        for (int i = 0; i < k - 1; ++i) line = hn::And(line, stone(start + i * stride));
        found = hn::Or(found, line);
      }
    }
    winners.store(hn::And(found, playing_.load()));
  }

  // The same with every loop unrolled, so that lines share their loads and their halves.
  HWY_NOINLINE void find_fours(int player, Plane& winners) const {
    const Stones* const board = board_.data();
    const auto two = [&](Cell cell, Direction direction) HWY_ATTR {
      return hn::And(board[index_of(kConnectFour, cell)][player].load(),
                     board[index_of(kConnectFour, step(cell, direction, 1))][player].load());
    };
    Bits found = no_games();
#pragma GCC unroll 42
    for (int index = 0; index < kConnectFour.width * kConnectFour.height; ++index) {
      const Cell cell = cell_at(kConnectFour, index);
#pragma GCC unroll 4
      for (const Direction direction : kDirections)
        if (is_on_board(kConnectFour, step(cell, direction, 3)))
          found = hn::Or(found,
                         hn::And(two(cell, direction), two(step(cell, direction, 2), direction)));
    }
    winners.store(hn::And(found, playing_.load()));
  }

  std::array<std::vector<Window>, 4> windows_;  // by direction
  std::vector<Reach> reaches_;
};

class GravityEngine : GravityBoard {
 public:
  explicit GravityEngine(const Match& match)
      : GravityBoard(match),
        generator_(match.seed),
        stones_(static_cast<int>(match.from.size())),
        history_(cells_) {}

  void play(Batch& batch) {
    batch.for_each_group(kGamesInPlane, [&](std::uint64_t start, int from, int to) HWY_ATTR {
      start_group(start);
      playing_.store(games_between(from, to));
      lay_out(batch.position(), playing_.load());
      int ply = stones_;
      for (; ply < cells_ && !is_empty(playing_.load()); ++ply)
        batch.endings()[ply] += move(ply).count();
      batch.endings()[cells_] += playing_.count();
      if (batch.lists_moves())
        with_bits([&](auto bits) HWY_ATTR { list_moves<bits()>(batch, start, from, to, ply); });
    });
  }

  void play(std::span<Rollout> rollouts) {
    std::vector<Plane> joining(cells_);  // by the ply of their first move
    for (RolloutGroups groups(rollouts, kGamesInPlane); groups.next();) {
      start_group(groups.start());
      for (const auto& [rollout, from, to] : groups.parts()) {
        const Bits games = games_between(from, to);
        lay_out(rollout->position, games);
        joining[rollout->position.size()].add(games);
      }
      std::array<Plane, 2> winners{};
      playing_ = {};
      for (int ply = 0; ply < cells_; ++ply) {
        playing_.add(joining[ply].load());
        joining[ply] = {};
        if (!is_empty(playing_.load())) winners[ply % 2].add(move(ply).load());
      }
      for (const auto& [rollout, from, to] : groups.parts()) {
        const Bits games = games_between(from, to);
        const std::uint64_t first = winners[0].count_among(games),
                            second = winners[1].count_among(games);
        rollout->tally += {first, second, to - from - first - second};
      }
    }
  }

 private:
  using Column = std::array<Plane, column_bits(kMaxSide)>;  // each game's, in binary

  struct Ply {
    Column column;
    Plane winners;
  };

  // Calls `work` with the bits of a column's number as a constant, so that loops over them unroll.
  template <class Work>
  HWY_INLINE void with_bits(const Work& work) const {
    switch (column_bits(width_)) {
      case 1: return work(std::integral_constant<int, 1>());
      case 2: return work(std::integral_constant<int, 2>());
      case 3: return work(std::integral_constant<int, 3>());
      case 4: return work(std::integral_constant<int, 4>());
      default: return work(std::integral_constant<int, 5>());
    }
  }

  HWY_INLINE void start_group(std::uint64_t first_game) {
    const std::uint64_t word = first_game / kGamesPerWord;
    lane_ = static_cast<int>(word % kGroup);
    generator_.seek(word - lane_);
    std::ranges::fill(board_, Stones());
  }

  HWY_INLINE void lay_out(Moves position, Bits games) {
    Stones* const board = board_.data();
    for (std::size_t ply = 0; ply < position.size(); ++ply)
      board[position[ply]][ply % 2].add(games);
  }

  // Makes that move in the games that are playing. Returns those that it wins, which then are not.
  HWY_INLINE const Plane& move(int ply) {
    with_bits([&](auto bits) HWY_ATTR { choose_and_drop<bits()>(ply); });
    Plane& winners = history_[ply].winners;
    winners = {};
    if (ply >= 2 * match_.rules.k - 2) find_winners(ply % 2, winners);
    playing_.store(hn::AndNot(winners.load(), playing_.load()));
    return winners;
  }

  template <int kBits>
  HWY_INLINE void choose_and_drop(int ply) {
    Column& column = history_[ply].column;
    for (int bit = 0; bit < kBits; ++bit) column[bit].store(no_games());
    Plane undecided = playing_;
    force(ply % 2, column, undecided);
    pick<kBits>(ply, column, undecided);
    // Only boards like Connect Four's have the drop unrolled: each copy is slow to compile.
    constexpr int kUsual = kConnectFour.height;
    if (kBits == column_bits(kConnectFour.width) && match_.rules.height == kUsual)
      drop<kBits>(ply % 2, column, std::integral_constant<int, kUsual>());
    else
      drop<kBits>(ply % 2, column, match_.rules.height);
  }

  // Each game's plane among `planes`, by the first kLevel bits of its number.
  template <int kLevel>
  static HWY_INLINE Bits select(const Bits* planes, const Bits* number) {
    if constexpr (kLevel == 0) {
      return *planes;
    } else {
      const Bits low = select<kLevel - 1>(planes, number),
                 high = select<kLevel - 1>(planes + (1 << (kLevel - 1)), number);
      return hn::Or(hn::And(number[kLevel - 1], high), hn::AndNot(number[kLevel - 1], low));
    }
  }

  // Draws numbers until each undecided game has one that is an open column.
  template <int kBits>
  HWY_NOINLINE void pick(int ply, Column& column, const Plane& games) const {
    Bits open[1 << kBits], picked[kBits], undecided = games.load();
    for (int i = 0; i < 1 << kBits; ++i) open[i] = i < width_ ? hn::Not(taken(i)) : no_games();
    for (int bit = 0; bit < kBits; ++bit) picked[bit] = column[bit].load();
    for (std::uint32_t attempt = 0; !is_empty(undecided); ++attempt) {
      const auto words = generator_.words<kBits>(column_draw(ply), attempt);
      Bits number[kBits];
      for (int bit = 0; bit < kBits; ++bit)
        number[bit] = words[bit].load(simd::kIsScalar ? lane_ : 0);
      const Bits decided = hn::And(undecided, select<kBits>(open, number));
      for (int bit = 0; bit < kBits; ++bit)
        picked[bit] = hn::Or(picked[bit], hn::And(decided, number[bit]));
      undecided = hn::Xor(undecided, decided);
    }
    for (int bit = 0; bit < kBits; ++bit) column[bit].store(picked[bit]);
  }

  // The stone rises from the bottom of its column to the first free cell.
  template <int kBits, class Height>
  HWY_NOINLINE void drop(int player, const Column& column, Height height) {
    Stones* const board = board_.data();
    const std::ptrdiff_t width = width_;
    for (int i = 0; i < width; ++i) {
      Bits rising = playing_.load();
      for (int bit = 0; bit < kBits; ++bit)
        rising = i >> bit & 1 ? hn::And(column[bit].load(), rising)
                              : hn::AndNot(column[bit].load(), rising);
      for (int row = height - 1; row >= 0; --row) {
        const std::ptrdiff_t cell = row * width + i;
        const Bits own = board[cell][player].load(), other = board[cell][1 - player].load();
        board[cell][player].store(hn::Or(own, hn::AndNot(other, rising)));
        rising = hn::And(rising, hn::Or(own, other));
      }
    }
  }

  template <int kBits>
  HWY_NOINLINE void list_moves(Batch& batch, std::uint64_t start, int from, int to, int end) {
    const Ply* const history = history_.data();
    const int width = width_, stones = stones_;
    std::array<int, 1 << kBits>
        first_landings{};  // the cell on which each column's next stone lands
    std::iota(first_landings.begin(), first_landings.end(), cells_ - width);
    for (const Cell cell : match_.from) first_landings[cell.column] -= width;
    for (int game = from; game < to; ++game) {
      int ending = stones;
      while (ending < end && history[ending].winners.bit(game) == 0) ++ending;
      std::array landings = first_landings;
      const Ply* ply = history + stones;
      for (std::int16_t& cell : batch.list(start + game, ending).subspan(stones)) {
        unsigned column = 0;
        for (int bit = kBits - 1; bit >= 0; --bit) column = 2 * column + ply->column[bit].bit(game);
        cell = static_cast<std::int16_t>(landings[column]);
        landings[column] -= width;
        ++ply;
      }
    }
  }

  GroupGenerator generator_;
  int stones_;
  int lane_ = 0;  // of the generator's words, where a vector is narrower than they are
  std::vector<Ply> history_;
};

int plane_size() { return kGamesInPlane; }

void run_gravity(const Match& match, Batch& batch) { GravityEngine(match).play(batch); }
void roll_out_gravity(const Match& match, std::span<Rollout> rollouts) {
  GravityEngine(match).play(rollouts);
}

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inarow {

HWY_EXPORT(plane_size);
HWY_EXPORT(run_gravity);
HWY_EXPORT(roll_out_gravity);

int games_in_plane(const support::Isa& isa) { return SUPPORT_DISPATCH(isa, plane_size)(); }

void play_with_gravity(const Match& match, const support::Isa& isa, Batch& batch) {
  SUPPORT_DISPATCH(isa, run_gravity)(match, batch);
}

void roll_out_with_gravity(const Match& match, const support::Isa& isa,
                           std::span<Rollout> rollouts) {
  SUPPORT_DISPATCH(isa, roll_out_gravity)(match, rollouts);
}

}  // namespace inarow
#endif
