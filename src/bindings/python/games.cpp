// The extension's functions for N-in-a-row games.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/watch.hpp"
#include "inarow/game/settings.hpp"
#include "inarow/rollouts.hpp"
#include "inarow/selfplay.hpp"

namespace nqueens::python {
namespace {

using namespace inarow;

void make_match(Match* place, int width, int height, std::optional<int> k, const std::string& rule,
                bool gravity, const std::string& first, const std::string& second,
                std::uint64_t seed, const std::vector<std::pair<int, int>>& position) {
  const Rules rules = {width, height, k.value_or(default_k(width, height)), parse_rule(rule),
                       gravity};
  Match match = {checked(rules), parse_policy(first), parse_policy(second), seed};
  for (const auto& [row, column] : position) match.from.push_back({row, column});
  new (place) Match(std::move(match));
}

SelfplayOptions watched(std::uint64_t games, const std::string& isa, int threads, Watch& watch) {
  return {.isa = isa,
          .threads = threads,
          .stop = watch.source.get_token(),
          .on_progress = [&watch, games](std::uint64_t played) {
            watch.fraction = static_cast<double>(played) / games;
          }};
}

nb::dict play(const Match& match, std::uint64_t games, const std::string& isa, int threads,
              Watch& watch) {
  const SelfplayResult result =
      without_gil([&] { return selfplay(match, games, watched(games, isa, threads, watch)); });
  nb::dict fields;
  fields["games"] = result.games;
  fields["first_wins"] = result.first_wins;
  fields["second_wins"] = result.second_wins;
  fields["draws"] = result.draws;
  fields["moves"] = result.moves;
  fields["lengths"] = nb::tuple(nb::cast(result.lengths));
  return fields;
}

void fill(const Match& match, std::uint64_t start, const Array<std::int16_t, 2>& moves,
          const Array<std::int16_t, 1>& lengths, const Array<std::int8_t, 1>& results,
          const std::string& isa, int threads, Watch& watch) {
  const GameBuffers buffers = {{moves.data(), moves.size()},
                               {lengths.data(), lengths.size()},
                               {results.data(), results.size()}};
  fill_games(match, start, lengths.size(), buffers, watched(lengths.size(), isa, threads, watch));
}

void roll_out(const Match& match, const Array<const std::int16_t, 2>& positions,
              std::uint64_t games, const Array<std::int64_t, 2>& tallies, const std::string& isa,
              int threads, Watch& watch) {
  static_assert(sizeof(Tally) == 3 * sizeof(std::int64_t));
  const std::span room(reinterpret_cast<Tally*>(tallies.data()), tallies.size() / 3);
  rollouts(match, {positions.data(), positions.size()}, games, room,
           watched(room.size() * games, isa, threads, watch));
}

}  // namespace

void bind_games(nb::module_& module) {
  const nb::arg any;
  module.attr("max_side") = kMaxSide;
  nb::class_<Match>(module, "Match")
      .def("__init__", make_match, any, any, nb::arg().none(), any, any, any, any, any, any);
  module.def("selfplay", play)
      .def("fill_games", without_gil(fill))
      .def("rollouts", without_gil(roll_out));
}

}  // namespace nqueens::python
