// The functions of nqueens.h for N-in-a-row games.
#include "bindings/c/call.hpp"
#include "inarow/game/settings.hpp"
#include "inarow/rollouts.hpp"
#include "inarow/selfplay.hpp"

using namespace inarow;
using namespace nqueens::c;

namespace {

static_assert(Rule{NQUEENS_RULE_FREESTYLE} == Rule::kFreestyle &&
              Rule{NQUEENS_RULE_EXACT} == Rule::kExact);
static_assert(Policy{NQUEENS_POLICY_RANDOM} == Policy::kRandom &&
              Policy{NQUEENS_POLICY_BLOCK} == Policy::kBlock &&
              Policy{NQUEENS_POLICY_GREEDY} == Policy::kGreedy);
static_assert(sizeof(nqueens_tally) == sizeof(Tally));

Match match_of(const nqueens_match* pointer) {
  const nqueens_match given = read(pointer, "match");
  const int height = given.height != 0 ? given.height : given.width;
  const int k = given.k != 0 ? given.k : default_k(given.width, height);
  Match match = {.rules = checked({given.width, height, k, Rule{given.rule}, given.gravity != 0}),
                 .first = Policy{given.first},
                 .second = Policy{given.second},
                 .seed = given.seed};
  for (const auto [row, column] : items(given.position, given.position_count, "position"))
    match.from.push_back({row, column});
  return match;
}

SelfplayOptions watched(std::uint64_t games, Call& call) {
  return {.isa = Call::or_auto(call.options.isa),
          .threads = call.options.threads,
          .stop = call.stop(),
          .on_progress = [&call, games](std::uint64_t played) {
            call.reach(static_cast<double>(played) / games);
          }};
}

nqueens_code play(std::uint64_t games, const nqueens_options* options, nqueens_outcomes* outcomes,
                  const std::function<SelfplayResult(const SelfplayOptions&)>& engine) {
  Call call(options);
  const std::size_t size = outcomes != nullptr ? common_size(outcomes, "outcomes") : 0;
  return call.run([&] {
    const SelfplayResult result = engine(watched(games, call));
    if (outcomes != nullptr) {
      const nqueens_outcomes all = {outcomes->struct_size, result.games, result.first_wins,
                                    result.second_wins,    result.draws, result.moves};
      std::memcpy(outcomes, &all, size);
    }
    return result.games == games;
  });
}

}  // namespace

nqueens_code nqueens_selfplay(const nqueens_match* match, std::uint64_t games,
                              const nqueens_options* options, nqueens_outcomes* outcomes) {
  return guard([=] {
    const Match series = match_of(match);
    return play(games, options, required(outcomes, "outcomes"),
                [&](const SelfplayOptions& how) { return selfplay(series, games, how); });
  });
}

nqueens_code nqueens_games(const nqueens_match* match, std::uint64_t start, std::uint64_t games,
                           const nqueens_options* options, const nqueens_buffers* buffers,
                           nqueens_outcomes* outcomes) {
  return guard([=] {
    const Match series = match_of(match);
    const nqueens_buffers given = read(buffers, "buffers");
    const GameBuffers room = {items(given.moves, games * cell_count(series.rules), "moves"),
                              items(given.lengths, games, "lengths"),
                              items(given.results, games, "results")};
    return play(games, options, outcomes, [&](const SelfplayOptions& how) {
      return fill_games(series, start, games, room, how);
    });
  });
}

nqueens_code nqueens_rollouts(const nqueens_match* match, const std::int16_t* positions,
                              std::size_t count, std::size_t length, std::uint64_t games,
                              const nqueens_options* options, nqueens_tally* tallies) {
  return guard([=] {
    const Match series = match_of(match);
    if (count > PTRDIFF_MAX / sizeof(Tally) / std::max<std::size_t>(length, 1))
      support::refuse("no array holds {} positions of {} moves", count, length);
    const std::span rows = items(positions, count * length, "positions");
    const std::span room = items(reinterpret_cast<Tally*>(tallies), count, "tallies");
    Call call(options);
    return call.run(
        [&] { return rollouts(series, rows, games, room, watched(count * games, call)) == count; });
  });
}
