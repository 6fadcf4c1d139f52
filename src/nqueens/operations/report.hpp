// What the operations have in common. Each takes plain options, returns a plain report, and throws
// the errors of support/error.hpp. Its options hold a stop token, and a stop is never an exception:
// the report then says kIncomplete, and holds what was done.
#pragma once

#include <string>

#include "nqueens/run/job.hpp"

namespace nqueens {

enum class Outcome {
  kDone,
  kFailed,      // a check found a fault
  kIncomplete,  // it was stopped, or units are missing
};

// What ran.
struct Setting {
  std::string solver, isa;
  int threads = 0, plan = 0;

  bool operator==(const Setting&) const = default;
};

inline Setting setting_of(const Job& job) {
  return {std::string(job.solver->name), std::string(job.isa.family), job.threads,
          job.solver->plan_version};
}

}  // namespace nqueens
