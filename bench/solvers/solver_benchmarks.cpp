// Each solver on each of its kernels, on one thread, and the vector solver's kernel on its own.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "nqueens/core/bits.hpp"
#include "nqueens/known.hpp"
#include "nqueens/operations/solvers.hpp"
#include "nqueens/solvers/vector/search.hpp"
#include "support/threads.hpp"

namespace {

using namespace nqueens;

// Times a function that counts the open board of the benchmark's size.
template <class Counter>
void time_count(benchmark::State& state, const Counter& counter) {
  const Count known = known_counts(static_cast<int>(state.range())).all.value();
  support::with_threads(1, [&] {
    for ([[maybe_unused]] auto iteration : state)
      if (counter() != known) return state.SkipWithError("wrong count");
  });
  state.counters["solutions"] = {static_cast<double>(known),
                                 benchmark::Counter::kIsIterationInvariantRate};
}

void time_solver(benchmark::State& state, const Solver* solver, const support::Isa& isa) {
  time_count(state, [&] {
    const auto plan = solver->make_plan(Board(static_cast<int>(state.range())), isa);
    Count total = 0;
    for (Unit unit = 0; unit < plan->units(); ++unit) total += plan->count(unit, {});
    return total;
  });
}

// The whole board in one search: no symmetry, no units.
void time_vector_kernel(benchmark::State& state, const support::Isa& isa) {
  const auto size = static_cast<int>(state.range());
  vector::FreeRows rows;
  for (int row = 0; row < size; ++row)
    rows.push_back({row, static_cast<std::uint32_t>(first_bits(size))});
  time_count(state, [&] { return vector::count_completions(rows, isa, {}); });
}

template <class Function, class... Args>
auto* add_case(const std::string& name, Function function, Args... args) {
  return benchmark::RegisterBenchmark(name.c_str(), function, args...)
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) {
  for (const Solver& solver : solvers()) {
    if (solver.plan_version > 1) continue;  // it has the same kernels
    for (const support::Isa& isa : support::supported_isas()) {
      if (!solver.vectorised && isa.family != "scalar") continue;
      auto* sizes =
          add_case(fmt::format("{}/{}", solver.name, isa.kernel), time_solver, &solver, isa);
      sizes->Arg(12);
      if (solver.vectorised) sizes->Arg(16);
    }
  }
  for (const support::Isa& isa : support::supported_isas())
    add_case(fmt::format("vector_kernel/{}", isa.kernel), time_vector_kernel, isa)->Arg(13);

  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
