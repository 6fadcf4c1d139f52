#include "nqueens/run/job.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/machine.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

void fit_memory(const Job& job, std::uint64_t limit) {
  if (limit == 0) limit = support::available_memory();
  job.plan->fit_memory(limit, job.threads);
  const Memory memory = job.plan->memory();
  const std::uint64_t need = memory.with_threads(job.threads);
  if (need <= limit) return;
  const std::string way_out =
      memory.with_threads(1) <= limit
          ? fmt::format("use --threads {} or fewer", (limit - memory.shared) / memory.per_thread)
          : "allow more, or use --solver bitmask";
  support::refuse("too little memory: {} needs {} for N = {} at --threads {}, and may use {}; {}",
                  job.solver->name, support::format_bytes(need), job.board.size(), job.threads,
                  support::format_bytes(limit), way_out);
}

}  // namespace

Job prepare_job(const Board& board, const CountOptions& options) {
  const Solver& solver = choose_solver(options.solver, board);
  const support::Isa wanted = support::choose_isa(options.isa);
  const support::Isa isa = solver.vectorised ? wanted : support::choose_isa("scalar");
  const int threads = support::resolve_threads(options.threads);
  Job job{.board = board,
          .solver = &solver,
          .isa = isa,
          .threads = solver.threaded ? threads : 1,
          .plan = solver.make_plan(board, isa)};
  fit_memory(job, options.memory);
  return job;
}

}  // namespace nqueens
