// The one interface between the solvers and all that runs them.
//
//   Board -> Plan (numbered units) -> runner (oneTBB, and GPUs) -> 128-bit total
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "nqueens/core/stop.hpp"
#include "nqueens/count.hpp"
#include "support/simd/isa.hpp"
#include "support/stopwatch.hpp"

namespace nqueens {

using Unit = std::uint32_t;
constexpr Unit kMaxUnits = 10'000'000;

// Unbiased estimates of one unit's subtotal and of its time on one thread.
struct Sample {
  double count = 0;
  double seconds = 0;
  double saved_seconds = 0;  // by its neighbours in a whole count. On its own it takes that too
};

// Some of a subtotal, and the core time that it took.
struct Work {
  Count count = 0;
  double seconds = 0;

  void operator+=(const Work& more) {
    count += more.count;
    seconds += more.seconds;
  }
};

// A node is a queen that a search puts on the board, to see what follows.
struct Searched {
  Count solutions = 0, nodes = 0;
};

// Some of a unit's solutions, as the kernels count them and as the plain search does.
struct SpotCheck {
  Count fast = 0, plain = 0;
};

// Told, from any thread, that about this much more of a unit is done, from 0 to 1.
using OnAdvance = std::function<void(double share)>;

struct Memory {
  std::uint64_t shared = 0;
  std::uint64_t per_thread = 0;

  std::uint64_t with_threads(int threads) const { return shared + per_thread * threads; }
};

// A small random part of a unit, and what a GPU found for it.
struct Probe {
  Unit unit;
  std::uint64_t seed, sum;
};

// A subtotal that is not trusted yet.
struct Unchecked {
  Count subtotal = 0;
  std::optional<Probe> probe = {};  // none if the unit took no work
};

// A GPU's way to count the units of a plan. One thread at a time may use it, and several may share
// a GPU. Each call throws DeviceFailure, or Stopped.
class Device {
 public:
  virtual ~Device() = default;

  // Holds some fixed work to the CPU.
  virtual void test(const std::stop_token& stop) = 0;

  // The seed picks the part to check.
  virtual Unchecked count(Unit unit, std::uint64_t seed, const std::stop_token& stop) = 0;

  // Whether the CPU finds the same, and this GPU still does. The latter shows a lasting fault that
  // began after the probe, and has spoilt later work. It takes under a second.
  virtual bool confirms(const Probe& probe) = 0;

  // As Plan::sample.
  virtual Sample sample(Unit unit, std::uint64_t seed, double seconds,
                        const std::stop_token& stop) = 0;
};

// A board cut into units whose subtotals sum to its count. The units, their numbers and their
// subtotals depend on the board and the solver alone, never on threads, ISA, device or memory:
// ledgers store them. This is all that a GPU, or a dealer of units, sees of a plan.
class Units {
 public:
  virtual ~Units() = default;

  // At most kMaxUnits. A board without solutions may have none.
  virtual Unit units() const = 0;

  // How many consecutive units are quicker to count together than apart.
  virtual Unit batch() const { return 1; }

  // The expected time of a unit, above zero, on a scale of the plan's own. The same on every ISA.
  virtual double cost(Unit /*unit*/) const { return 1; }

  // A device must not outlive its units. Throws DeviceFailure.
  virtual bool suits_gpus() const { return false; }
  virtual std::unique_ptr<Device> open_gpu(int /*index*/) const { return nullptr; }
};

// The units, and how the CPU counts them. Making a plan is quick, and any thread may call any
// method.
class Plan : public Units {
 public:
  // A unit's subtotal. It may spread over the current oneTBB arena. Throws Stopped.
  virtual Count count(Unit unit, const std::stop_token& stop) const = 0;

  // A long unit comes in portions, whose counts sum to its subtotal. Threads count them side by
  // side.
  virtual int portions(Unit /*unit*/) const { return 1; }

  virtual Work count_portion(Unit unit, int /*portion*/, const std::stop_token& stop) const {
    const support::Stopwatch clock;
    return {count(unit, stop), clock.seconds()};
  }

  // The same subtotal from its definition, by a plain method that shares no kernel with count().
  virtual Count recount(Unit unit, const std::stop_token& stop) const = 0;

  // For a recount that is too long to wait for in silence. Its cost has a scale of its own.
  virtual double recount_cost(Unit unit) const { return cost(unit); }

  virtual Work recount_with_progress(Unit unit, const OnAdvance& /*advance*/,
                                     const std::stop_token& stop) const {
    const support::Stopwatch clock;
    return {recount(unit, stop), clock.seconds()};
  }

  // Counts a random part of a unit both ways, on one thread, in seconds at most.
  virtual SpotCheck spot_check(Unit unit, std::uint64_t /*seed*/,
                               const std::stop_token& stop) const {
    return {count(unit, stop), recount(unit, stop)};
  }

  // Works on some of a unit at random, on one thread, for roughly `seconds` at most.
  virtual Sample sample(Unit unit, std::uint64_t seed, double seconds,
                        const std::stop_token& stop) const = 0;

  // The nodes that it took to make the plan, or nothing if the solver searches no tree. And those
  // that count() meets in a unit, from a search of its own.
  virtual std::optional<Count> nodes_above_units() const { return std::nullopt; }
  virtual Count nodes_in(Unit /*unit*/, const std::stop_token& /*stop*/) const { return 0; }

  // Bounds on what counting and recounting need.
  virtual Memory memory() const { return {}; }
  virtual Memory recount_memory() const { return {}; }

  // Gives up speed, if it must and can, to stay within `limit` bytes. Comes before any counting.
  virtual void fit_memory(std::uint64_t /*limit*/, int /*threads*/) {}

  // Makes count() reach the same subtotals by other steps, if it can. Comes before any counting.
  virtual void change_route() {}
};

// One way to count, and one definition of its units. Its name and plan version are its key.
struct Solver {
  std::string_view name;
  int plan_version = 0;  // ledgers store it. Zero: it serves no ledgers
  int max_size = 0;
  bool threaded = true, vectorised = false;
  std::unique_ptr<Plan> (*make_plan)(const Board&, const support::Isa&) = nullptr;
};

}  // namespace nqueens
