// A board for each game, as a word for each row. One pass over the rows places a stone in every
// game, and collects the four lines through it, again as words. Shifts then find their gaps:
//
//   own stones   . * * . * * . .
//   free cells   + . . + . . . +
//   gaps               +             with k = 5
//
// A column has a bit for each row, and the other lines have one for each column. Diagonals wrap
// around, and row 15 keeps their two parts apart, since it is never on the board.
#if defined(INAROW_ROWS_BOARDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef INAROW_ROWS_BOARDS_INL
#undef INAROW_ROWS_BOARDS_INL
#else
#define INAROW_ROWS_BOARDS_INL
#endif

#include <array>

#include "inarow/engines/engines.hpp"
#include "inarow/engines/rows/threats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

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

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
