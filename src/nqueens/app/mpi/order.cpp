#include "nqueens/app/mpi/order.hpp"

#include "nqueens/operations/solvers.hpp"
#include "support/build.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens::mpi {

std::string write_order(const Job& job, const CountOptions& asked) {
  return fmt::format("{}\n{}\n{}\n{}\n{}", support::build_name(),
                     ledger::problem_text(ledger::problem_of(job)), asked.isa, asked.threads,
                     asked.memory);
}

Job read_order(std::string_view order, const World& world) {
  const auto lines = support::split(order, '\n');
  const auto problem = lines.size() == 5 ? ledger::parse_problem(lines[1]) : std::nullopt;
  if (!problem || lines[0] != support::build_name())
    support::refuse("it runs another build than rank 0; install the same one on every machine");
  const CountOptions asked{.isa = std::string(lines[2]),
                           .threads = static_cast<int>(
                               support::parse_number(lines[3], "threads", 0, support::kMaxThreads)),
                           .memory = support::parse_number(lines[4], "memory", 0, UINT64_MAX)};
  return job_for(*problem, "the job of rank 0", world.local_options(asked));
}

}  // namespace nqueens::mpi
