// The real kernels on emulated warps, against the CPU.
#include <gtest/gtest.h>

#include <cstdlib>
#include <thread>

#include "nqueens/solvers/split/gpu/counter.hpp"
#include "nqueens/solvers/split/split.hpp"

namespace nqueens::split {
namespace {

support::Isa best_isa() { return support::choose_isa("auto"); }

void expect_same_units(int n, int version, const Tuning& tuning, std::size_t stripe_cells,
                       Unit stride = 1) {
  const BoardState shared(Board(n), version == 1 ? Ranking::kRising : Ranking::kFalling, best_isa(),
                          tuning);
  const auto plan = make_plan(Board(n), best_isa(), {}, version);
  const auto gpu = open_gpu(shared, 0, stripe_cells);
  for (Unit unit = stride / 2; unit < plan->units(); unit += stride) {
    const Unchecked result = gpu->count(unit, unit, {});
    ASSERT_EQ(to_string(result.subtotal), to_string(plan->recount(unit, {})))
        << "N = " << n << ", plan " << version << ", unit " << unit;
    EXPECT_TRUE(!result.probe || gpu->confirms(*result.probe));
  }
}

TEST(GpuKernels, CountEveryUnitOfSmallBoardsInBothPlans) {
  for (int n = 0; n <= 11; ++n)
    for (const int version : {1, 2}) expect_same_units(n, version, {}, 1 << 24);
}

TEST(GpuKernels, CountUnitsInManyStripesAndByTheOtherRoute) {
  for (const int n : {11, 12})
    expect_same_units(n, 1, {.takes_other_route = true}, 1000, n == 11 ? 13 : 7);
}

// Some neighbouring lists on one step. Returns their sum.
Count expect_same_lines(const BoardState& shared, int k, int lists) {
  std::vector<Unit> units;
  for (Unit unit = 0; unit < shared.walks.size(); ++unit)
    if (shared.walks.k(unit) == k) units.push_back(unit);
  const Walk walk = shared.walks.at(units[units.size() * 2 / 3]);
  const Layout layout(shared, k, walk.key);
  const std::vector steps = steps_of(walk, shared.board.size(), shared.symmetry, layout.heavy);
  const int first = layout.lists[0] / 2;
  const std::vector sums = gpu::open_channel(0)->sums(
      order_stripe(shared, layout, std::span(steps).first(1), {first, first + lists}), [] {});
  Count total = 0;
  for (int i = 0; i < lists; ++i) {
    EXPECT_EQ(sums[i], count_line(shared, layout, steps[0], first + i, {})) << "k = " << k;
    total += sums[i];
  }
  return total;
}

TEST(GpuKernels, SearchLinesWithPackedNodes) {
  for (const int n : {18, 19, 20, 23, 24, 27, 28}) {
    const BoardState shared(Board(n), Ranking::kRising, best_isa(), {});
    Count total = 0;
    for (const int k : {(n + 3) / 4, (n + 3) / 4 + 1}) total += expect_same_lines(shared, k, 2);
    EXPECT_GT(total, 0U) << "N = " << n;
  }
}

// A whole line of N = 32 is too long to emulate, so these colours have fewer queens. They take the
// outermost rows and columns, and have the most cells that there are, in the least shared memory.
TEST(GpuKernels, SearchTheWidestLinesInSlices) {
  const BoardState shared(Board(32), Ranking::kRising, best_isa(), {});
  const Walk walk{.k = 8, .steps = {0x0000ffff}, .key = 0xffff};
  const Layout layout(shared, walk.k, walk.key);
  Step step;
  // Eight inner rows each, and the three outer ones that are kept below.
  step.shapes[kBlack].board_rows = lines_of(0x8101, 0xf00f);
  step.shapes[kWhite].board_rows = lines_of(0xe187, 0x8081);
  gpu::StripeOrder stripe = order_stripe(shared, layout, {&step, 1}, {0, 1});

  std::array<std::vector<std::uint32_t>, 2> cells;
  SearchScratch scratch;
  for (const Colour colour : {kBlack, kWhite}) {
    gpu::Lines& lines = stripe.colours[colour];
    lines.outer = 3;
    lines.lists = {0x8101};
    lines.nodes = 1e7;
    stripe.even[0].is_reversed[colour] = false;
    cells[colour].resize(stripe.odd.size());
    const std::array line = {Line{0x8101, false, {cells[colour].data()}}};
    fill_lines({best_isa(), search_order(shared.board, colour == kBlack, step[colour].board_rows),
                16, layout.columns.sets(colour, 1), 1},
               line, scratch, {});
  }
  std::uint64_t expected = 0;
  for (std::size_t i = 0; i < stripe.odd.size(); ++i)
    expected += std::uint64_t{2} * cells[kBlack][i] * cells[kWhite][i];
  EXPECT_GT(expected, 0U);
  EXPECT_EQ(gpu::open_channel(0)->sums(stripe, [] {}), std::vector{expected});
}

TEST(GpuKernels, PassTheSelfTestAndNoticeAStop) {
  const BoardState shared(Board(28), Ranking::kRising, best_isa(), {});
  const auto gpu = open_gpu(shared, 0);
  EXPECT_NO_THROW(gpu->test({}));
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(gpu->count(shared.walks.size() / 2, 0, source.get_token()), Stopped);
  EXPECT_NO_THROW(gpu->test({}));
}

// The self-test grows with the GPU, and this one is an H100.
TEST(GpuKernels, PassTheSelfTestOnManyProcessors) {
  const BoardState shared(Board(8), Ranking::kRising, best_isa(), {});
  setenv("EMULATED_PROCESSORS", "132", 1);
  const auto gpu = open_gpu(shared, 0);
  unsetenv("EMULATED_PROCESSORS");
  EXPECT_NO_THROW(gpu->test({}));
}

TEST(GpuKernels, AreClosedOnAThreadThatNeverUsedThem) {
  const BoardState shared(Board(8), Ranking::kRising, best_isa(), {});
  std::unique_ptr<Device> gpu;
  std::thread([&] { (gpu = open_gpu(shared, 1))->test({}); }).join();
  EXPECT_NO_THROW(gpu.reset());  // the emulator aborts if GPU 0 is still current
}

}  // namespace
}  // namespace nqueens::split
