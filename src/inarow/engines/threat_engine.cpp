// Games under `block` or `greedy`, side by side. Each move depends on the last, and whether it
// makes a threat cannot be predicted. So a group of games takes each ply in passes, of which the
// long ones have no branch that is often missed:
//
//   force    the rare game with several threats puts the first on top of its deck
//   move     every game plays the top of its deck, and lays out the four lines through that cell
//   search   vectors find the lines that hold a threat or a win
//   follow   those few games end, or note their threats; a lone one goes on the deck at once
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
      : rules_(match.rules),
        policies_{match.first, match.second},
        cells_(cell_count(rules_)),
        stones_(static_cast<int>(match.from.size())),
        start_(starting_game(match)),
        dice_(kGames / kGroup, GroupDice(match.seed)),
        games_(kGames, start_),
        moves_(cells_),
        batch_(&batch) {}

  void play() {
    batch_->for_each_group(kGames, [&](std::uint64_t start, int from, int to) HWY_ATTR {
      first_game_ = start;
      set_up(from, to);
      int ply = stones_;
      for (; ply < cells_ && playing_ > 0; ++ply)
        ply % 2 == 0 ? play_ply<0>(ply) : play_ply<1>(ply);
      for (const Game* game : std::span(seats_).first(playing_)) finish(game->number, cells_);
    });
  }

 private:
  using Tag = hn::ScalableTag<Line>;
  static constexpr int kGames = 64, kSeatsAtOnce = 3, kWidth = kSide<Line>;
  static constexpr int kLinesAtOnce = static_cast<int>(hn::MaxLanes(Tag()));

  // A cell, as row * kWidth + column.
  using Card = std::conditional_t<kWidth == 16, std::uint8_t, std::uint16_t>;
  static constexpr Card card_of(Cell cell) {
    return static_cast<Card>(cell.row * kWidth + cell.column);
  }
  static constexpr Cell cell_of(Card card) { return {card / kWidth, card % kWidth}; }

  // The shuffle of shuffled_deck() goes down a card with each ply. The top never overtakes it,
  // since a card is passed over only for a move that took none.
  struct Game {
    ThreatBoard<Line> board;
    Card* top = nullptr;
    std::array<Card, kWidth * kWidth + 2> deck{};  // with a spare place at each end
    int number = 0;                                // in the group

    HWY_INLINE void force(Cell cell) { *++top = card_of(cell); }
  };

  // A threat that no policy will look for is not noted.
  bool matters(int player) const {
    return policies_[player] == Policy::kGreedy || policies_[1 - player] != Policy::kRandom;
  }

  Game starting_game(const Match& match) const {
    Game game = {ThreatBoard<Line>(rules_)};
    for (int ply = 0; ply < stones_; ++ply)
      for (const Direction direction : kDirections)
        game.board.add(match.from[ply], ply % 2, direction);
    for (int index = 0; index < cells_; ++index) {
      const Cell cell = cell_at(rules_, index);
      game.deck[index + 1] = card_of(cell);
      for (const int player : {0, 1})
        for (const Direction direction : kDirections)
          if (stones_ + 1 >= rules_.k && matters(player) &&
              game.board.is_threat(cell, player, direction, rules_))
            game.board.note_threat(cell, player, direction);
    }
    return game;
  }

  HWY_NOINLINE void set_up(int from, int to) {
    for (int group = 0; group < kGames / kGroup; ++group)
      dice_[group].seek(first_game_ + group * kGroup);
    playing_ = 0;
    threatened_ = 0;
    for (int number = from; number < to; ++number) {
      Game& game = games_[number] = start_;
      game.top = &game.deck[cells_];
      game.number = number;
      seats_[playing_++] = &game;
      threatened_ |= std::uint64_t{game.board.may_have_threats()} << number;
    }
    for (int ply = 0; ply <= stones_; ++ply) {
      const int place = draw_picks(ply);
      for (Game* const game : std::span(seats_).first(playing_))
        std::swap(game->deck[place + 1], game->deck[picks_[game->number] + 1]);
    }
  }

  // Returns the place in the deck that the shuffle settles for that ply.
  HWY_INLINE int draw_picks(int ply) {
    const int place = std::max(cells_ - 1 - ply, 0);
    for (int group = 0; group < kGames / kGroup; ++group) {
      const Words words = dice_[group].template words<1>(place)[0];
      for (int game = 0; game < kGroup; game += kLanes)
        hn::Store(dice_[group].pick(words, game, place, place + 1), WordTag(),
                  &picks_[group * kGroup + game]);
    }
    return place;
  }

  template <int kPlayer>
  HWY_INLINE void play_ply(int ply) {
    force<kPlayer>();
    move<kPlayer>(ply);
    follow<kPlayer>(ply,
                    with_length(rules_.k, [&](auto k) HWY_ATTR { return search<kPlayer>(k); }));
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
      if (const std::optional<Cell> cell = forced_move<kPlayer>(game.board)) game.force(*cell);
      threatened_ |= game.board.may_have_threats() ? left & -left : 0;
    }
  }

  template <int kPlayer>
  HWY_NOINLINE void move(int ply) {
    const int place = draw_picks(ply + 1), playing = playing_;
    Card* const moves = moves_[ply].data();
    int seat = 0;
    for (; seat + kSeatsAtOnce <= playing; seat += kSeatsAtOnce)
      move_seats<kPlayer, kSeatsAtOnce>(seat, place, moves);
    for (; seat < playing; ++seat) move_seats<kPlayer, 1>(seat, place, moves);
  }

  // Several games find their addresses before any of them stores. Where a CPU lets no load pass a
  // store to an unknown address, as in many virtual machines, they would else wait for each other.
  template <int kPlayer, int kSeats>
  HWY_INLINE void move_seats(std::size_t first, std::size_t place, Card* moves) {
    Game* games[kSeats];
    std::size_t numbers[kSeats], picks[kSeats];
    Card cards[kSeats];
#pragma GCC unroll 4
    for (int i = 0; i < kSeats; ++i) {
      Game& game = *(games[i] = seats_[first + i]);
      Card* top = game.top;
      do cards[i] = *top--;
      while (HWY_UNLIKELY(!game.board.is_free(cell_of(cards[i]))));
      game.top = top;
      numbers[i] = game.number;
      picks[i] = picks_[numbers[i]];
    }
#pragma GCC unroll 4
    for (int i = 0; i < kSeats; ++i) {
      moves[numbers[i]] = cards[i];
#pragma GCC unroll 4
      for (const Direction direction : kDirections)
        lines_[direction][first + i] = games[i]->board.add(cell_of(cards[i]), kPlayer, direction);
      std::swap(games[i]->deck[place + 1], games[i]->deck[picks[i] + 1]);
    }
  }

  // Leaves the winning places of each line in places_, and returns the seats that have any.
  template <int kPlayer, class Length>
  HWY_NOINLINE std::uint64_t search(Length k) {
    const Tag d;
    const Rule rule = rules_.rule;
    std::uint64_t seats = 0;
    for (int first = 0; first < playing_; first += kLinesAtOnce) {
      auto any = hn::Zero(d);
#pragma GCC unroll 4
      for (const Direction direction : kDirections) {
        const auto places =
            winning_places(d, hn::Load(d, &lines_[direction][first]), kPlayer, k, rule);
        hn::Store(places, d, &places_[direction][first]);
        any = hn::Or(any, places);
      }
      seats |= std::uint64_t{simd::Selection(d, hn::Ne(any, hn::Zero(d))).bits()} << first;
    }
    return seats & ~std::uint64_t{0} >> (64 - playing_);
  }

  // From the last seat down, since a game that ends leaves its seat to the last.
  template <int kPlayer>
  HWY_NOINLINE void follow(int ply, std::uint64_t seats) {
    while (seats != 0) {
      const int seat = std::bit_width(seats) - 1;
      seats ^= std::uint64_t{1} << seat;
      Game& game = *seats_[seat];
      Line places = 0, won = 0;
      unsigned directions = 0;
      for (const Direction direction : kDirections) {
        places |= places_[direction][seat];
        won |= places_[direction][seat] & lines_[direction][seat] >> kWidth * kPlayer;
        directions |= unsigned{places_[direction][seat] != 0} << direction;
      }
      const Cell move = cell_of(moves_[ply][game.number]);
      const auto cell = [move](Direction direction, Line from) {
        return step(move, direction, std::countr_zero(from) - place_in_line(move, direction));
      };
      const bool is_lone = ((places & (places - 1)) | (directions & (directions - 1)) |
                            (threatened_ >> game.number & 1)) == 0;
      if (won != 0) {
        seats_[seat] = seats_[--playing_];
        finish(game.number, ply);
      } else if (is_lone && policies_[1 - kPlayer] != Policy::kRandom) {
        game.force(cell(static_cast<Direction>(std::countr_zero(directions)), places));
      } else if (matters(kPlayer)) {
        for (; directions != 0; directions &= directions - 1) {
          const auto direction = static_cast<Direction>(std::countr_zero(directions));
          for (Line left = places_[direction][seat]; left != 0; left &= left - 1)
            game.board.note_threat(cell(direction, left), kPlayer, direction);
        }
        threatened_ |= std::uint64_t{1} << game.number;
      }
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

  // By direction and seat.
  alignas(64) std::array<std::array<Line, kGames>, 4> lines_{}, places_{};
  alignas(64) std::array<std::uint16_t, kGames> picks_{};  // by game
  Rules rules_;
  std::array<Policy, 2> policies_;
  int cells_, stones_;
  Game start_;
  std::vector<GroupDice> dice_;
  std::vector<Game> games_;
  std::vector<std::array<Card, kGames>> moves_;  // by ply
  std::array<Game*, kGames> seats_{};            // the games that go on, in any order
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
