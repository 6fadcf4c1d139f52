// The self-test that the program carries, for the very CPU and compiler that it has met.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "nqueens/run/solvers.hpp"

namespace nqueens::measure {

// One question, and the answer that it must get.
struct Case {
  int size = 0;
  std::function<std::vector<Count>()> expected, actual;  // both may throw Stopped
};

// Cases of one kind for one solver and kernel, by rising size.
struct Check {
  std::string name, solver;
  support::Isa isa;
  std::vector<Case> cases = {};
};

struct VerifyOptions {
  int max_size = 16;  // for the fastest solver; slower ones stop some sizes short
  int threads = 1;
  std::vector<support::Isa> isas = support::supported_isas();
  std::stop_token stop = {};
};

// Each solver on each kernel, against published counts and the reference solver.
std::vector<Check> solver_checks(std::span<const Solver> solvers, const VerifyOptions& options);

// The unique, symmetric, by-column and profile values.
std::vector<Check> breakdown_checks(const VerifyOptions& options);

// Runs the cases until one fails, and then says how.
std::optional<std::string> find_fault(const Check& check);

}  // namespace nqueens::measure
