#include "nqueens/measure/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "nqueens/cli/board_options.hpp"
#include "nqueens/cli/commands.hpp"
#include "nqueens/run/job.hpp"
#include "support/cli/common.hpp"
#include "support/cli/interrupt.hpp"
#include "support/cli/json.hpp"
#include "support/cli/output.hpp"
#include "support/cli/progress.hpp"
#include "support/format.hpp"
#include "support/machine.hpp"
#include "support/parse.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens::cli {
namespace {

using namespace support::cli;
using measure::Interval;
using support::format_duration;

constexpr double kNotableOverrun = 1.2;

struct Request {
  std::optional<int> size;
  BoardOptions constraints;
  CountOptions options;
  measure::SamplingOptions sampling;
  bool json = false;
};

void print_json(const Job& job, const measure::Forecast& forecast, double seconds) {
  const auto whole = [](double count) {
    return std::isfinite(count) ? Json(fmt::format("{:.0f}", count)) : Json();
  };
  Json()
      .set("n", job.board.size())
      .set("core_seconds", forecast.core_seconds.value)
      .set("core_seconds_low", forecast.core_seconds.low)
      .set("core_seconds_high", forecast.core_seconds.high)
      .set("wall_seconds", forecast.wall_seconds.value)
      .set("count_estimate", whole(forecast.count.value))
      .set("count_estimate_low", whole(forecast.count.low))
      .set("count_estimate_high", whole(forecast.count.high))
      .set("memory_bytes", forecast.memory)
      .set("units_total", std::uint64_t{job.plan->units()})
      .set("draws", std::uint64_t{forecast.draws})
      .set("solver", job.solver->name)
      .set("isa", job.isa.family)
      .set("threads", forecast.threads)
      .set("seconds", seconds)
      .print();
}

void print_line(std::string_view label, const Interval& interval, std::string (*format)(double)) {
  const std::string range =
      std::isfinite(interval.high)
          ? fmt::format("95%: {} to {}", format(interval.low), format(interval.high))
          : "the sample is too small to bound it";
  print("{:<11}{} ({})\n", label, format(interval.value), range);
}

void print_table(const Job& job, const measure::Forecast& forecast) {
  print("solver     {} ({}), {} units\nthreads    {}\n", job.solver->name, job.isa.family,
        job.plan->units(), forecast.threads);
  print_line("core time", forecast.core_seconds, format_duration);
  print_line("wall time", forecast.wall_seconds, format_duration);
  print_line("count", forecast.count, [](double count) { return fmt::format("{:.4g}", count); });
  print("memory     {}\n", support::format_bytes(forecast.memory));
}

Exit run(const Request& request) {
  const Board board = request.constraints.board(request.size);
  const Interrupt interrupt;
  const support::Stopwatch clock;

  // Threads past the cores would only slow each other's samples.
  const int threads = support::resolve_threads(request.options.threads);
  CountOptions options = request.options;
  options.threads = std::min(threads, support::available_threads());
  const Job job = prepare_job(board, options);

  measure::Forecast forecast;
  try {
    ProgressBar bar("sampling", "draws");
    measure::SamplingOptions sampling = request.sampling;
    sampling.threads = job.threads;
    sampling.stop = interrupt.token();
    sampling.on_progress = [&](double share, std::size_t draws) { bar.update(share, draws); };
    forecast = measure::forecast(*job.plan, job.solver->threaded ? threads : 1, sampling);
  } catch (const Stopped&) {
    error("{}: the sample is not finished, so there is no estimate", interrupt.cause());
    return Exit::kIncomplete;
  }

  const double seconds = clock.seconds();
  if (request.json)
    print_json(job, forecast, seconds);
  else
    print_table(job, forecast);
  flush();
  note("projected from {} draws in {}", forecast.draws, format_duration(seconds));
  if (seconds > kNotableOverrun * request.sampling.seconds)
    note("that overran --seconds, since this board cannot be sampled in less");
  if (forecast.threads > job.threads)
    note("the wall time is for {} cores like these; this process may use {}", forecast.threads,
         job.threads);
  return Exit::kDone;
}

}  // namespace

void add_estimate_command(Program& program) {
  auto request = std::make_shared<Request>();
  Command command =
      program.command("estimate", "Project a count's time, memory and result from a sample",
                      {"nqueens estimate 24", "nqueens estimate 27 --threads 192 --seconds 60"});
  command.number("N", "", "The board's size", request->size, kBoardSizes)
      .option("--seconds", "TIME", "How long to sample, such as 0.5, 30 or 5m (default: 5)",
              [request](const std::string& text) {
                request->sampling.seconds = support::parse_duration(text, "--seconds");
              })
      .number("--seed", "S", "Picks the sample (default: 0)", request->sampling.seed, {});
  add_solver_option(command, request->options.solver);
  request->constraints.add_to(command);
  add_threads_option(command, request->options.threads);
  add_isa_option(command, request->options.isa);
  add_json_flag(command, request->json);
  command.action([request] { return run(*request); });
}

}  // namespace nqueens::cli
