// Games under `block` or `greedy`, side by side. Each move depends on the last, and whether it
// makes a threat cannot be predicted. So a group of games takes each ply in four passes, of which
// the two long ones have no branch that is often missed:
//
//   force    the few games that have a threat put its cell on top of their deck
//   move     every game deals a cell, and lays out the four lines through it
//   search   vectors find the lines that hold a threat or a win
//   follow   those few note the threat, or end their game
#include <utility>
#include <vector>

#include "inarow/engines/engines.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inarow/engines/threat_engine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "inarow/engines/dice-inl.hpp"
#include "inarow/engines/threat_board-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

template <class Line>
class ThreatEngine {
 public:
  ThreatEngine(const Match& match, Batch& batch)
      : dice_(match.seed),
        rules_(match.rules),
        policies_{match.first, match.second},
        cells_(cell_count(rules_)),
        stones_(static_cast<int>(match.from.size())),
        start_(starting_game(match)),
        games_(kGames, start_),
        picks_(kGames / kGroup * (cells_ + 1)),
        moves_(cells_),
        batch_(&batch) {}

  void play() {
    batch_->for_each_group(kGames, [&](std::uint64_t start, int from, int to) HWY_ATTR {
      first_game_ = start;
      set_up(from, to);
      int ply = stones_;
      for (; ply < cells_ && playing_ > 0; ++ply)
        ply % 2 == 0 ? play_ply<0>(ply) : play_ply<1>(ply);
      for (const int game : std::span(seats_).first(playing_)) finish(game, cells_);
    });
  }

 private:
  using Tag = hn::ScalableTag<Line>;
  static constexpr int kGames = 64, kWidth = kSide<Line>;
  static constexpr int kLinesAtOnce = static_cast<int>(hn::MaxLanes(Tag()));

  // A cell, as row * kWidth + column.
  using Card = std::conditional_t<kWidth == 16, std::uint8_t, std::uint16_t>;
  static constexpr Card card_of(Cell cell) {
    return static_cast<Card>(cell.row * kWidth + cell.column);
  }
  static constexpr Cell cell_of(Card card) { return {card / kWidth, card % kWidth}; }

  struct Game {
    ThreatBoard<Line> board;
    // shuffled_deck(), one swap at a time. There is room for a forced move on top.
    std::array<Card, kWidth * kWidth + 1> deck{};
    std::ptrdiff_t top = 0;
    std::uint16_t* picks = nullptr;  // kGroup apart, by the top's position

    HWY_INLINE Card deal() { return std::exchange(deck[picks[top * kGroup]], deck[top]); }
  };

  // A threat that no policy will look for is not noted.
  bool matters(int player) const {
    return policies_[player] == Policy::kGreedy || policies_[1 - player] != Policy::kRandom;
  }

  Game starting_game(const Match& match) const {
    Game game = {.board = ThreatBoard<Line>(rules_), .top = cells_ - 1};
    for (int ply = 0; ply < stones_; ++ply)
      for (const Direction direction : kDirections)
        game.board.add(match.from[ply], ply % 2, direction);
    for (int index = 0; index < cells_; ++index) {
      const Cell cell = cell_at(rules_, index);
      game.deck[index] = card_of(cell);
      for (const int player : {0, 1})
        for (const Direction direction : kDirections)
          if (stones_ + 1 >= rules_.k && matters(player) &&
              game.board.is_threat(cell, player, direction, rules_))
            game.board.note_threat(cell, player, direction);
    }
    return game;
  }

  HWY_NOINLINE void set_up(int from, int to) {
    for (int first = from / kGroup * kGroup; first < to; first += kGroup) {
      dice_.seek(first_game_ + first);
      Words* const picks = &picks_[first / kGroup * (cells_ + 1)];
      picks[0] = {};
      for (int top = 1; top < cells_; ++top) {
        const Words words = dice_.words<1>(top)[0];
        for (int game = 0; game < kGroup; game += kLanes)
          picks[top].store(dice_.pick(words, game, top, top + 1), game);
      }
    }
    playing_ = 0;
    threatened_ = 0;
    for (int game = from; game < to; ++game) {
      games_[game] = start_;
      games_[game].picks = picks_[game / kGroup * (cells_ + 1)].of_game + game % kGroup;
      seats_[playing_++] = game;
      threatened_ |= std::uint64_t{start_.board.may_have_threats()} << game;
    }
  }

  template <int kPlayer>
  HWY_INLINE void play_ply(int ply) {
    force<kPlayer>();
    move<kPlayer>(ply);
    const int leads = with_length(rules_.k, [&](auto k) HWY_ATTR { return search<kPlayer>(k); });
    follow<kPlayer>(ply, leads);
  }

  template <int kPlayer>
  HWY_INLINE std::optional<Cell> forced_move(ThreatBoard<Line>& board) const {
    switch (policies_[kPlayer]) {
      case Policy::kRandom: break;
      case Policy::kGreedy:
        if (const auto win = board.take_threat(kPlayer, rules_)) return win;
        [[fallthrough]];
      case Policy::kBlock: return board.take_threat(1 - kPlayer, rules_);
    }
    return std::nullopt;
  }

  template <int kPlayer>
  HWY_NOINLINE void force() {
    for (std::uint64_t left = std::exchange(threatened_, 0); left != 0; left &= left - 1) {
      Game& game = games_[std::countr_zero(left)];
      if (const std::optional<Cell> cell = forced_move<kPlayer>(game.board)) {
        game.deck[++game.top] = card_of(*cell);
        game.picks[game.top * kGroup] = static_cast<std::uint16_t>(game.top);
      }
      threatened_ |= game.board.may_have_threats() ? left & -left : 0;
    }
  }

  template <int kPlayer>
  HWY_NOINLINE void move(int ply) {
    Game* const games = games_.data();
    Card* const moves = moves_[ply].data();
    Line* lines = lines_.data();
    for (const int seated : std::span(seats_).first(playing_)) {
      Game& game = games[seated];
      Card card = 0;
      do {
        card = game.deal();
        --game.top;
      } while (HWY_UNLIKELY(!game.board.is_free(cell_of(card))));
      moves[seated] = card;
#pragma GCC unroll 4
      for (const Direction direction : kDirections)
        *lines++ = game.board.add(cell_of(card), kPlayer, direction);
    }
    std::fill_n(lines, kLinesAtOnce, ~Line{0});
  }

  // A lead is a line's winning places, with its index in the upper half. Returns their number.
  template <int kPlayer, class Length>
  HWY_NOINLINE int search(Length k) {
    const Tag d;
    const Rule rule = rules_.rule;
    auto indices = hn::ShiftLeft<kWidth>(hn::Iota(d, 0));
    Line* lead = leads_.data();
    for (int first = 0, end = 4 * playing_; first < end; first += kLinesAtOnce) {
      const auto places = winning_places(d, hn::Load(d, &lines_[first]), kPlayer, k, rule);
      const simd::Selection found(d, hn::Ne(places, hn::Zero(d)));
      found.store(hn::Or(places, indices), lead);
      lead += found.count();
      indices = hn::Add(indices, hn::Set(d, Line{kLinesAtOnce} << kWidth));
    }
    return static_cast<int>(lead - leads_.data());
  }

  template <int kPlayer>
  HWY_NOINLINE void follow(int ply, int leads) {
    std::uint64_t won = 0;  // by seat
    for (const Line lead : std::span(leads_).first(leads)) {
      const std::size_t index = lead >> kWidth;
      Line places = lead & ((Line{1} << kWidth) - 1);
      if ((places & lines_[index] >> kWidth * kPlayer) != 0) {
        won |= std::uint64_t{1} << index / 4;
      } else if (matters(kPlayer)) {
        const int game = seats_[index / 4];
        const auto direction = static_cast<Direction>(index % 4);
        const Cell move = cell_of(moves_[ply][game]);
        for (; places != 0; places &= places - 1) {
          const int steps = std::countr_zero(places) - place_in_line(move, direction);
          games_[game].board.note_threat(step(move, direction, steps), kPlayer, direction);
        }
        threatened_ |= std::uint64_t{1} << game;
      }
    }
    while (won != 0) {
      const int seat = std::bit_width(won) - 1;
      won ^= std::uint64_t{1} << seat;
      finish(std::exchange(seats_[seat], seats_[--playing_]), ply);
    }
  }

  HWY_INLINE void finish(int game, int ending) {
    threatened_ &= ~(std::uint64_t{1} << game);
    ++batch_->endings()[ending];
    if (!batch_->lists_moves()) return;
    const std::span<std::int16_t> moves = batch_->list(first_game_ + game, ending);
    for (std::size_t ply = stones_; ply < moves.size(); ++ply)
      moves[ply] = static_cast<std::int16_t>(index_of(rules_, cell_of(moves_[ply][game])));
  }

  GroupDice dice_;
  alignas(64) std::array<Line, 4 * kGames + kLinesAtOnce> lines_{}, leads_{};
  Rules rules_;
  std::array<Policy, 2> policies_;
  int cells_, stones_;
  Game start_;
  std::vector<Game> games_;
  std::vector<Words> picks_;
  std::vector<std::array<Card, kGames>> moves_;  // by ply
  std::array<int, kGames> seats_{};              // the games that go on, in any order
  int playing_ = 0;
  std::uint64_t threatened_ = 0;  // the games that may have a threat
  Batch* batch_;
  std::uint64_t first_game_ = 0;  // of the group
};

// Short lines take half the time and memory.
void run_threats(const Match& match, Batch& batch) {
  if (std::max({match.rules.width, match.rules.height, match.rules.k}) <= kSide<std::uint32_t>)
    ThreatEngine<std::uint32_t>(match, batch).play();
  else
    ThreatEngine<std::uint64_t>(match, batch).play();
}

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inarow {

HWY_EXPORT(run_threats);

void play_with_threats(const Match& match, const support::Isa& isa, Batch& batch) {
  SUPPORT_DISPATCH(isa, run_threats)(match, batch);
}

}  // namespace inarow
#endif
