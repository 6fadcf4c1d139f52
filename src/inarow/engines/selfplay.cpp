// Self-play on many threads. It hands out batches of games in order, and finishes each one that it
// has handed out. The games played are therefore always the first so many, even after a stop.
#include "inarow/engines/selfplay.hpp"

#include <memory>

#include "inarow/engines/engines.hpp"
#include "inarow/engines/statistics.hpp"
#include "inarow/game/board.hpp"
#include "inarow/game/settings.hpp"
#include "support/error.hpp"
#include "support/pipeline.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace inarow {
namespace {

void check_games(const Match& match, std::uint64_t first, std::uint64_t games) {
  check_policies(match);
  board_after(match.rules, match.from);
  if (games > kMaxGames)
    support::refuse("at most {} games can be played, not {}", kMaxGames, games);
  if (games > 0 && first + games - 1 < first)
    support::refuse("the numbers of games end at 2^64 - 1");
}

// A batch, with room of its own for the moves if only a callback wants them.
struct OwnedBatch {
  GameStore store;
  GameBuffers buffers;
  Batch batch;
};

SelfplayResult play_batches(const Match& match, std::uint64_t first, std::uint64_t games,
                            const GameBuffers& buffers, const SelfplayOptions& options) {
  const EngineKind engine = choose_engine(match, options.engine);
  const support::Isa isa = support::choose_isa(options.isa);
  const bool fills = !buffers.lengths.empty();
  const std::uint64_t batch_size = games_per_batch(match, engine, isa, fills || options.on_game);
  const int cells = cell_count(match.rules);

  SelfplayResult result;
  result.lengths.resize(cells + 1);
  result.isa = engine == EngineKind::kReference ? "scalar" : isa.family;
  result.threads = support::resolve_threads(options.threads);

  using Item = std::shared_ptr<OwnedBatch>;
  std::uint64_t next = 0;
  const auto hand_out = [&](tbb::flow_control& flow) -> Item {
    if (next == games || options.stop.stop_requested()) {
      flow.stop();
      return nullptr;
    }
    const std::uint64_t count = std::min(batch_size - (first + next) % batch_size, games - next);
    GameStore store(match.rules, options.on_game && !fills ? count : 0);
    const GameBuffers room =
        fills ? GameBuffers{buffers.moves.subspan(next * cells), buffers.lengths.subspan(next),
                            buffers.results.subspan(next)}
              : store.buffers();
    Batch batch(match, first + next, count, room);
    next += count;
    return std::make_shared<OwnedBatch>(OwnedBatch{std::move(store), room, std::move(batch)});
  };
  const auto play = [&](Item item) {
    engine == EngineKind::kFast ? play_fast(match, isa, item->batch)
                                : play_reference(match, item->batch);
    return item;
  };
  const auto collect = [&](const Item& item) {
    const Batch& batch = item->batch;
    for (std::size_t i = 0; options.on_game && i < batch.size(); ++i)
      options.on_game(batch.first() + i, game_of(match.rules, item->buffers, i));
    for (int ending = 0; ending <= cells; ++ending)
      add(ending, batch.endings()[ending], match.from.size(), result);
    if (options.on_progress) options.on_progress(result.games);
  };

  const support::Stopwatch clock;
  support::with_threads(result.threads, [&] {
    using Mode = tbb::filter_mode;
    const Mode collecting = options.on_game ? Mode::serial_in_order : Mode::serial_out_of_order;
    support::run_pipeline(2 * static_cast<std::size_t>(result.threads),
                          tbb::make_filter<void, Item>(Mode::serial_in_order, hand_out) &
                              tbb::make_filter<Item, Item>(Mode::parallel, play) &
                              tbb::make_filter<Item, void>(collecting, collect));
  });
  result.seconds = clock.seconds();
  return result;
}

}  // namespace

SelfplayResult selfplay(const Match& match, std::uint64_t games, const SelfplayOptions& options) {
  check_games(match, 0, games);
  return play_batches(match, 0, games, {}, options);
}

SelfplayResult fill_games(const Match& match, std::uint64_t first, std::uint64_t games,
                          const GameBuffers& buffers, const SelfplayOptions& options) {
  check_games(match, first, games);
  const std::size_t room = std::min({buffers.moves.size() / cell_count(match.rules),
                                     buffers.lengths.size(), buffers.results.size()});
  if (room < games) support::refuse("the buffers have room for {} games, not for {}", room, games);
  return play_batches(match, first, games, buffers, options);
}

std::span<const std::int16_t> moves_of(const Rules& rules, const GameBuffers& games,
                                       std::size_t index) {
  return games.moves.subspan(index * cell_count(rules), games.lengths[index]);
}

Result result_of(const GameBuffers& games, std::size_t index) {
  return games.results[index] == 0 ? Result::kDraw : win_for(games.results[index] > 0 ? 0 : 1);
}

Game game_of(const Rules& rules, const GameBuffers& games, std::size_t index) {
  Game game = {.cells = {}, .result = result_of(games, index)};
  game.cells.reserve(games.lengths[index]);
  for (const int move : moves_of(rules, games, index)) game.cells.push_back(cell_at(rules, move));
  return game;
}

SelfplayResult play_in_chunks(const Match& match, std::uint64_t games,
                              const SelfplayOptions& options,
                              const std::function<void(std::uint64_t, const GameBuffers&)>& use) {
  constexpr std::uint64_t kCellsPerThread = 1 << 21, kMostCells = 1 << 26,
                          kMostGamesPerThread = 1 << 15;
  const support::Stopwatch clock;
  SelfplayResult total = fill_games(match, 0, 0, {}, options);  // which refuses bad settings
  const std::uint64_t cells = std::min(total.threads * kCellsPerThread, kMostCells);
  const std::uint64_t chunk =
      std::min({cells / cell_count(match.rules), total.threads * kMostGamesPerThread, games});
  GameStore store(match.rules, chunk);
  SelfplayOptions each = options;
  each.on_progress = [&](std::uint64_t more) {
    if (options.on_progress) options.on_progress(total.games + more);
  };
  support::with_threads(total.threads, [&] {
    while (total.games < games && !options.stop.stop_requested()) {
      GameBuffers buffers = store.buffers();
      const SelfplayResult part =
          fill_games(match, total.games, std::min(chunk, games - total.games), buffers, each);
      buffers.lengths = buffers.lengths.first(part.games);
      use(total.games, buffers);
      add(part, total);
    }
  });
  total.seconds = clock.seconds();
  return total;
}

ByMove selfplay_by_move(const Match& match, std::uint64_t games, const SelfplayOptions& options) {
  const SelfplayResult none = selfplay(match, 0, options);
  const ReferenceBoard board = board_after(match.rules, match.from);
  const int ply = static_cast<int>(match.from.size());
  ByMove outcomes = {none, {}};
  SelfplayOptions each = options;
  each.on_progress = [&](std::uint64_t more) {
    if (options.on_progress) options.on_progress(outcomes.total.games + more);
  };
  for (const Cell cell : legal_moves(board)) {
    if (options.stop.stop_requested()) break;
    Match after = match;
    after.from.push_back(cell);
    SelfplayResult result = none;
    if (const Result end = ReferenceBoard(board).place(cell, ply % 2); end == Result::kUnfinished)
      result = selfplay(after, games, each);
    else
      add(end == Result::kDraw ? ply + 1 : ply, games, after.from.size(), result);
    add(result, outcomes.total);
    if (result.games > 0) outcomes.moves.push_back({cell, std::move(result)});
  }
  return outcomes;
}

}  // namespace inarow
