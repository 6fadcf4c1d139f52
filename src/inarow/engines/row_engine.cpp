// The row engine: games under `block` or `greedy`, one per vector lane. All lanes move at once, for
// the same player. After each round of moves, a lane whose game has ended starts the next.
#include <array>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "inarow/engines/engines.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inarow/engines/row_engine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "inarow/engines/generator-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

using Games = hn::Mask<WordTag>;

// A cell is packed into a byte, as 16 * row + column.
constexpr int kRowBits = 16;
constexpr int pack(Cell cell) { return kRowBits * cell.row + cell.column; }
constexpr Cell unpack(int cell) { return {cell / kRowBits, cell % kRowBits}; }

HWY_INLINE WordVector each(int word) {
  return hn::Set(WordTag(), static_cast<std::uint16_t>(word));
}
HWY_INLINE Games nonzero(WordVector words) { return hn::Ne(words, each(0)); }
HWY_INLINE bool any(Games games) { return !hn::AllFalse(WordTag(), games); }

HWY_INLINE void assign(Games games, Words& words, WordVector values) {
  words.store(hn::IfThenElse(games, values, words.load(0)), 0);
}

// words[index % kCount], with an index for each game.
template <int kCount>
HWY_INLINE WordVector look_up(const Words* words, WordVector index) {
  if constexpr (kCount == 1)
    return words->load(0);
  else
    return hn::IfThenElse(hn::TestBit(index, each(kCount / 2)),
                          look_up<kCount / 2>(words + kCount / 2, index),
                          look_up<kCount / 2>(words, index));
}

template <class Visit>
HWY_INLINE void for_each_lane(Games games, const Visit& visit) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(WordTag(), games, bytes.data());
  for (auto lanes = std::bit_cast<std::uint64_t>(bytes); lanes != 0; lanes &= lanes - 1)
    visit(std::countr_zero(lanes));
}

// A place in a word, modulo 16. One shuffle gives its bit, or that of a place further around.
class Place {
 public:
  HWY_INLINE explicit Place(WordVector index)
      : bytes_(hn::Xor(hn::Mul(hn::And(index, each(15)), each(0x101)), each(0x800))) {}

  HWY_INLINE WordVector bit(int further = 0) const {
    return hn::TableLookupBytes(kLowBytes[further].load(0), bytes_);
  }

 private:
  // Byte i of each 16 is the low byte of the bit at place i + further. Eight on is its high byte.
  static constexpr auto kLowBytes = [] {
    std::array<Words, kRowBits + 1> tables{};
    for (int further = 0; further <= kRowBits; ++further)
      for (int i = 0; i < 2 * kGroup; ++i)
        tables[further].of_game[i / 2] |= (1 << (i + further) % kRowBits & 255) << i % 2 * 8;
    return tables;
  }();

  WordVector bytes_;
};

// One player's threats in each game, in the policies' order. A threat's low byte is its cell, and
// its high byte makes it sort: the direction, and for a column its number.
class Threats {
 public:
  // Adds the set bits of the lines through `cells`, one for each game at a time.
  HWY_INLINE void note(WordVector cells, WordVector (&gaps)[4]) {
    const WordVector rows = hn::ShiftRight<4>(cells), columns = hn::And(cells, each(15));
    while (any(nonzero(hn::Or(hn::Or(gaps[0], gaps[1]), hn::Or(gaps[2], gaps[3]))))) {
      WordVector line = each(0), stride = each(0), rank = each(kNone), origin = columns;
#pragma GCC unroll 4
      for (const Direction direction : kDirections) {
        WordVector& left = gaps[direction];
        const Games turn = hn::AndNot(nonzero(line), nonzero(left));
        line = hn::IfThenElse(turn, left, line);
        left = hn::And(left, simd::add_if(turn, left, each(-1)));
        stride = hn::IfThenElse(turn, each(kStrides[direction]), stride);
        rank = hn::IfThenElse(turn, each(direction << 12), rank);
        if (direction != kColumn) continue;
        rank = simd::add_if(turn, rank, hn::ShiftLeft<8>(columns));
        origin = hn::IfThenElse(turn, rows, origin);
      }
      const WordVector lowest = hn::PopulationCount(hn::AndNot(line, hn::Sub(line, each(1))));
      const WordVector gap = hn::Add(cells, hn::Mul(hn::Sub(lowest, origin), stride));
      insert(hn::OrAnd(rank, gap, each(255)));
    }
  }

  // Each of the `open` games that has a threat moves the first into `cells`, and is no longer open.
  // The cell may have been taken since.
  HWY_INLINE void take(Games& open, WordVector& cells) {
    const Games takers = hn::And(open, is_threat(sorted_[0].load(0)));
    WordVector moved = each(kNone);
    for (std::size_t i = sorted_.size(); i-- > 0;) {
      const WordVector held = sorted_[i].load(0);
      assign(takers, sorted_[i], moved);
      moved = held;
    }
    cells = hn::IfThenElse(takers, hn::And(moved, each(255)), cells);
    open = hn::AndNot(takers, open);
  }

  // Gives these games the threats of the `start`, of which this object began as a copy.
  HWY_INLINE void restart(Games games, const Threats& start) {
    const std::size_t least = start.sorted_.size();
    for (std::size_t i = 0; i < sorted_.size(); ++i)
      assign(games, sorted_[i], i < least ? start.sorted_[i].load(0) : each(kNone));
    while (sorted_.size() > least && !any(is_threat(sorted_.back().load(0)))) sorted_.pop_back();
  }

  // While all games are alike: forgets the threats at a cell.
  void forget(Cell cell) {
    std::erase_if(sorted_, [&](const Words& held) { return held.of_game[0] % 256 == pack(cell); });
    sorted_.resize(std::max(sorted_.size(), kUsualLength), kNoThreats);
  }

 private:
  static constexpr int kNone = 0xffff;
  static constexpr std::size_t kUsualLength = 2;
  static constexpr std::array kStrides = {pack({0, 1}), pack({1, 0}), pack({1, 1}), pack({-1, 1})};
  static constexpr Words kNoThreats = [] {
    Words words{};
    std::ranges::fill(words.of_game, kNone);
    return words;
  }();

  static HWY_INLINE Games is_threat(WordVector words) { return hn::Ne(words, each(kNone)); }

  HWY_INLINE void insert(WordVector threats) {
    for (Words& held : sorted_) {
      const WordVector others = held.load(0);
      held.store(hn::Min(threats, others), 0);
      threats = hn::Max(threats, others);
    }
    if (HWY_UNLIKELY(any(is_threat(threats)))) sorted_.emplace_back().store(threats, 0);
  }

  std::vector<Words> sorted_{kUsualLength, kNoThreats};
};

// A board for each game, as a word for each row. One pass over the rows places a stone in every
// game, and collects the four lines through it, again as words. Shifts then find their gaps:
//
//   own stones   . * * . * * . .
//   free cells   + . . + . . . +
//   gaps               +             with k = 5
//
// A column has a bit for each row, and the other lines have one for each column. Diagonals wrap
// around, and row 15 keeps their two parts apart, since it is never on the board.
class RowBoards {
 public:
  HWY_INLINE explicit RowBoards(const Match& match)
      : height_(match.rules.height), k_(match.rules.k), watched_(watched_players(match)) {
    for (int row = 0; row < height_; ++row) {
      free_[row].store(each((1 << match.rules.width) - 1), 0);
      row_bits_[row].store(each(1 << row), 0);
    }
    for (int ply = 0; const Cell cell : match.from) {
      place(each(pack(cell)), ply++ % 2, nonzero(each(1)));
      for (Threats& threats : threats_) threats.forget(cell);
    }
  }

  Threats& threats(int player) { return threats_[player]; }

  HWY_INLINE Games are_free(WordVector cells) const {
    return hn::TestBit(look_up<kRowBits>(free_, hn::ShiftRight<4>(cells)), Place(cells).bit());
  }

  HWY_INLINE void restart(Games games, const RowBoards& start) {
    for (int row = 0, height = height_; row < height; ++row) {
      assign(games, free_[row], start.free_[row].load(0));
      assign(games, stones_[0][row], start.stones_[0][row].load(0));
      assign(games, stones_[1][row], start.stones_[1][row].load(0));
    }
    for (const int player : {0, 1}) threats_[player].restart(games, start.threats_[player]);
  }

  // Returns the games that the move wins. The boards of those that are not `live` turn to junk.
  HWY_INLINE Games place(WordVector cells, int player, Games live) {
    const WordVector rows = hn::ShiftRight<4>(cells);
    const WordVector row_bit = Place(rows).bit(), column_bit = Place(cells).bit();
    const Place falling(hn::Sub(cells, rows)), rising(hn::Add(cells, rows));

    WordVector own[4], gaps[4];  // the latter begin as the free cells
    for (const Direction direction : kDirections) own[direction] = gaps[direction] = each(0);
    for (int row = 0, height = height_; row < height; ++row) {
      const WordVector bit = row_bits_[row].load(0);
      const Games is_here = hn::Eq(row_bit, bit);
      const WordVector on_falling = falling.bit(row), on_rising = rising.bit(kRowBits - row);
      const auto collect = [&](Words& board, WordVector change, WordVector* lines) HWY_ATTR {
        const WordVector word = simd::add_if(is_here, board.load(0), change);
        board.store(word, 0);
        lines[kRow] = hn::IfThenElse(is_here, word, lines[kRow]);
        lines[kColumn] = simd::add_if(hn::TestBit(word, column_bit), lines[kColumn], bit);
        lines[kFalling] = hn::OrAnd(lines[kFalling], word, on_falling);
        lines[kRising] = hn::OrAnd(lines[kRising], word, on_rising);
      };
      collect(stones_[player][row], column_bit, own);
      collect(free_[row], hn::Sub(each(0), column_bit), gaps);
    }

    WordVector wins = each(0);
    with_length(k_, [&](auto k) HWY_ATTR {
#pragma GCC unroll 4
      for (const Direction direction : kDirections)
        gaps[direction] =
            hn::IfThenElseZero(live, hn::And(gaps[direction], nearly_won(own[direction], k, wins)));
    });
    if (watched_[player]) threats_[player].note(cells, gaps);
    return nonzero(wins);
  }

 private:
  // The cells of each stretch of k that lacks at most one stone. One that lacks none adds to
  // `wins`.
  static HWY_INLINE WordVector nearly_won(WordVector stones, int k, WordVector& wins) {
    WordVector full = stones, nearly = each(-1);  // by the stretch's first cell
#pragma GCC unroll 8
    for (int i = 1; i < k; ++i) {
      stones = hn::ShiftRight<1>(stones);
      nearly = hn::OrAnd(full, nearly, stones);
      full = hn::And(full, stones);
    }
    wins = hn::Or(wins, full);
    int spread = 1;
#pragma GCC unroll 4
    for (; 2 * spread < k; spread *= 2) nearly = hn::Or(nearly, hn::ShiftLeftSame(nearly, spread));
    return hn::Or(nearly, hn::ShiftLeftSame(nearly, k - spread));
  }

  Words stones_[2][kRowBits] = {}, free_[kRowBits] = {}, row_bits_[kRowBits] = {};
  std::array<Threats, 2> threats_;
  int height_, k_;
  std::array<bool, 2> watched_;
};

// shuffled_deck() for each game, with the top card first. Scalar code deals a few cards ahead of
// the games, which then take theirs together.
class Decks {
 public:
  static constexpr int kHand = 8;

  explicit Decks(const Match& match) : generator_(match.seed), cells_(cell_count(match.rules)) {
    for (int i = 0; i < cells_; ++i)
      new_deck_[i] = static_cast<std::uint8_t>(pack(cell_at(match.rules, cells_ - 1 - i)));
  }

  // The games must come in order.
  HWY_INLINE void start(int lane, std::uint64_t game) {
    if (!picks_ || game % kGroup == 0) draw_picks(game - game % kGroup);
    picks_of_[lane] = {picks_, picks_->data() + game % kGroup};
    decks_[lane] = new_deck_;
    dealt_.of_game[lane] = taken_.of_game[lane] = 0;
  }

  // Deals a hand to those of the games that have room for one.
  HWY_NOINLINE void deal(Games games) {
    games = hn::And(games, hn::Lt(hn::Sub(dealt_.load(0), taken_.load(0)), each(kHand + 1)));
    for_each_lane(games, [&](int lane) {
      const std::size_t top = dealt_.of_game[lane];
      std::uint8_t* const deck = decks_[lane].data();
      const std::uint8_t* const picks = picks_of_[lane].get() + top * kGroup;
      Words* const cards = &cards_[top % std::size(cards_)];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kHand; ++i)
        cards[i].of_game[lane] = std::exchange(deck[picks[i * kGroup]], deck[top + i]);
    });
    dealt_.store(simd::add_if(games, dealt_.load(0), each(kHand)), 0);
  }

  // The next card of each of these games.
  HWY_INLINE WordVector take(Games games) {
    const WordVector taken = taken_.load(0);
    const Games empty_handed = hn::And(games, hn::Eq(taken, dealt_.load(0)));
    if (HWY_UNLIKELY(any(empty_handed))) deal(empty_handed);
    taken_.store(simd::plus_one_if(WordTag(), games, taken), 0);
    return look_up<2 * kHand>(cards_, taken);
  }

 private:
  static constexpr int kRoom = kRowBits * kRowBits;  // for two hands past the deck's end
  using Deck = std::array<std::uint8_t, kRoom>;
  using Picks = std::array<std::uint8_t, kRoom * kGroup>;  // by place in the deck, then by game

  HWY_NOINLINE void draw_picks(std::uint64_t first_game) {
    picks_ = std::make_shared_for_overwrite<Picks>();
    generator_.seek(first_game);
    for (int low = 0; low < cells_; low += kHand) {
      const auto words = generator_.words<kHand>(low);
      for (int draw = low; draw < std::min(low + kHand, cells_); ++draw) {
        const WordVector picks = generator_.pick(words[draw - low], 0, draw, draw + 1);
        const hn::Rebind<std::uint8_t, WordTag> bytes;
        hn::StoreU(hn::TruncateTo(bytes, hn::Sub(each(cells_ - 1), picks)), bytes,
                   &(*picks_)[(cells_ - 1 - draw) * kGroup]);
      }
    }
    std::fill_n(picks_->begin() + cells_ * kGroup, 2 * kHand * kGroup, 0);
  }

  GroupGenerator generator_;
  Words cards_[2 * kHand] = {}, dealt_{}, taken_{};
  alignas(Words) Deck new_deck_{};
  std::array<Deck, kLanes> decks_{};
  std::shared_ptr<Picks> picks_;  // of the latest group; they last until its last game ends
  std::array<std::shared_ptr<const std::uint8_t>, kLanes> picks_of_;
  int cells_;
};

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
      if (takes_wins(policies_[player])) boards_.threats(player).take(open, cells);
      if (blocks(policies_[player])) boards_.threats(1 - player).take(open, cells);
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

// The lanes share each pass over the rows. With more rows than these, the threat engine is about
// as fast, or faster.
constexpr int kMostRows = kLanes >= 32 ? kRowBits - 1 : kLanes == 16 ? 4 : 0;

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
