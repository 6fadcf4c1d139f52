// Numbers the games of all positions in one series, and hands that out in batches as selfplay()
// does. So a position may lie in several batches, and a vector may hold several positions.
#include "inarow/rollouts.hpp"

#include <algorithm>
#include <memory>

#include "inarow/detector.hpp"
#include "inarow/engines/engines.hpp"
#include "inarow/game/board.hpp"
#include "inarow/game/settings.hpp"
#include "support/error.hpp"
#include "support/pipeline.hpp"
#include "support/threads.hpp"

namespace inarow {
namespace {

using support::refuse;

constexpr std::size_t kRowsAtOnce = 1024;

// The caller's rows, and how far the game has come in each.
class Positions {
 public:
  Positions(const Rules& rules, Moves all, std::size_t rows)
      : rules_(rules), all_(all), stride_(rows == 0 ? 0 : all.size() / rows), endings_(rows) {
    if (stride_ * rows != all.size())
      refuse("{} moves do not make {} rows of one length", all.size(), rows);
  }

  // Refuses the first row that is illegal. After a stop, some are not judged.
  void judge(const SelfplayOptions& options) {
    const std::size_t rows = endings_.size();
    std::vector<std::size_t> bad_rows((rows + kRowsAtOnce - 1) / kRowsAtOnce, rows);
    support::run_tasks(bad_rows.size(), [&](std::size_t task) {
      if (options.stop.stop_requested()) return;
      const std::size_t first = task * kRowsAtOnce, count = std::min(kRowsAtOnce, rows - first);
      judge_games(rules_, all_.subspan(first * stride_, count * stride_),
                  std::span(endings_).subspan(first, count), options.isa);
      for (std::size_t row = first; row < first + count; ++row)
        if (result(row) == Result::kIllegal || !is_padding(rest(row)))
          bad_rows[task] = std::min(bad_rows[task], row);
    });
    for (const std::size_t row : bad_rows)
      if (row < rows) refuse("row {} of the positions is illegal: {}", row, fault_of(row));
  }

  Result result(std::size_t row) const { return endings_[row].result; }
  Moves moves(std::size_t row) const { return all_.subspan(row * stride_, endings_[row].moves); }

 private:
  static bool is_padding(Moves moves) { return std::ranges::count(moves, -1) == std::ssize(moves); }

  Moves rest(std::size_t row) const {
    return all_.subspan(row * stride_, stride_).subspan(endings_[row].moves);
  }

  std::string fault_of(std::size_t row) const {
    const Moves played = moves(row);
    if (result(row) == Result::kUnfinished) return "a move follows -1, which marks the end";
    if (result(row) != Result::kIllegal)
      return fmt::format("the game ends with move {}, but more follow", played.size());
    ReferenceBoard board(rules_);
    for (int ply = 0; const int move : played.first(played.size() - 1))
      board.place(cell_at(rules_, move), ply++ % 2);
    return fmt::format("move {}, on cell {}, is {}", played.size(), played.back(),
                       why_illegal(board, cell_at(rules_, played.back())));
  }

  Rules rules_;
  Moves all_;
  std::size_t stride_;
  std::vector<Ending> endings_;
};

void check_rollouts(const Match& match, std::size_t rows, std::uint64_t games,
                    const SelfplayOptions& options) {
  checked(match.rules);
  check_policies(match);
  if (!match.from.empty())
    refuse("rollouts start from their positions, so leave the match's empty");
  if (options.on_game) refuse("rollouts list no games");
  if (games > kMaxGames / std::max<std::size_t>(rows, 1))
    refuse("at most {} games can be played, not {} from each of {} positions", kMaxGames, games,
           rows);
}

// A range of the series, and those of its games that have moves left to play.
struct RolloutBatch {
  std::uint64_t first, end;
  std::vector<Rollout> rollouts = {};
};

}  // namespace

std::size_t rollouts(const Match& match, Moves positions, std::uint64_t games,
                     std::span<Tally> tallies, const SelfplayOptions& options) {
  check_rollouts(match, tallies.size(), games, options);
  // The positions often come from games of the same seed, and would replay their random numbers.
  Match reseeded = match;
  reseeded.seed = ~match.seed;
  const EngineKind engine = choose_engine(match, options.engine);
  const support::Isa isa = support::choose_isa(options.isa);
  const int threads = support::resolve_threads(options.threads);
  const std::uint64_t batch_size =
      std::min(games_per_batch(match, engine, isa, /*lists_moves=*/false), kRowsAtOnce * games);
  Positions rows(match.rules, positions, tallies.size());

  using Item = std::shared_ptr<RolloutBatch>;
  const std::uint64_t total = tallies.size() * games;
  std::uint64_t next = 0, played = 0;
  const auto hand_out = [&](tbb::flow_control& flow) -> Item {
    if (next == total || options.stop.stop_requested()) {
      flow.stop();
      return nullptr;
    }
    const std::uint64_t first = next, row = first / games;
    next = std::min(first - first % batch_size + batch_size, total);
    if (rows.result(row) != Result::kUnfinished) next = std::max(next, (row + 1) * games);
    return std::make_shared<RolloutBatch>(RolloutBatch{first, next});
  };
  const auto play = [&](Item item) {
    for (std::uint64_t row = item->first / games; row * games < item->end; ++row) {
      const std::uint64_t first = std::max(row * games, item->first),
                          end = std::min((row + 1) * games, item->end);
      // The batch with a row's first game prepares its tally, and is collected before the others.
      if (first == row * games) tallies[row] = tally_of(rows.result(row), games);
      if (rows.result(row) == Result::kUnfinished)
        item->rollouts.push_back({rows.moves(row), first, end});
    }
    engine == EngineKind::kFast ? roll_out_fast(reseeded, isa, item->rollouts)
                                : roll_out_reference(reseeded, item->rollouts);
    return item;
  };
  const auto collect = [&](const Item& item) {
    for (const Rollout& rollout : item->rollouts) tallies[rollout.first / games] += rollout.tally;
    played = item->end;
    if (options.on_progress) options.on_progress(played);
  };

  support::with_threads(threads, [&] {
    rows.judge(options);
    using Mode = tbb::filter_mode;
    support::run_pipeline(4 * static_cast<std::size_t>(threads),
                          tbb::make_filter<void, Item>(Mode::serial_in_order, hand_out) &
                              tbb::make_filter<Item, Item>(Mode::parallel, play) &
                              tbb::make_filter<Item, void>(Mode::serial_in_order, collect));
  });
  if (games > 0) return played / games;
  std::ranges::fill(tallies, Tally());
  return tallies.size();
}

}  // namespace inarow
