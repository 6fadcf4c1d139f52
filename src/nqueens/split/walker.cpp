#include "nqueens/split/walker.hpp"

#include <algorithm>
#include <random>

#include "support/stopwatch.hpp"

namespace nqueens::split {
namespace {

// A narrower stripe would not show the joins at their real speed.
constexpr int kNarrowestSample = 256;

// The even columns are streamed and the odd ones sliced, unless the join is turned round. That pays
// where the even ones have a queen more: longer lists fill and prune the dense join's lanes better,
// and six streamed queens take a load less than seven.
bool is_turned(const Shape& shape, Method method) {
  const int queens = shape.queens();
  return method == Method::kDense ? queens % 2 == 1 && queens >= 11 : queens == 13;
}

// One of `pieces` about even pieces of the first `lists`.
Lists random_piece(const Columns& columns, int parity, int lists, int pieces,
                   std::mt19937_64& random) {
  const int piece = static_cast<int>(random() % pieces);
  return {columns.next_cut(parity, piece * lists / pieces),
          columns.next_cut(parity, (piece + 1) * lists / pieces)};
}

}  // namespace

std::vector<Step> Walker::begin_walk(const Walk& walk, const std::stop_token& stop) {
  const int n = context_.board.size(), black = std::popcount(walk.steps.front());
  k_ = walk.k;
  key_ = walk.key;
  stop_ = stop;
  even_lists_ = columns().wanted(0, key_);
  odd_lists_ = columns().wanted(1, key_);
  heavy_ = 2 * black >= n ? kBlack : kWhite;
  method_ = method_for(n, std::max(black, n - black), context_.isa.kernel == "avx512-icelake");
  if (even_lists_ == 0 || odd_lists_ == 0) return {};
  return steps_of(walk, n, context_.scheme, heavy_);
}

// Streams run to the end of `even` even if this walk wants fewer, so that other walks can use them.
void Walker::begin_stripe(Lists odd, Lists even) {
  stream_end_ = even.last;
  even.last = std::min(even.last, even_lists_);
  weights_ = columns().weights(key_, even);
  tabled_ = {};
  for (Table& table : tables_) table.reshape(odd, even);
}

int Walker::widest_stripe() const {
  return std::max(1, static_cast<int>(context_.limits.table_cells / columns().size(1)));
}

Count Walker::count(const Walk& walk, const std::stop_token& stop) {
  const std::vector<Step> steps = begin_walk(walk, stop);
  if (steps.empty()) return 0;
  Count total = 0;
  for (int first = 0; first < even_lists_; first = stream_end_) {
    begin_stripe({0, odd_lists_}, {first, columns().next_cut(0, first + widest_stripe())});
    total += count_steps(steps);
  }
  return total;
}

// The part is a stay, the steps that share one heavy table; a stripe of its even lists; and about
// one tile of its odd lists.
Trial Walker::sample(const Walk& walk, double share, std::uint64_t seed,
                     const std::stop_token& stop) {
  std::array<double, 2>& building = tiles_.build_seconds = {};
  support::Stopwatch clock;
  if (share >= 1) {
    const auto total = static_cast<double>(count(walk, stop));
    return {total, clock.seconds() - building[0] - building[1], building[0] + building[1]};
  }

  const std::vector<Step> steps = begin_walk(walk, stop);
  if (steps.empty()) return {};
  std::vector<std::size_t> cuts = {0};
  for (std::size_t i = 1; i <= steps.size(); ++i)
    if (i == steps.size() || steps[i][heavy_] != steps[i - 1][heavy_]) cuts.push_back(i);
  const int stays = static_cast<int>(cuts.size()) - 1;
  const double sliced =
      odd_lists_ * list_length(context_.board.size(), std::popcount(steps[0][heavy_].rows[1]));
  const int tiles =
      std::min(odd_lists_, static_cast<int>(sliced / context_.limits.sliced_placements) + 1);
  const int most_stripes = even_lists_ / kNarrowestSample;
  const int stripes =
      std::max((even_lists_ - 1) / widest_stripe() + 1,
               static_cast<int>(std::min<double>(most_stripes, 1 / (share * stays * tiles))));

  std::mt19937_64 random(seed);
  const std::size_t stay = random() % stays, first = cuts[stay];
  const Lists odd = random_piece(columns(), 1, odd_lists_, tiles, random);
  begin_stripe(odd, random_piece(columns(), 0, stripes == 1 ? columns().size(0) : even_lists_,
                                 stripes, random));
  // In a whole walk, the step before has often left the light table behind.
  const Colour light = other(heavy_);
  if (first > 0 && steps[first - 1][light] == steps[first][light])
    table_of(light, steps[first][light]);

  building = {};
  clock = {};
  const Count total = count_steps(std::span(steps).subspan(first, cuts[stay + 1] - first));
  const double parts = static_cast<double>(stays) * tiles * stripes;
  return {.count = static_cast<double>(total) * parts,
          .join_seconds = (clock.seconds() - building[0] - building[1]) * parts,
          .build_seconds = (building[0] / tiles + building[1] / stripes) * parts};
}

Count Walker::count_steps(std::span<const Step> steps) {
  return method_ == Method::kSparse ? count_sparse(steps) : count_dense(steps);
}

Count Walker::count_dense(std::span<const Step> steps) {
  Count total = 0;
  for (const Step& step : steps)
    total += step.copies * weighted_dot(context_.isa, weights_, table_of(kBlack, step[kBlack]),
                                        table_of(kWhite, step[kWhite]));
  return total;
}

// The heavy colour gets no table. While it keeps its shape the light colour's tables are summed,
// and then one join weighs each of its matches by that sum.
Count Walker::count_sparse(std::span<const Step> steps) {
  const Colour light = other(heavy_);
  Table& sum = tables_[heavy_];
  Count total = 0;
  for (auto step = steps.begin(); step != steps.end();) {
    const Shape shape = (*step)[heavy_];
    sum.clear();
    for (; step != steps.end() && (*step)[heavy_] == shape; ++step)
      add_weighted(context_.isa, weights_, step->copies, table_of(light, (*step)[light]), sum);
    columns().folding(heavy_).fold(sum);
    const bool turned = is_turned(shape, Method::kSparse);
    if (turned) transpose(context_.isa, sum, turned_);
    const auto may_match = [&](int list) {
      return turned ||
             spread_suffices(shape.queens(), shape.spread + columns().widest_spread(heavy_, list));
    };
    for_each_join(heavy_, shape, Method::kSparse, turned, [&](const Join& join) {
      total += sparse_join(context_.isa, join, turned ? turned_ : sum, may_match);
    });
  }
  return total;
}

const Table& Walker::table_of(Colour colour, const Shape& shape) {
  Table& table = tables_[colour];
  if (tabled_[colour] == shape) return table;
  const bool turned = is_turned(shape, Method::kDense);
  if (turned) turned_.reshape(table.columns(), table.rows());
  Table& target = turned ? turned_ : table;
  target.clear();
  for_each_join(colour, shape, Method::kDense, turned,
                [&](const Join& join) { dense_join(context_.isa, join, target); });
  if (turned) transpose(context_.isa, turned_, table);
  columns().folding(colour).unfold(table);
  tabled_[colour] = shape;
  return table;
}

// Each sliced tile meets each streamed one.
template <class Action>
void Walker::for_each_join(Colour colour, const Shape& shape, Method method, bool turned,
                           Action action) {
  const std::array<Lists, 2> lists = {tables_[colour].columns(), tables_[colour].rows()};
  const int streamed = turned ? 1 : 0, sliced = 1 - streamed;
  const int falling_shift = turned ? -shape.shift : shape.shift;
  const int rising_shift = turned ? falling_shift + 1 : falling_shift - 1;
  TileKey slices_key{k_, colour, sliced, true, method, shape.rows[sliced], lists[sliced]};
  while (slices_key.lists.size() > 0) {
    const auto slices = tiles_.slices(slices_key, stop_);
    TileKey stream_key{k_, colour, streamed, false, method, shape.rows[streamed], lists[streamed]};
    if (!turned) stream_key.lists.last = stream_end_;
    while (stream_key.lists.first < lists[streamed].last) {
      const auto stream = tiles_.stream(stream_key, stop_);
      action(Join{*stream, *slices, falling_shift, rising_shift, scratch_, stop_});
      stream_key.lists.first = stream->lists.last;
    }
    slices_key.lists.first = slices->lists.last;
  }
}

}  // namespace nqueens::split
