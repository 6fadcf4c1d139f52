// Hands out batches of games in order, and finishes each one that it has handed out. The games
// played are therefore always the first so many, even after a stop.
#include "inarow/selfplay.hpp"

#include <memory>

#include "inarow/detect/position.hpp"
#include "inarow/engines/engines.hpp"
#include "inarow/engines/statistics.hpp"
#include "inarow/engines/store.hpp"
#include "inarow/game/settings.hpp"
#include "support/error.hpp"
#include "support/pipeline.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace inarow {
namespace {

void check(const Match& match, std::uint64_t first, std::uint64_t games) {
  check_policies(match);
  board_after(match.rules, match.from);
  if (games > kMaxGames)
    support::refuse("at most {} games can be played, not {}", kMaxGames, games);
  if (games > 0 && first + games - 1 < first)
    support::refuse("the numbers of games end at 2^64 - 1");
}

// A batch, with room of its own for the moves if only a callback wants them.
struct Token {
  GameStore store;
  GameBuffers buffers;
  Batch batch;
};

SelfplayResult play(const Match& match, std::uint64_t first, std::uint64_t games,
                    const GameBuffers& buffers, const SelfplayOptions& options) {
  const EngineKind engine = parse_engine(options.engine);
  const support::Isa isa = support::choose_isa(options.isa);
  const bool fills = !buffers.lengths.empty();
  const std::uint64_t batch_size = games_per_batch(match, engine, isa, fills || options.on_game);
  const int cells = cell_count(match.rules);

  SelfplayResult result;
  result.lengths.resize(cells + 1);
  result.isa = engine == EngineKind::kReference ? "scalar" : isa.family;
  result.threads = support::resolve_threads(options.threads);

  using Item = std::shared_ptr<Token>;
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
    return std::make_shared<Token>(Token{std::move(store), room, std::move(batch)});
  };
  const auto play = [&](Item token) {
    engine == EngineKind::kFast ? play_fast(match, isa, token->batch)
                                : play_reference(match, token->batch);
    return token;
  };
  const auto collect = [&](const Item& token) {
    const Batch& batch = token->batch;
    for (std::size_t i = 0; options.on_game && i < batch.size(); ++i)
      options.on_game(batch.first() + i, game_of(match.rules, token->buffers, i));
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
  check(match, 0, games);
  return play(match, 0, games, {}, options);
}

SelfplayResult fill_games(const Match& match, std::uint64_t first, std::uint64_t games,
                          const GameBuffers& buffers, const SelfplayOptions& options) {
  check(match, first, games);
  const std::size_t room = std::min({buffers.moves.size() / cell_count(match.rules),
                                     buffers.lengths.size(), buffers.results.size()});
  if (room < games) support::refuse("the buffers have room for {} games, not for {}", room, games);
  return play(match, first, games, buffers, options);
}

}  // namespace inarow
