#include "nqueens/solvers/split/counting/walker.hpp"

#include <cmath>
#include <mutex>
#include <numbers>

#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens::split {
namespace {

// Up to this size most families are a few blocks.
constexpr int kSmallBoard = 16;

constexpr int kSmallFamily = 1000;  // lists

// The tables that a tile serves: in a count, and in a replay audit, whose units seldom have
// neighbours.
constexpr double kTablesPerTile = 40, kTablesPerLoneTile = 2;

// The time of a walk's searches, over what it would be with no siblings.
double share_of_searches(Symmetry symmetry) { return symmetry == Symmetry::kEven ? 0.75 : 0.85; }

// Leaves the outer rows to a tile. The others are then counted from its first row, and from the
// bottom if it is upside down.
void keep_inner_rows(std::vector<SearchRow>& rows, const Shape& shape, Colour colour) {
  const Half outer = half_of(shape.board_rows, colour);
  const int first = std::countr_zero(outer), last = static_cast<int>(std::bit_width(outer)) - 1;
  const bool is_upright = outer >> first == shape.rows[0];
  std::erase_if(rows, [](const SearchRow& own) { return own.parity == 0; });
  for (SearchRow& own : rows)
    own.row = is_upright ? own.row - (2 * first + colour) : 2 * last + colour - own.row;
}

}  // namespace

Layout::Layout(const BoardState& shared, int the_k, Half the_key)
    : k(the_k),
      key(the_key),
      columns(shared.columns[k]),
      lists{columns.wanted(0, key), columns.wanted(1, key)} {
  const Tuning& tuning = shared.tuning;
  const int n = shared.board.size();
  heavy = 2 * (2 * k - n % 2) >= n ? kBlack : kWhite;
  // On an odd board black has a queen more on even columns. Longer lists fill and prune lanes
  // better, but a small board gains more from fewer lanes.
  is_mirrored = tuning.takes_other_route && shared.symmetry == Symmetry::kEven;
  sliced = (n % 2 == 0 || n <= kSmallBoard) != (tuning.takes_other_route && !is_mirrored);
  streamed = 1 - sliced;
  const double cells = 1.0 * lists[0] * lists[1] / static_cast<double>(tuning.stripe_cells);
  stripes = std::clamp(static_cast<int>(std::ceil(cells)), 1, std::max(lists[0], 1));

  for (const Colour colour : {kBlack, kWhite}) {
    const Prices& prices = shared.prices[k][colour];
    const double even = lists[0] * columns.joined_share(colour, 0);
    const double odd = lists[1] * columns.joined_share(colour, 1);
    const double sharers = tuning.takes_other_route ? kTablesPerLoneTile : kTablesPerTile;
    const double tiles = prices.tiles(even, odd, tuning.least_bundle) / sharers;
    const double join = prices.join(even, odd);
    const double search = prices.search(even) * share_of_searches(shared.symmetry);
    const Filling filling = colour == heavy ? tuning.heavy : tuning.light;
    const auto beats = [&](double joined) {
      return std::isinf(joined) || filling == Filling::kSearch ||
             (filling == Filling::kCheapest && search < joined);
    };
    costs[colour] = {beats(join) ? prices.search(even) : join, beats(join)};
    is_searched[colour] = beats(join + tiles);
    table_seconds[colour] = is_searched[colour] ? search : join + tiles;
    tile_seconds[colour] = is_searched[colour] ? 0 : tiles;
    starts_from_tiles[colour] = prices.has_outer_lists() && prices.fan_out() < tuning.tiles_below &&
                                shared.symmetry != Symmetry::kNone && !tuning.takes_other_route;
  }
}

std::vector<Step> Layout::steps(const BoardState& shared, const Walk& walk) const {
  std::vector<Step> all = steps_of(walk, shared.board.size(), shared.symmetry, heavy);
  if (shared.symmetry == Symmetry::kEven && costs[heavy].is_searched &&
      costs[heavy].seconds >= shared.tuning.mirror_from)
    mirror_for_siblings(all, costs);
  if (is_mirrored) std::ranges::transform(all, all.begin(), mirror_image);
  for (const Colour colour : {kBlack, kWhite})
    if (is_searched[colour]) find_siblings(all, colour, shared.symmetry);
  return all;
}

Stripe::Stripe(const BoardState& shared, const Layout& layout, const Area& area,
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

Count Stripe::count(Leg leg, Workspace& workspace) const {
  Count total = 0;
  for (const Step& step : leg) {
    for (const Colour colour : {kBlack, kWhite}) fill(colour, step, workspace);
    total += step.copies * product(workspace);
  }
  return total;
}

Count Stripe::product(const Workspace& workspace) const {
  return weighted_dot(shared_.isa, weights_, workspace.slots[kBlack].table,
                      workspace.slots[kWhite].table);
}

void Stripe::fill(Colour colour, const Step& step, Workspace& workspace) const {
  const Workspace::Content content{layout_.k, area_, step[colour]};
  Workspace::Slot &slot = workspace.slots[colour], &sibling = workspace.siblings[colour];
  if (sibling.content == content) std::swap(slot, sibling);
  if (slot.content == content) return;
  const Folding& folding = layout_.columns.folding(colour);
  if (layout_.is_searched[colour]) {
    search(colour, step, folding, workspace);
    folding.complete_search(slot.table, layout_.sliced);
    if (step.siblings[colour]) {
      folding.complete_search(sibling.table, layout_.sliced);
      sibling.content = {layout_.k, area_, step.siblings[colour]->shape};
    }
  } else {
    join(colour, step[colour], workspace);
    folding.complete_join(slot.table);
  }
  slot.content = content;
}

Table& Stripe::empty_table(Workspace::Slot& slot) const {
  slot.content.reset();
  slot.table.reshape(area_[layout_.sliced], area_[layout_.streamed]);
  slot.table.clear();
  return slot.table;
}

void Stripe::search(Colour colour, const Step& step, const Folding& folding,
                    Workspace& workspace) const {
  const Board& board = shared_.board;
  const std::optional<Sibling>& sibling = step.siblings[colour];
  std::vector<SearchRow> rows = search_order(
      board, colour == kBlack, step[colour].board_rows ^ (sibling ? bit(sibling->lacked_row) : 0));
  if (shared_.tuning.takes_other_route) swap_neighbours(rows);
  std::vector<Table*> tables = {&empty_table(workspace.slots[colour])};
  if (sibling) {
    // The upper row goes first whichever step asks, so a spot check meets what a count does.
    const auto [upper, lower] = std::minmax(sibling->lacked_row, sibling->own_row);
    for (const int row : {upper, lower}) rows.push_back(search_row(board, colour == kBlack, row));
    tables.insert(upper == sibling->own_row ? tables.begin() : tables.end(),
                  &empty_table(workspace.siblings[colour]));
  }

  const bool has_tiles = layout_.starts_from_tiles[colour];
  if (has_tiles) keep_inner_rows(rows, step[colour], colour);

  const bool lines_are_rows = layout_.sliced == 0;
  const auto first_cell = [&](Table* table, int list) {
    return lines_are_rows ? table->cells(list) : table->cells(0) + (list - area_[0].first);
  };
  const std::span even = layout_.columns.sets(colour, 0), odd = layout_.columns.sets(colour, 1);
  TileName next = first_tile(TileName::kOuter, colour, step[colour], 0);
  for (int& list = next.lists.first; list < area_[0].last;) {
    const auto outer = has_tiles ? workspace.tiles.get<OuterLists>(next, stop_) : nullptr;
    std::vector<Line> lines;
    for (; list < area_[0].last && (!outer || list < outer->range.last); ++list)
      if (const Folding::Need need = folding.need(list); need != Folding::Need::kNothing)
        lines.push_back({even[list],
                         need == Folding::Need::kLastColumn,
                         {first_cell(tables.front(), list), first_cell(tables.back(), list)},
                         outer ? outer->of(list) : Starts()});
    fill_lines({shared_.isa, rows, half_size(board.size(), 1), odd.first(area_[1].last),
                lines_are_rows ? 1 : tables.front()->stride(), tables.size()},
               lines, workspace.search_scratch, stop_);
  }
}

TileName Stripe::first_tile(TileName::Use use, Colour colour, const Shape& shape,
                            int parity) const {
  TileName name{use, layout_.k, colour, parity, shape.rows[parity], area_[parity]};
  // Only a sliced tile must be used whole, so another small family is made once for all keys.
  // A replay meets too few walks for that.
  if (const int all = layout_.columns.size(parity);
      use != TileName::kSliced && area_[parity].size() == layout_.lists[parity] &&
      all <= kSmallFamily && !shared_.tuning.takes_other_route)
    name.lists.last = all;
  return name;
}

// Each sliced tile meets each streamed one.
void Stripe::join(Colour colour, const Shape& shape, Workspace& workspace) const {
  Table& table = empty_table(workspace.slots[colour]);
  const int sliced = layout_.sliced, streamed = layout_.streamed;
  const TileName first_stream = first_tile(TileName::kStreamed, colour, shape, streamed);
  const Join join{shared_.isa, sliced == 1 ? shape.alignment : shape.alignment.swapped(),
                  workspace.join_scratch, stop_};
  for (TileName next_slices = first_tile(TileName::kSliced, colour, shape, sliced);
       next_slices.lists.size() > 0;) {
    const auto slices = workspace.tiles.get<Slices>(next_slices, stop_);
    for (TileName next_stream = first_stream; next_stream.lists.first < area_[streamed].last;) {
      const auto stream = workspace.tiles.get<Stream>(next_stream, stop_);
      run_join(*stream, *slices, join, table);
      next_stream.lists.first = stream->range.last;
    }
    next_slices.lists.first = slices->range.last;
  }
}

Count count_line(const BoardState& shared, const Layout& layout, const Step& step, int list,
                 const std::stop_token& stop) {
  const Stripe line(shared, layout, {ListRange{list, list + 1}, {0, layout.lists[1]}}, stop);
  Workspace workspace(shared);
  for (const Colour colour : {kBlack, kWhite}) line.search(colour, step, {}, workspace);
  return line.product(workspace);
}

Work count_stripe(const BoardState& shared, const Walk& walk, int index, bool as_tasks,
                  Workspaces& workspaces, const std::stop_token& stop) {
  const support::Stopwatch clock;
  const Layout layout(shared, walk.k, walk.key);
  const Area area = layout.stripe(index);
  if (area[0].size() == 0 || area[1].size() == 0) return {0, clock.seconds()};
  const Stripe stripe(shared, layout, area, stop);
  const std::vector<Step> steps = layout.steps(shared, walk);
  const std::vector<Leg> legs = legs_of(steps, layout.heavy);
  const std::size_t count = legs.size();

  // The stripes start on different legs, so that they build different tiles and none waits. Where
  // there is one, they go on to a leg that must fill both its tables anyway.
  auto start = static_cast<std::size_t>(index * std::numbers::phi * count);
  for (const std::size_t end = start + count; start < end; ++start)
    if (!step_leaving(legs, start % count, other(layout.heavy))) break;
  std::mutex mutex;
  Work total{0, clock.seconds()};
  const auto count_leg = [&](std::size_t turn) {
    const support::Stopwatch leg_clock;
    const Count sum = stripe.count(legs[(start + turn) % count], workspaces.local());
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
