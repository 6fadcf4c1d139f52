// A campaign of more machines than there are, on the real Claimant and a virtual clock.
//
//   simulate_campaign N CORE-HOURS WORKERS MICROSECONDS-PER-FILE [SEED]
//
// The units and their costs are the plan's, and each takes from half to twice its expected time.
// Workers have 4 to 128 cores of unequal speed. A tenth are killed and a fifth join late. A look
// costs the given time for each file that it reads, and sees the folder as it was when it began. A
// worker's threads share one unit at a time, which is optimistic for a unit of few parts.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <functional>
#include <numeric>
#include <queue>

#include "nqueens/operations/solvers.hpp"
#include "nqueens/run/claims.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace {

using namespace nqueens;

constexpr double kNever = 1e300, kSecondsPerRecord = 1e-6;

struct Machine {
  double cores = 0, joins = 0, dies = kNever;
  std::optional<Claimant> claimant = {};
  std::shared_ptr<const Claim> claim = {};
  std::size_t records_read = 0;
  std::optional<Unit> unit = {};
  double unit_began = 0, look_began = 0, next_look = 0;
  bool is_looking = false;
  std::vector<Claimant::Sighting> sightings = {};
};

class Simulation {
 public:
  Simulation(const Plan& plan, double core_seconds, int workers, double file_seconds,
             std::uint64_t seed)
      : batch_(plan.batch()), file_seconds_(file_seconds), random_(seed), machines_(workers) {
    for (const Unit unit : all_units(plan)) {
      costs_.push_back(plan.cost(unit));
      seconds_.push_back(costs_.back() * std::exp2(uniform(-1, 1)));
    }
    const double scale = core_seconds / std::reduce(seconds_.begin(), seconds_.end());
    for (double& seconds : seconds_) seconds *= scale;
    is_done_.resize(costs_.size());

    double cores = 0;
    for (Machine& machine : machines_) cores += machine.cores = std::exp2(uniform(2, 7));
    const double span = core_seconds / cores;
    for (std::size_t i = 0; i < machines_.size(); ++i) {
      Machine& machine = machines_[i];
      machine.joins = machine.next_look = uniform(0, i % 5 == 4 ? span : 10);
      if (i % 10 == 1) machine.dies = uniform(machine.joins, 1.2 * span);
      events_.emplace(machine.joins, i, Step::kBeginLook);
    }
    ideal_ = ideal_time(core_seconds);
  }

  void run() {
    while (units_done_ < costs_.size()) {
      const auto [time, index, step] = events_.top();
      events_.pop();
      now_ = time;
      Machine& machine = machines_[index];
      if (now_ >= machine.dies) continue;
      if (step == Step::kBeginLook && now_ == machine.next_look) begin_look(index);
      if (step == Step::kEndLook) end_look(index);
      if (step == Step::kEndUnit) end_unit(index);
    }
  }

  void print(int size) const {
    double alive = 0, twice = twice_;
    for (const Machine& machine : machines_) {
      const double end = std::min(now_, machine.dies);
      alive += std::max(0.0, end - machine.joins);
      if (machine.unit) twice += (end - machine.unit_began) * machine.cores;
    }
    fmt::print(R"({{"simulation":true,"n":{},"workers":{},"seconds":{:.0f},"over_ideal":{:.4f},)"
               R"("done_twice":{:.4f},"looking":{:.4f}}})"
               "\n",
               size, machines_.size(), now_, now_ / ideal_ - 1,
               twice / std::reduce(seconds_.begin(), seconds_.end()), looking_ / alive);
  }

 private:
  enum class Step { kBeginLook, kEndLook, kEndUnit };
  using Event = std::tuple<double, std::size_t, Step>;

  double uniform(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  // When all would be done if no machine ever waited, and no work were lost.
  double ideal_time(double core_seconds) const {
    double early = 0, late = core_seconds;
    while (late - early > 1e-6 * late) {
      const double time = std::midpoint(early, late);
      double done = 0;
      for (const Machine& machine : machines_)
        done += machine.cores * std::max(0.0, std::min(time, machine.dies) - machine.joins);
      (done < core_seconds ? early : late) = time;
    }
    return late;
  }

  void begin_look(std::size_t index) {
    Machine& machine = machines_[index];
    if (std::exchange(machine.is_looking, true)) return;
    if (!machine.claimant) machine.claimant.emplace(costs_, batch_, 1, random_());
    machine.sightings.clear();
    for (std::size_t other = 0; other < machines_.size(); ++other)
      if (other != index && machines_[other].claim)
        machine.sightings.push_back({other, machines_[other].claim});
    // A claim and a ledger for each other worker, its own claim, and the quiet ledgers.
    const auto files = static_cast<double>(2 * machine.sightings.size() + 34);
    const auto records = static_cast<double>(records_.size() - machine.records_read);
    while (machine.records_read < records_.size())
      machine.claimant->note_done(records_[machine.records_read++]);
    const double seconds = files * file_seconds_ + records * kSecondsPerRecord;
    looking_ += seconds;
    machine.look_began = now_;
    events_.emplace(now_ + seconds, index, Step::kEndLook);
  }

  void end_look(std::size_t index) {
    Machine& machine = machines_[index];
    auto [claim, pause, dead] = machine.claimant->decide(
        {machine.look_began, now_ - machine.look_began, machine.sightings, !machine.unit});
    machine.claim = std::make_shared<Claim>(std::move(claim));
    for (const std::uint64_t other : dead) machines_[other].claim.reset();
    machine.is_looking = false;
    events_.emplace(machine.next_look = now_ + pause, index, Step::kBeginLook);
    if (!machine.unit) begin_unit(index);
  }

  void begin_unit(std::size_t index) {
    Machine& machine = machines_[index];
    machine.unit = machine.claimant->take();
    machine.unit_began = now_;
    if (machine.unit)
      events_.emplace(now_ + seconds_[*machine.unit] / machine.cores, index, Step::kEndUnit);
  }

  void end_unit(std::size_t index) {
    Machine& machine = machines_[index];
    const Unit unit = machine.unit.value_or(0);
    machine.claimant->finish(unit);
    records_.push_back(unit);
    if (is_done_[unit])
      twice_ += seconds_[unit];
    else
      ++units_done_;
    is_done_[unit] = true;
    begin_unit(index);
    if (!machine.unit) begin_look(index);
  }

  Unit batch_;
  double file_seconds_;
  std::mt19937_64 random_;
  std::vector<Machine> machines_;
  std::vector<double> costs_, seconds_;  // by unit: as expected, and on one core
  std::vector<bool> is_done_;
  std::vector<Unit> records_;  // of all ledgers, in the order of their writing
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::size_t units_done_ = 0;
  double now_ = 0, ideal_ = 0, twice_ = 0, looking_ = 0;
};

void run(std::span<char*> arguments) {
  using support::parse_number;
  if (arguments.size() != 4 && arguments.size() != 5)
    support::refuse("usage: simulate_campaign N CORE-HOURS WORKERS MICROSECONDS-PER-FILE [SEED]");
  const auto amount = [&](int index, const char* name) {
    return static_cast<double>(parse_number(arguments[index], name, 1, 1'000'000'000));
  };
  const Board board(static_cast<int>(parse_number(arguments[0], "N", 4, 32)));
  const Job job = job_for(board, {.threads = 1, .memory = UINT64_MAX});
  Simulation simulation(*job.plan, 3600 * amount(1, "CORE-HOURS"),
                        static_cast<int>(parse_number(arguments[2], "WORKERS", 1, 10'000)),
                        1e-6 * amount(3, "MICROSECONDS-PER-FILE"),
                        arguments.size() == 5 ? parse_number(arguments[4], "SEED", 0, 1000) : 0);
  simulation.run();
  simulation.print(board.size());
}

}  // namespace

int main(int argc, char** argv) try {
  run(std::span(argv, argc).subspan(1));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "simulate_campaign: %s\n", error.what());
  return 2;
}
