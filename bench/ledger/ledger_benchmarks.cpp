// Opening a ledger must cost time and memory in proportion to its records, and adding a record
// next to nothing.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "nqueens/ledger/writer.hpp"

namespace nqueens::ledger {
namespace {

std::string scratch_path() {
  return std::filesystem::temp_directory_path() / fmt::format("nqueens-bench-{}.ledger", getpid());
}

Problem problem_with(Unit units) {
  return {.board = Board(28), .solver = "split", .plan_version = 1, .units = units};
}

// Scattered, as a run leaves them. The step is a prime, so it reaches every unit.
Record made_up_record(std::uint64_t index, Unit units) {
  return {.subtotal = 2'000'000'000'000 + index,
          .unit = static_cast<Unit>(index * 6'180'341 % units),
          .seconds = 1234.567891};
}

double peak_mebibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

void open_ledger(benchmark::State& state) {
  const auto units = static_cast<Unit>(state.range(0));
  const std::string path = scratch_path();
  {
    std::ofstream file(path, std::ios::binary);
    const Checksums checksums(problem_with(units));
    file << header(problem_with(units));
    for (Unit index = 0; index < units; ++index)
      file << checksums.sign(record_text(made_up_record(index, units)));
  }
  while (state.KeepRunning()) {
    Ledger ledger;
    File(path).read_into(ledger);
    if (!ledger.is_complete()) state.SkipWithError("records were lost");
  }
  std::filesystem::remove(path);
  state.SetItemsProcessed(state.iterations() * units);
  state.counters["peak_MiB"] = peak_mebibytes();
}

// All that a counting thread pays for each unit.
void add_record(benchmark::State& state) {
  const std::string path = scratch_path();
  Writer writer(path);
  writer.run(problem_with(kMaxUnits), {}, [&](const std::stop_token&) {
    for (std::uint64_t index = 0; state.KeepRunning(); ++index)
      writer.add(made_up_record(index, kMaxUnits));
  });
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace nqueens::ledger

int main(int argc, char** argv) {
  using namespace nqueens::ledger;
  benchmark::RegisterBenchmark("open_ledger", open_ledger)
      ->Arg(100'000)
      ->Arg(1'000'000)
      ->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("add_record", add_record);

  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
