// Holds the cost model of `split` to the clock. Each benchmark fills a piece of one table, as in
//
//     avx2/N=28/8+8/key=60%/search      8 queens in each family, and 60% through the units of that
//     k
//
// An item is a cell. `model` is the cells a second that the model expects, and `chosen` is 1 if it
// picks that method. A join has its tiles at hand, and the model's rate leaves them out too.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "nqueens/solvers/split/counting/walker.hpp"

namespace nqueens::split {
namespace {

struct Case {
  support::Isa isa;
  int n, k, key_percent;
  Colour colour;
  Filling filling;
};

Walk walk_of(const Walks& walks, const Case& wanted) {
  std::vector<Unit> units;
  for (Unit unit = 0; unit < walks.size(); ++unit)
    if (walks.k(unit) == wanted.k) units.push_back(unit);
  return walks.at(units[units.size() * wanted.key_percent / 100]);
}

void time_filling(benchmark::State& state, const Case& wanted) {
  BoardState shared(Board(wanted.n), Ranking::kRising, wanted.isa, {});
  shared.cache.set_budget(SIZE_MAX);
  const Walk walk = walk_of(shared.walks, wanted);
  const bool searches = wanted.filling == Filling::kSearch;
  state.counters["chosen"] =
      Layout(shared, walk.k, walk.key).is_searched[wanted.colour] == searches;

  shared.tuning.heavy = shared.tuning.light = wanted.filling;
  const Layout layout(shared, walk.k, walk.key);
  const std::vector<Step> steps = layout.steps(shared, walk);
  const Area area = layout.stripe(layout.stripes / 2);
  const std::stop_token never;
  const Stripe stripe(shared, layout, area, never);
  Workspace workspace(shared);
  const Step& step = steps[steps.size() / 2];
  const auto fill = [&] {
    workspace.forget_tables();
    stripe.fill(wanted.colour, step, workspace);
  };
  if (!searches) fill();
  for ([[maybe_unused]] auto turn : state) fill();
  const int tables = step.siblings[wanted.colour] ? 2 : 1;
  state.SetItemsProcessed(state.iterations() * tables * area[0].size() * area[1].size());
  state.counters["model"] =
      1.0 * layout.lists[0] * layout.lists[1] /
      (layout.table_seconds[wanted.colour] - layout.tile_seconds[wanted.colour]);
}

void add(Case wanted) {
  const auto queens = [&wanted](int parity) {
    const int black = wanted.k - parity * (wanted.n % 2);
    return wanted.colour == kBlack ? black : half_size(wanted.n, parity) - black;
  };
  if (queens(0) > kMaxFamilyQueens) return;  // there is no choice
  for (const Filling filling : {Filling::kSearch, Filling::kJoin}) {
    wanted.filling = filling;
    const std::string name =
        fmt::format("{}/N={}/{}+{}/key={}%/{}", wanted.isa.kernel, wanted.n, queens(0), queens(1),
                    wanted.key_percent, filling == Filling::kSearch ? "search" : "join");
    benchmark::RegisterBenchmark(name.c_str(), time_filling, wanted)->Unit(benchmark::kMillisecond);
  }
}

}  // namespace
}  // namespace nqueens::split

int main(int argc, char** argv) {
  using namespace nqueens::split;
  // The k that takes most of the time at each size.
  for (const nqueens::support::Isa& isa : nqueens::support::supported_isas())
    for (const auto& [n, k] :
         {std::pair(22, 6), {24, 7}, {25, 7}, {26, 7}, {27, 8}, {28, 8}, {30, 8}})
      for (const int key_percent : {5, 60})
        for (const Colour colour : {kBlack, kWhite}) add({isa, n, k, key_percent, colour, {}});
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
