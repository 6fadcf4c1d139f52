#include "nqueens/solvers/split/walk/walker.hpp"

#include <mutex>
#include <numbers>

#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens::split {

constexpr int kSmallFamily = 1000;  // lists

Stripe::Stripe(const Shared& shared, const Layout& layout, const Area& area,
               const std::stop_token& stop)
    : shared_(shared),
      layout_(layout),
      area_(area),
      weights_(layout.columns.weights(layout.key, layout.sliced, area[layout.streamed])),
      stop_(stop) {}

void Stripe::weigh_only(const std::array<std::vector<int>, 2>& lists) {
  const auto keep = [](std::vector<std::uint32_t>& weights, int first, const auto& kept) {
    for (int i = 0; i < std::ssize(weights); ++i)
      if (std::ranges::find(kept, first + i) == kept.end()) weights[i] = 0;
  };
  keep(weights_.sliced, 0, lists[layout_.sliced]);
  keep(weights_.streamed, area_[layout_.streamed].first, lists[layout_.streamed]);
}

// A colour that is joined sparsely gets no table. While it keeps its shape the light colour's
// tables are summed, and then one join weighs each of its matches by that sum.
Count Stripe::count(Leg leg, Workspace& workspace) const {
  const Colour heavy = layout_.heavy, light = other(heavy);
  if (layout_.heavy_join == JoinKind::kDense) {
    const Table& table = table_of(heavy, leg.front()[heavy], workspace);
    Count total = 0;
    for (const Step& step : leg)
      total += step.copies *
               weighted_dot(shared_.isa, weights_, table, table_of(light, step[light], workspace));
    return total;
  }
  workspace.contents[heavy].reset();
  Table& sum = workspace.tables[heavy];
  sum.reshape(area_[layout_.sliced], area_[layout_.streamed]);
  sum.clear();
  for (const Step& step : leg)
    add_weighted(shared_.isa, weights_, step.copies, table_of(light, step[light], workspace), sum);
  layout_.columns.folding(heavy).fold(sum);
  Count total = 0;
  for_each_join<Cover, Cover>(heavy, leg.front()[heavy], workspace,
                              [&](const Cover& stream, const Cover& slices, const Join& join) {
                                total += sparse_join(stream, slices, join, sum);
                              });
  return total;
}

const Table& Stripe::table_of(Colour colour, const Shape& shape, Workspace& workspace) const {
  Table& table = workspace.tables[colour];
  const Workspace::Content content{layout_.k, area_, shape};
  if (workspace.contents[colour] == content) return table;
  workspace.contents[colour].reset();  // in case of a stop
  table.reshape(area_[layout_.sliced], area_[layout_.streamed]);
  table.clear();
  for_each_join<Stream, Slices>(colour, shape, workspace,
                                [&](const Stream& stream, const Slices& slices, const Join& join) {
                                  dense_join(stream, slices, join, table);
                                });
  layout_.columns.folding(colour).unfold(table);
  workspace.contents[colour] = content;
  return table;
}

// Each sliced tile meets each streamed one.
template <class Streamed, class Sliced, class Action>
void Stripe::for_each_join(Colour colour, const Shape& shape, Workspace& workspace,
                           Action action) const {
  constexpr JoinKind kKind = std::same_as<Sliced, Cover> ? JoinKind::kSparse : JoinKind::kDense;
  const int sliced = layout_.sliced, streamed = layout_.streamed;
  const auto key_of = [&](int parity) {
    return TileKey{kKind,  parity == sliced,   layout_.k,    colour,
                   parity, shape.rows[parity], area_[parity]};
  };
  TileKey first_stream = key_of(streamed);
  // The dense join can stop inside a stream, so a small family is made once for all keys.
  if (const int all = layout_.columns.size(streamed);
      kKind == JoinKind::kDense && layout_.stripes == 1 && all <= kSmallFamily)
    first_stream.lists.last = all;

  const Join join{shared_.isa, sliced == 1 ? shape.alignment : shape.alignment.swapped(),
                  workspace.scratch, stop_};
  for (TileKey slices_key = key_of(sliced); slices_key.lists.size() > 0;) {
    const auto slices = workspace.tiles.get<Sliced>(slices_key, stop_);
    for (TileKey stream_key = first_stream; stream_key.lists.first < area_[streamed].last;) {
      const auto stream = workspace.tiles.get<Streamed>(stream_key, stop_);
      action(*stream, *slices, join);
      stream_key.lists.first = stream->range.last;
    }
    slices_key.lists.first = slices->range.last;
  }
}

Work count_part(const Shared& shared, const Walk& walk, int part, bool as_tasks,
                Workspaces& workspaces, const std::stop_token& stop) {
  const support::Stopwatch clock;
  const Layout layout(shared, walk.k, walk.key);
  const int stage = part / layout.stripes, index = part % layout.stripes;
  const Area area = layout.stripe(index);
  if (area[0].size() == 0 || area[1].size() == 0) return {0, clock.seconds()};
  const Stripe stripe(shared, layout, area, stop);
  const std::vector<Step> steps =
      steps_of(walk, shared.board.size(), shared.symmetry, layout.heavy);
  const std::vector<Leg> legs = legs_of(steps, layout.heavy);
  const std::size_t first = legs.size() * stage / layout.stages;
  const std::size_t count = legs.size() * (stage + 1) / layout.stages - first;

  // The stripes start on different legs, so that they build different tiles and none waits.
  const auto start = static_cast<std::size_t>(index * std::numbers::phi * count);
  std::mutex mutex;
  Work total{0, clock.seconds()};
  const auto count_leg = [&](std::size_t turn) {
    const support::Stopwatch leg_clock;
    const Count sum = stripe.count(legs[first + (start + turn) % count], workspaces.local());
    const std::scoped_lock lock(mutex);
    total += {walk.multiplicity * sum, leg_clock.seconds()};
  };
  if (as_tasks)
    support::run_tasks(count, count_leg);
  else
    for (std::size_t turn = 0; turn < count; ++turn) count_leg(turn);
  return total;
}

}  // namespace nqueens::split
