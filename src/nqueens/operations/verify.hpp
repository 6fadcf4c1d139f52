// The self-test that the program carries, for the very CPU and compiler that it has met.
#pragma once

#include "nqueens/operations/solvers.hpp"
#include "nqueens/operations/total.hpp"

namespace nqueens {

// Subtotals of `split` on an open board that is too large to count whole.
struct PinnedUnits {
  int size, plan;
  std::vector<std::pair<Unit, std::uint64_t>> units;
};

std::vector<PinnedUnits> pinned_units();

// Questions of one kind for one solver and kernel, and how they went.
struct CheckResult {
  std::string name, solver;
  int plan = 0;
  support::Isa isa;
  int min_size = 0, max_size = 0;
  std::optional<std::string> fault;  // the first wrong answer
  double seconds = 0;
  std::string device = "cpu";
};

struct VerifyReport {
  Outcome outcome = Outcome::kIncomplete;
  int threads = 0;
  std::size_t planned = 0, failed = 0;
  std::vector<CheckResult> checks = {};  // those that ran
};

struct VerifyOptions {
  int max_size = 16;   // for the fastest solver; slower ones stop some sizes short
  bool large = false;  // adds the pinned units, on the first of `isas`
  int threads = 0;
  std::vector<support::Isa> isas = support::supported_isas();
  std::stop_token stop = {};
  std::function<void(const VerifyReport&)> on_check = {};  // the last in it is the new one
  SolverTable solvers = nqueens::solvers();
  std::string device = "auto";  // each GPU counts open boards by itself
};

// Holds each solver on each kernel to published counts and to the reference solver, and then the
// unique, symmetric, by-column and profile values.
VerifyReport verify(VerifyOptions options);

}  // namespace nqueens
