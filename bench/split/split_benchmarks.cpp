// The stages of the split solver, on families of N = 24. An item is a placement made, a cell
// joined, or a load of 64 bytes. `loads` is the limit that the CPU sets on visits.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <random>

#include "nqueens/solvers/split/joins/joins.hpp"
#include "nqueens/solvers/split/walk/tuning.hpp"
#include "support/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "split_benchmarks.cpp"
#include <hwy/foreach_target.h>

#include "nqueens/solvers/split/families/planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::split::HWY_NAMESPACE {

// Nothing but the loads of visits, and an OR for each.
void load_planes(const Plane* planes, const std::uint16_t* picks, std::size_t count, Plane& out) {
  Words even = hn::Zero(kWords), odd = even;
  const auto both = [&](std::size_t i, int v) HWY_ATTR {
    const std::uint64_t* words = planes->words.data() + v * kWordsPerVector;
    return hn::And(hn::Load(kWords, words + picks[i]), hn::Load(kWords, words + picks[i + 1]));
  };
  for (std::size_t i = 0; i < count; i += 8) {
    for (int v = 0; v < kVectorsPerPlane; ++v) {
      even = hn::Or(even, hn::Or(both(i, v), both(i + 2, v)));
      odd = hn::Or(odd, hn::Or(both(i + 4, v), both(i + 6, v)));
    }
  }
  store(hn::Or(even, odd), out, 0);
}

}  // namespace nqueens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::split {
HWY_EXPORT(load_planes);

namespace {

constexpr int kColumns = 12;

// Streamed and sliced rows, by the number of queens in each.
std::pair<Half, Half> rows_of(int queens) {
  return queens == 6   ? std::pair(0x9a5, 0x56a)
         : queens == 7 ? std::pair(0xa6d, 0x5b9)
                       : std::pair(0xdb5, 0xb6d);
}

RowMasks open_rows() {
  RowMasks allowed;
  allowed.fill(first_bits(kColumns));
  return allowed;
}

Lists family(Half rows) {
  const std::vector<Half> sets = subsets(kColumns, std::popcount(rows));
  Lists lists;
  generate(Family(rows, open_rows()), sets, {0, static_cast<int>(sets.size())}, SIZE_MAX, lists,
           {});
  return lists;
}

// Times join(join, table), on a table of these lists.
template <class Action>
void time_join(benchmark::State& state, const support::Isa& isa, ListRange lists, Action action) {
  JoinScratch scratch;
  const std::stop_token never;
  Table table;
  table.reshape(lists, lists);
  table.clear();
  for ([[maybe_unused]] auto turn : state) action(Join{isa, {0, -1}, scratch, never}, table);
  state.SetItemsProcessed(state.iterations() * lists.size() * lists.size());
}

void time_dense_join(benchmark::State& state, const support::Isa& isa, int queens) {
  const Stream stream(family(rows_of(queens).first), open_rows());
  Lists lists = family(rows_of(queens).second);
  const Slices slices = slice(isa, lists, {});
  time_join(state, isa, slices.range,
            [&](const Join& join, Table& table) { dense_join(stream, slices, join, table); });
}

void time_sparse_join(benchmark::State& state, const support::Isa& isa, int queens) {
  const Cover stream = make_cover(isa, family(rows_of(queens).first), 1, {});
  const Cover slices = make_cover(isa, family(rows_of(queens).second), Tuning().weak_share, {});
  time_join(state, isa, slices.range, [&](const Join& join, const Table& table) {
    benchmark::DoNotOptimize(sparse_join(stream, slices, join, table));
  });
}

void time_loads(benchmark::State& state, const support::Isa& isa) {
  const Buffer<Plane> planes(1800, Plane{});  // as many as two parts of three queens have
  std::vector<std::uint16_t> picks(1 << 14);
  std::mt19937 random(1);
  for (std::uint16_t& pick : picks) pick = random() % planes.size() * kPlaneWords;
  Plane out;
  for ([[maybe_unused]] auto turn : state) {
    SUPPORT_DISPATCH(isa, load_planes)(planes.data(), picks.data(), picks.size(), out);
    benchmark::DoNotOptimize(out);
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(picks));
}

void time_building(benchmark::State& state, const std::function<void(Lists&)>& finish) {
  std::int64_t placements = 0;
  for ([[maybe_unused]] auto turn : state) {
    Lists lists = family(rows_of(7).second);
    placements += std::ssize(lists.placements.diagonals);
    finish(lists);
  }
  state.SetItemsProcessed(placements);
}

template <class... Args>
void add(const std::string& name, Args... args) {
  benchmark::RegisterBenchmark(("split/" + name).c_str(), args...)->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace nqueens::split

int main(int argc, char** argv) {
  using namespace nqueens::split;
  add("generate", time_building, [](Lists& lists) { benchmark::DoNotOptimize(lists); });
  for (const nqueens::support::Isa& isa : nqueens::support::supported_isas()) {
    add(fmt::format("generate_and_slice/{}", isa.kernel), time_building,
        [isa](Lists& lists) { benchmark::DoNotOptimize(slice(isa, lists, {})); });
    add(fmt::format("generate_and_cover/{}", isa.kernel), time_building,
        [isa](Lists& lists) { benchmark::DoNotOptimize(make_cover(isa, lists, 1, {})); });
    add(fmt::format("loads/{}", isa.kernel), time_loads, isa);
    for (const int queens : {6, 7})
      add(fmt::format("dense_join/{}/{}+{}", isa.kernel, queens, queens), time_dense_join, isa,
          queens);
    for (const int queens : {7, 8})
      add(fmt::format("sparse_join/{}/{}+{}", isa.kernel, queens, queens), time_sparse_join, isa,
          queens);
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
#endif
