#include "nqueens/split/walker.hpp"

#include <algorithm>
#include <random>

#include "support/stopwatch.hpp"

namespace nqueens::split {
namespace {

constexpr std::size_t kStripeCells = 8 << 20;
constexpr std::size_t kStreamTile = 1 << 20;
constexpr std::size_t kSlicedTile = 3 << 20;

// Fewer lists than this would not show the joins at their real speed.
constexpr int kNarrowestSample = 256;

int stripe_width(const Columns& columns) {
  return static_cast<int>(kStripeCells / columns.sets(kBlack, 1).size());
}

Colour other(Colour colour) { return colour == kBlack ? kWhite : kBlack; }

}  // namespace

Walker::Shape Walker::shape_of(Colour colour, std::uint64_t rows) const {
  // Black meets the even columns on even rows, and white on odd rows.
  Shape shape{.rows = {half_of(rows, colour), half_of(rows, 1 - colour)}, .falling_shift = colour};
  if (context_.scheme == Scheme::kPlain) return shape;
  for (const int parity : {0, 1}) {
    const int top = shape.rows[parity] == 0 ? 0 : std::countr_zero(shape.rows[parity]);
    shape.rows[parity] >>= top;
    shape.falling_shift += parity == 0 ? top : -top;
  }
  return shape;
}

std::vector<Walker::Step> Walker::steps_of(const Walk& walk) const {
  const int n = context_.board.size();
  std::vector<Step> steps;
  for (std::size_t turn = 0; turn < walk.steps.size(); ++turn) {
    // An even board is a window that slides down an endless one. Every other step it has the
    // colours swapped, which a mirror undoes, so the colour that does not cross its edge stays put.
    const int top = context_.scheme == Scheme::kEven ? turn % 2 : 0;
    const std::uint64_t black = walk.steps[turn], white = black ^ first_bits(n);
    const auto fits = [n](std::uint64_t rows) {
      const int queens = std::popcount(rows);
      return spread_suffices(queens, spread(rows) + widest_spread(n, queens));
    };
    if (fits(black) && fits(white))
      steps.push_back({shape_of(kBlack, black << top), shape_of(kWhite, white << top)});
  }
  return steps;
}

std::vector<Walker::Step> Walker::begin_walk(const Walk& walk, const std::stop_token& stop) {
  const int n = context_.board.size(), black = std::popcount(walk.steps.front());
  k_ = walk.k;
  key_ = walk.key;
  stop_ = stop;
  even_lists_ = context_.columns[k_].wanted(0, key_);
  odd_lists_ = context_.columns[k_].wanted(1, key_);
  heavy_ = 2 * black >= n ? kBlack : kWhite;
  method_ = method_for(n, std::max(black, n - black));

  // Start where the costlier table changes, so that it is not needed again at the end.
  std::vector<Step> steps = steps_of(walk);
  const auto change = std::ranges::adjacent_find(
      steps, [&](const Step& a, const Step& b) { return a[heavy_] != b[heavy_]; });
  if (change != steps.end()) std::rotate(steps.begin(), change + 1, steps.end());
  return steps;
}

// Streams run to the end of `lists` even if this walk wants fewer, so that other walks can use
// them.
void Walker::begin_stripe(Lists lists) {
  stream_end_ = lists.last;
  stripe_ = {lists.first, std::min(lists.last, even_lists_)};
  weights_ = context_.columns[k_].weights(key_, stripe_);
  tabled_ = {};
  for (Table& table : tables_) table.reshape(odd_lists_, stripe_);
}

Count Walker::count(const Walk& walk, const std::stop_token& stop) {
  const std::vector<Step> steps = begin_walk(walk, stop);
  if (steps.empty()) return 0;
  const Columns& columns = context_.columns[k_];
  const int lists = static_cast<int>(columns.sets(kBlack, 0).size()), width = stripe_width(columns);
  Count total = 0;
  for (int first = 0; first < even_lists_; first += width) {
    begin_stripe({first, std::min(first + width, lists)});
    total += count_steps(steps);
  }
  return total;
}

// A part of a walk is the steps that share one heavy table, over a stripe of the even lists.
Trial Walker::sample(const Walk& walk, double share, std::uint64_t seed,
                     const std::stop_token& stop) {
  build_seconds_ = {};
  support::Stopwatch clock;
  if (share >= 1) {
    const auto total = static_cast<double>(count(walk, stop));
    const double building = build_seconds_[0] + build_seconds_[1];
    return {total, clock.seconds() - building, building};
  }

  const std::vector<Step> steps = begin_walk(walk, stop);
  if (steps.empty()) return {};
  std::vector<std::size_t> cuts = {0};
  for (std::size_t i = 1; i <= steps.size(); ++i)
    if (i == steps.size() || steps[i][heavy_] != steps[i - 1][heavy_]) cuts.push_back(i);
  const int stays = static_cast<int>(cuts.size()) - 1;
  const int widest = stripe_width(context_.columns[k_]);
  const int stripes = std::max(
      (even_lists_ + widest - 1) / widest,
      static_cast<int>(std::min<double>(even_lists_ / kNarrowestSample, 1 / (share * stays))));
  std::mt19937_64 random(seed);
  const auto stay = random() % stays, stripe = random() % stripes;
  begin_stripe({static_cast<int>(stripe * even_lists_ / stripes),
                static_cast<int>((stripe + 1) * even_lists_ / stripes)});

  // In a whole walk, the step before has often left the light table behind.
  const Colour light = other(heavy_);
  const Shape& first_light = steps[cuts[stay]][light];
  if (stay > 0 && steps[cuts[stay] - 1][light] == first_light) table_of(light, first_light);
  build_seconds_ = {};
  clock = {};
  const Count total =
      count_steps(std::span(steps).subspan(cuts[stay], cuts[stay + 1] - cuts[stay]));
  const double joining = clock.seconds() - build_seconds_[0] - build_seconds_[1];
  return {.count = static_cast<double>(total) * stays * stripes,
          .join_seconds = joining * stays * stripes,
          .build_seconds = (build_seconds_[0] * stripes + build_seconds_[1]) * stays};
}

std::uint64_t Walker::most_bytes(int n) {
  return std::uint64_t{n <= 16 ? 4U : n <= 20 ? 16U : n <= 24 ? 128U : 256U} << 20;
}

Count Walker::count_steps(std::span<const Step> steps) {
  return method_ == Method::kSparse ? count_sparse(steps) : count_dense(steps);
}

Count Walker::count_dense(std::span<const Step> steps) {
  Count total = 0;
  for (const Step& step : steps)
    total += weighted_dot(context_.isa, weights_, table_of(kBlack, step[kBlack]),
                          table_of(kWhite, step[kWhite]));
  return total;
}

// The heavy colour gets no table. While it keeps its shape the light colour's tables are summed,
// and then one join weighs each of its matches by that sum.
Count Walker::count_sparse(std::span<const Step> steps) {
  const Colour heavy = heavy_, light = other(heavy);
  Table& sum = tables_[heavy];
  Count total = 0;
  for (auto step = steps.begin(); step != steps.end();) {
    const Shape shape = (*step)[heavy];
    sum.clear();
    for (; step != steps.end() && (*step)[heavy] == shape; ++step)
      add_weighted(context_.isa, weights_, table_of(light, (*step)[light]), sum);
    for_each_join(heavy, shape, Method::kSparse, [&](const Join& join) {
      total += sparse_join(context_.isa, join, sum, scratch_, stop_);
    });
  }
  return total;
}

const Table& Walker::table_of(Colour colour, const Shape& shape) {
  Table& table = tables_[colour];
  if (tabled_[colour] == shape) return table;
  table.clear();
  for_each_join(colour, shape, Method::kDense,
                [&](const Join& join) { dense_join(context_.isa, join, table, scratch_, stop_); });
  tabled_[colour] = shape;
  return table;
}

// A large family comes in tiles of whole lists, and each sliced tile meets each streamed one.
template <class Action>
void Walker::for_each_join(Colour colour, const Shape& shape, Method method, Action action) {
  for (int odd = 0; odd < odd_lists_;) {
    const TileKey sliced{k_, colour, 1, shape.rows[1], odd, odd_lists_};
    const auto slices =
        context_.tiles.get<Slices>(sliced, [&] { return build_slices(sliced, method); });
    for (int even = stripe_.first; even < stripe_.last;) {
      const TileKey streamed{k_, colour, 0, shape.rows[0], even, stream_end_};
      const auto stream =
          context_.tiles.get<Stream>(streamed, [&] { return build_stream(streamed, method); });
      action(Join{*stream, *slices, shape.falling_shift, shape.falling_shift - 1});
      even = stream->lists.last;
    }
    odd = slices->lists.last;
  }
}

Family Walker::family_of(const TileKey& key, int parts) const {
  const Board& board = context_.board;
  const int row_parity = key.colour ^ key.column_parity;
  RowMasks allowed{};
  for (Half rows = key.rows; rows;) {
    const int row = pop_lowest(rows);
    const int board_row = context_.scheme == Scheme::kPlain ? 2 * row + row_parity : 0;
    allowed[row] = half_of(board.allowed(board_row), key.column_parity);
  }
  return {key.rows, allowed, parts};
}

Stream Walker::build_stream(const TileKey& key, Method method) {
  const support::Stopwatch clock;
  const int queens = std::popcount(key.rows);
  const int kD = 0, kS = 0;
  const int triples = method == Method::kDense ? kD : kS;
  const int parts =
      std::clamp(std::max((queens + 1 - triples) / 2, (queens + 2) / 3), 2, kMaxParts);
  const Family family = family_of(key, parts);
  auto start =
      generate(family, context_.columns[key.k].sets(key.colour, 0), {key.first_list, key.last_list},
               kStreamTile, method == Method::kDense ? kStreamStep : 1, generated_, stop_);
  Stream stream{.lists = {key.first_list, key.first_list + static_cast<int>(start.size()) - 1},
                .start = std::move(start),
                .placements = generated_,
                .dictionary = family.dictionary()};
  build_seconds_[key.column_parity] += clock.seconds();
  return stream;
}

Slices Walker::build_slices(const TileKey& key, Method method) {
  const support::Stopwatch clock;
  const Family family = family_of(key, std::popcount(key.rows) <= 4 ? 2 : kMaxParts);
  const auto start =
      generate(family, context_.columns[key.k].sets(key.colour, 1), {key.first_list, key.last_list},
               kSlicedTile, method == Method::kDense ? kLaneBits : 1, generated_, stop_);
  const Lists lists{key.first_list, key.first_list + static_cast<int>(start.size()) - 1};
  Slices slices = method == Method::kDense ? slice_by_lanes(lists, generated_)
                                           : slice_by_bits(lists, generated_);
  build_seconds_[key.column_parity] += clock.seconds();
  return slices;
}

}  // namespace nqueens::split
