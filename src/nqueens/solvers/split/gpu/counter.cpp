// A GPU searches both colours, and holds the lines of all steps of a walk at once, for a stripe of
// its even lists. It returns a sum for each step and list. Any of those is work that the CPU can
// repeat in milliseconds.
#include "nqueens/solvers/split/gpu/counter.hpp"

#include <map>
#include <random>

#include "support/error.hpp"

namespace nqueens::split {
namespace {

gpu::Rows rows_of(const BoardState& shared, Colour colour, const Shape& shape) {
  std::vector<SearchRow> order = search_order(shared.board, colour == kBlack, shape.board_rows);
  if (shared.tuning.takes_other_route) swap_neighbours(order);
  gpu::Rows rows{};
  for (int depth = 0; const SearchRow& own : order) {
    rows.falling[depth] = static_cast<std::uint8_t>((own.parity - own.row - colour) / 2 + kMaxHalf);
    rows.rising[depth++] = static_cast<std::uint8_t>((own.parity + own.row - colour) / 2);
  }
  return rows;
}

void rank_sets(int width, int members, gpu::Lines& lines) {
  std::array<std::uint8_t, 9> of_size{};
  for (Half low = 0; low < bit(std::min(width, 8)); ++low)
    lines.ranks.low[low] = of_size[std::popcount(low)]++;
  for (Half high = 0; high < bit(std::max(width - 8, 0)); ++high) {
    lines.ranks.high[high] = static_cast<std::uint16_t>(lines.cells);
    if (const int rest = members - std::popcount(high); 0 <= rest && rest <= 8)
      lines.cells += of_size[rest];
  }
}

// The stripes of one unit.
class Stripes {
 public:
  Stripes(const BoardState& shared, Unit unit, std::size_t cells)
      : walk(shared.walks.at(unit)),
        layout(shared, walk.k, walk.key),
        steps(steps_of(walk, shared.board.size(), shared.symmetry, layout.heavy)) {
    if (layout.is_mirrored) std::ranges::transform(steps, steps.begin(), mirror_image);
    if (steps.empty() || layout.lists[0] == 0 || layout.lists[1] == 0) return;
    const std::size_t all = steps.size() * layout.lists[0] * layout.columns.size(1);
    count = static_cast<int>(std::min<std::size_t>(all / cells + 1, layout.lists[0]));
  }

  ListRange operator[](int index) const {
    return layout.columns.piece(0, layout.lists[0], count, index);
  }

  // A step, and an even list.
  std::pair<std::size_t, int> pick_line(std::uint64_t seed) const {
    std::mt19937_64 random(seed);
    return {random() % steps.size(), random() % layout.lists[0]};
  }

  Count total(const std::vector<std::uint64_t>& sums) const {
    const std::size_t lists = sums.size() / steps.size();
    Count all = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) all += Count{sums[i]} * steps[i / lists].copies;
    return all * walk.multiplicity;
  }

  const Walk walk;
  const Layout layout;
  std::vector<Step> steps;
  int count = 0;
};

class SplitOnGpu final : public Device {
 public:
  SplitOnGpu(const BoardState& shared, int gpu, std::size_t stripe_cells)
      : shared_(shared), channel_(gpu::open_channel(gpu)), stripe_cells_(stripe_cells) {}

  // Lines of a board of 20, which have both wide and packed nodes. All sums are compared.
  void test(const std::stop_token& stop) override {
    const BoardState board(Board(20), Ranking::kRising, shared_.isa, {});
    Unit unit = board.walks.size() - 1;
    while (board.walks.k(unit) != 5 || board.walks.steps(unit) < 20) --unit;
    const Stripes all(board, unit, stripe_cells_);
    const int processors = channel_->processors();
    const ListRange lists{0, std::min(processors, all.layout.lists[0])};
    const std::span steps =
        std::span(all.steps).first(std::min<std::size_t>(2 * processors, all.steps.size()));
    const std::vector sums = count_stripe(board, all.layout, steps, lists, stop);
    for (std::size_t i = 0; i < sums.size(); ++i)
      if (sums[i] != count_line(board, all.layout, steps[i / lists.size()],
                                static_cast<int>(i % lists.size()), stop))
        throw DeviceFailure("it failed its self-test");
  }

  Unchecked count(Unit unit, std::uint64_t seed, const std::stop_token& stop) override {
    const Stripes all(shared_, unit, stripe_cells_);
    if (all.count == 0) return {};
    const auto [step, list] = all.pick_line(seed);

    Count subtotal = 0;
    Probe probe{unit, seed, 0};
    for (int index = 0; index < all.count; ++index) {
      const ListRange lists = all[index];
      if (lists.size() == 0) continue;
      const std::vector sums = count_stripe(shared_, all.layout, all.steps, lists, stop);
      subtotal += all.total(sums);
      if (lists.first <= list && list < lists.last)
        probe.sum = sums[step * lists.size() + list - lists.first];
    }
    return {subtotal, probe};
  }

  bool confirms(const Probe& probe) override {
    const Stripes all(shared_, probe.unit, stripe_cells_);
    const auto [index, list] = all.pick_line(probe.seed);
    const Step& step = all.steps[index];
    return probe.sum == count_line(shared_, all.layout, step, list, {}) &&
           probe.sum == count_stripe(shared_, all.layout, {&step, 1}, {list, list + 1}, {}).front();
  }

  // One stripe, of about the size that the time allows at the pace of the last.
  Sample sample(Unit unit, std::uint64_t seed, double seconds,
                const std::stop_token& stop) override {
    const double affordable = std::clamp(seconds * cells_per_second_, 1.0, 1.0 * stripe_cells_);
    const Stripes all(shared_, unit, static_cast<std::size_t>(affordable));
    if (all.count == 0) return {};
    const ListRange lists = all[static_cast<int>(std::mt19937_64(seed)() % all.count)];
    if (lists.size() == 0) return {};
    const support::Stopwatch clock;
    const Count part = all.total(count_stripe(shared_, all.layout, all.steps, lists, stop));
    const double time = clock.seconds();
    cells_per_second_ = 1.0 * all.steps.size() * lists.size() * all.layout.columns.size(1) / time;
    return {.count = static_cast<double>(part) * all.count, .seconds = time * all.count};
  }

 private:
  std::vector<std::uint64_t> count_stripe(const BoardState& board, const Layout& layout,
                                          std::span<const Step> steps, ListRange lists,
                                          const std::stop_token& stop) {
    return channel_->sums(order_stripe(board, layout, steps, lists), [&stop] { poll(stop); });
  }

  const BoardState& shared_;
  std::unique_ptr<gpu::Channel> channel_;
  std::size_t stripe_cells_;
  double cells_per_second_ = 0;
};

}  // namespace

gpu::StripeOrder order_stripe(const BoardState& shared, const Layout& layout,
                              std::span<const Step> steps, ListRange lists) {
  const ColumnSets& columns = layout.columns;
  const int n = shared.board.size(), width = half_size(n, 1);
  gpu::StripeOrder stripe{.width = width,
                          .steps = std::vector<gpu::Tables>(steps.size()),
                          .even = std::vector<gpu::EvenList>(lists.size()),
                          .odd = std::vector<gpu::OddList>(layout.lists[1])};
  for (const Colour colour : {kBlack, kWhite}) {
    gpu::Lines& lines = stripe.colours[colour];
    lines.outer = std::popcount(columns.sets(colour, 0).front());
    lines.inner = std::popcount(columns.sets(colour, 1).front());
    lines.nodes = shared.prices[layout.k][colour].line_nodes();
    rank_sets(width, width - lines.inner, lines);

    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (i == 0 || steps[i][colour] != steps[i - 1][colour])
        lines.tables.push_back(rows_of(shared, colour, steps[i][colour]));
      stripe.steps[i].of[colour] = static_cast<std::uint32_t>(lines.tables.size() - 1);
    }

    // Twins share a line, as in a Folding.
    std::map<Half, std::size_t> line_of;
    for (int list = lists.first; list < lists.last; ++list) {
      const Half own = columns.sets(colour, 0)[list];
      const bool has_twin = shared.symmetry == Symmetry::kEven && own % 2 == 0;
      const Half least = has_twin ? std::min<Half>(own, reversed(own, width) << 1) : own;
      const auto [line, is_new] = line_of.try_emplace(least, lines.lists.size());
      if (is_new) lines.lists.push_back(least);
      gpu::EvenList& even = stripe.even[list - lists.first];
      even.weight = columns.weight(layout.key, 0, list);
      even.line[colour] = static_cast<std::uint16_t>(line->second);
      even.is_reversed[colour] = least != own;
    }

    // The columns that a colour leaves free are the other's.
    for (int list = 0; gpu::OddList& odd : stripe.odd) {
      const Half free = columns.sets(other(colour), 1)[list];
      odd.weight = columns.weight(layout.key, 1, list++);
      for (int i = 0; const std::uint64_t set : {std::uint64_t{free}, reversed(free, width)})
        odd.cell[colour][i++] = lines.ranks.low[set % 256] + lines.ranks.high[set / 256];
    }
  }
  return stripe;
}

std::unique_ptr<Device> open_gpu(const BoardState& shared, int gpu, std::size_t stripe_cells) {
  return std::make_unique<SplitOnGpu>(shared, gpu, stripe_cells);
}

}  // namespace nqueens::split
