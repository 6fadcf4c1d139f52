#include "inarow/engines/store.hpp"

#include "inarow/engines/statistics.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace inarow {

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

SelfplayResult play_in_stretches(
    const Match& match, std::uint64_t games, const SelfplayOptions& options,
    const std::function<void(std::uint64_t, const GameBuffers&)>& use) {
  constexpr std::uint64_t kCellsPerThread = 1 << 21, kMostCells = 1 << 26,
                          kMostGamesPerThread = 1 << 15;
  const support::Stopwatch clock;
  SelfplayResult total = fill_games(match, 0, 0, {}, options);  // which refuses bad settings
  const std::uint64_t cells = std::min(total.threads * kCellsPerThread, kMostCells);
  const std::uint64_t stretch =
      std::min({cells / cell_count(match.rules), total.threads * kMostGamesPerThread, games});
  GameStore store(match.rules, stretch);
  SelfplayOptions each = options;
  each.on_progress = [&](std::uint64_t more) {
    if (options.on_progress) options.on_progress(total.games + more);
  };
  support::with_threads(total.threads, [&] {
    while (total.games < games && !options.stop.stop_requested()) {
      GameBuffers buffers = store.buffers();
      const SelfplayResult part =
          fill_games(match, total.games, std::min(stretch, games - total.games), buffers, each);
      buffers.lengths = buffers.lengths.first(part.games);
      use(total.games, buffers);
      add(part, total);
    }
  });
  total.seconds = clock.seconds();
  return total;
}

}  // namespace inarow
