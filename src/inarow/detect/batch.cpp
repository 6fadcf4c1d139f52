// Judges games side by side: each move puts its number on a board of stamps, whose lines then say
// which move won. That holds only for legal moves, so a game with any other is replayed.
#include "inarow/detector.hpp"
#include "inarow/game/random.hpp"
#include "inarow/game/settings.hpp"
#include "support/error.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inarow/detect/batch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "inarow/detect/stamps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace inarow::HWY_NAMESPACE {

using Moves = std::span<const std::int16_t>;

constexpr int kMovesAtOnce = 8;

constexpr Stamp stamp_of(int ply) { return static_cast<Stamp>(ply + ply * kSecondPlayersBit); }

class BatchJudge {
 public:
  BatchJudge(const Rules& rules, const std::string& isa)
      : rules_(rules),
        cells_(cell_count(rules)),
        board_(rules),
        detector_(make_fast_detector(rules, isa)) {}

  // Of up to kGroup games, each `stride` after the last.
  void judge(Moves moves, std::size_t stride, std::span<Ending> endings) {
    // A legal game has ended once the board is full.
    const auto row = [&](std::size_t game) {
      return moves.subspan(game * stride, std::min<std::size_t>(stride, cells_));
    };
    std::array<int, kGroup> lengths{};
    for (std::size_t game = 0; game < endings.size(); ++game)
      lengths[game] = stamp(row(game), game);
    std::array<Words, 2> wins;
    board_.find_wins(wins);
    const Words floating = rules_.gravity ? count_floating() : Words();
    const Words stones = clear();

    for (std::size_t game = 0; game < endings.size(); ++game) {
      const int length = lengths[game];
      const int ply =
          std::min<int>(wins[0].of_game[game], wins[1].of_game[game] ^ kSecondPlayersBit);
      const bool is_cut = std::cmp_less(length, row(game).size()) && row(game)[length] != -1;
      if (HWY_UNLIKELY(stones.of_game[game] != length || floating.of_game[game] != 0 || is_cut))
        endings[game] = replay(row(game));
      else if (ply < length)
        endings[game] = {win_for(ply % 2), ply + 1};
      else
        endings[game] = {length == cells_ ? Result::kDraw : Result::kUnfinished, length};
    }
  }

 private:
  // Returns the number of moves before the first that is off the board.
  HWY_INLINE int stamp(Moves moves, std::size_t game) {
    Words* const board = board_.cells();
    const std::size_t cells = cells_;
    const int most = static_cast<int>(moves.size());
    int ply = 0;
    // Reading ahead of the stores spares a CPU the guess whether those change the moves.
    for (; ply + kMovesAtOnce <= most; ply += kMovesAtOnce) {
      std::array<std::size_t, kMovesAtOnce> next;
      for (int i = 0; i < kMovesAtOnce; ++i) next[i] = static_cast<std::uint16_t>(moves[ply + i]);
      for (int i = 0; i < kMovesAtOnce; ++i) {
        if (next[i] >= cells) return ply + i;
        board[next[i]].of_game[game] = stamp_of(ply + i);
      }
    }
    for (; ply < most; ++ply) {
      const std::size_t cell = static_cast<std::uint16_t>(moves[ply]);
      if (cell >= cells) break;
      board[cell].of_game[game] = stamp_of(ply);
    }
    return ply;
  }

  // The stones that came before the one below them.
  HWY_INLINE Words count_floating() const {
    const WordTag d;
    Words floating;
    for (int game = 0; game < kGroup; game += kLanes) {
      const auto time = [&](int cell) HWY_ATTR {
        return hn::And(board_.cells()[cell].load(game), hn::Set(d, kNoStone));
      };
      WordVector count = hn::Zero(d);
      for (int below = rules_.width; below < cells_; ++below)
        count = simd::plus_one_if(d, hn::Lt(time(below - rules_.width), time(below)), count);
      floating.store(count, game);
    }
    return floating;
  }

  // Returns the number of stones that each board had. It is short if a cell was taken twice.
  HWY_INLINE Words clear() {
    const WordTag d;
    const WordVector none = hn::Set(d, kNoStone);
    Words stones;
    for (int game = 0; game < kGroup; game += kLanes) {
      WordVector empty = hn::Zero(d);
      for (Words& cell : std::span(board_.cells(), cells_)) {
        empty = simd::plus_one_if(d, hn::Eq(cell.load(game), none), empty);
        cell.store(none, game);
      }
      stones.store(hn::Sub(hn::Set(d, static_cast<std::uint16_t>(cells_)), empty), game);
    }
    return stones;
  }

  HWY_NOINLINE Ending replay(Moves moves) {
    detector_->reset();
    Ending ending;
    for (const std::int16_t move : moves) {
      if (move == -1 || ending.result != Result::kUnfinished) break;
      ending = {detector_->play(cell_at(rules_, move)), ending.moves + 1};
    }
    return ending;
  }

  Rules rules_;
  int cells_;
  StampBoard board_;
  std::unique_ptr<Detector> detector_;
};

void judge_in_groups(const Rules& rules, Moves moves, std::span<Ending> endings,
                     const std::string& isa) {
  BatchJudge judge(rules, isa);
  const std::size_t stride = moves.size() / endings.size();
  for (std::size_t first = 0; first < endings.size(); first += kGroup)
    judge.judge(moves.subspan(first * stride), stride,
                endings.subspan(first, std::min<std::size_t>(kGroup, endings.size() - first)));
}

}  // namespace inarow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inarow {

HWY_EXPORT(judge_in_groups);

void judge_games(const Rules& rules, std::span<const std::int16_t> moves, std::span<Ending> endings,
                 const std::string& isa) {
  checked(rules);
  const auto judge = SUPPORT_DISPATCH(support::choose_isa(isa), judge_in_groups);
  if (endings.empty() ? !moves.empty() : moves.size() % endings.size() != 0)
    support::refuse("{} moves do not make {} rows of one length", moves.size(), endings.size());
  if (!endings.empty()) judge(rules, moves, endings, isa);
}

}  // namespace inarow
#endif
