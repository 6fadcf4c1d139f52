// A simulation of a count on more cores than the machine has.
//
//   simulate_workers SOLVER N SECONDS WORKERS...
//
// It samples units for SECONDS, and gives every unit its cost times the pace of a random draw.
// Workers then take its portions in the runner's own order. That shows what is lost to uneven
// portions at the end of a run, and nothing of waits for a tile, shared caches or memory bandwidth.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <functional>
#include <queue>
#include <random>
#include <span>
#include <vector>

#include "nqueens/operations/estimate.hpp"
#include "nqueens/operations/solvers.hpp"
#include "nqueens/run/share.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace {

using namespace nqueens;

constexpr int kTrials = 21;

// The share of the workers' time, up to the end of the last unit, that they spend counting.
double simulate(const Plan& plan, std::span<const Unit> order, std::span<const double> paces,
                int workers, std::mt19937_64& random) {
  const std::vector<double> starts(workers);
  std::priority_queue free_at(starts.begin(), starts.end(), std::greater<>());
  double busy = 0, end = 0;
  for (const Unit unit : order) {
    const double seconds = plan.cost(unit) * paces[random() % paces.size()];
    const int portions = plan.portions(unit);
    for (int portion = 0; portion < portions; ++portion) {
      const double finish = free_at.top() + seconds / portions;
      free_at.pop();
      free_at.push(finish);
      end = std::max(end, finish);
    }
    busy += seconds;
  }
  return busy / (end * workers);
}

void run(std::span<char*> arguments) {
  if (arguments.size() < 4) support::refuse("usage: simulate_workers SOLVER N SECONDS WORKERS...");
  const Board board(static_cast<int>(support::parse_number(arguments[1], "N", 4, Board::kMaxSize)));
  const double seconds = support::parse_duration(arguments[2], "SECONDS");
  std::vector<int> worker_counts;
  for (const char* text : arguments.subspan(3))
    worker_counts.push_back(
        static_cast<int>(support::parse_number(text, "WORKERS", 1, support::kMaxThreads)));

  const Job job = job_for(board, {.solver = arguments[0]});
  const Plan& plan = *job.plan;
  std::vector<double> paces;
  for (const Draw& draw : draw_units(plan, {.seconds = seconds, .threads = job.threads}))
    paces.push_back(draw.sample.seconds / plan.cost(draw.unit));

  std::mt19937_64 random;
  for (const int workers : worker_counts) {
    const std::vector<Unit> order = schedule(plan, all_units(plan), workers);
    std::vector<double> efficiencies(kTrials);
    for (double& one : efficiencies) one = simulate(plan, order, paces, workers, random);
    std::ranges::sort(efficiencies);
    fmt::print(R"({{"simulation":true,"solver":"{}","n":{},"units_total":{},"draws":{},)"
               R"("workers":{},"efficiency":{:.4f},"efficiency_worst":{:.4f}}})"
               "\n",
               job.solver->name, board.size(), plan.units(), paces.size(), workers,
               efficiencies[kTrials / 2], efficiencies.front());
  }
}

}  // namespace

int main(int argc, char** argv) try {
  run(std::span(argv, argc).subspan(1));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "simulate_workers: %s\n", error.what());
  return 2;
}
