#include "nqueens/operations/estimate.hpp"

#include <cmath>

#include "nqueens/app/options.hpp"
#include "nqueens/app/report.hpp"

namespace nqueens::app {
namespace {

using support::format_duration;

constexpr double kNotableOverrun = 1.2;

struct Arguments {
  std::optional<int> size;
  BoardOptions constraints;
  CountOptions options;
  SamplingOptions sampling;
  bool json = false;
};

void print_json(const Board& board, const EstimateReport& report) {
  const Forecast& forecast = report.forecast;
  const auto whole = [](double count) {
    return std::isfinite(count) ? Json(fmt::format("{:.0f}", count)) : Json();
  };
  Json json;
  json.set("n", board.size())
      .set("core_seconds", forecast.core_seconds.value)
      .set("core_seconds_low", forecast.core_seconds.low)
      .set("core_seconds_high", forecast.core_seconds.high)
      .set("wall_seconds", forecast.wall_seconds.value)
      .set("count_estimate", whole(forecast.count.value))
      .set("count_estimate_low", whole(forecast.count.low))
      .set("count_estimate_high", whole(forecast.count.high))
      .set("memory_bytes", report.memory)
      .set("units_total", std::uint64_t{report.units})
      .set("draws", std::uint64_t{forecast.draws});
  add_keys(json, report.setting).set("seconds", report.seconds).print();
}

void print_line(std::string_view label, const Interval& interval, std::string (*format)(double)) {
  const std::string range =
      std::isfinite(interval.high)
          ? fmt::format("95%: {} to {}", format(interval.low), format(interval.high))
          : "the sample is too small to bound it";
  print("{:<11}{} ({})\n", label, format(interval.value), range);
}

void print_table(const EstimateReport& report) {
  const Forecast& forecast = report.forecast;
  print("solver     {} ({}), {} units\nthreads    {}\n", report.setting.solver, report.setting.isa,
        report.units, report.setting.threads);
  print_line("core time", forecast.core_seconds, format_duration);
  print_line("wall time", forecast.wall_seconds, format_duration);
  print_line("count", forecast.count, [](double count) { return fmt::format("{:.4g}", count); });
  print("memory     {}\n", support::format_bytes(report.memory));
}

Exit run(const Arguments& given) {
  const Board board = given.constraints.board(given.size);
  const Interrupt interrupt;
  std::optional<ProgressBar> bar(std::in_place, "sampling", "draws");
  SamplingOptions sampling = given.sampling;
  sampling.stop = interrupt.token();
  sampling.on_progress = [&](double share, std::size_t draws) { bar->update(share, draws); };
  const EstimateReport report = estimate(board, given.options, sampling);
  bar.reset();
  if (report.outcome != Outcome::kDone) {
    error("{}: the sample is not finished, so there is no estimate", interrupt.cause());
    return Exit::kIncomplete;
  }

  given.json ? print_json(board, report) : print_table(report);
  flush();
  note("projected from {} draws in {}", report.forecast.draws, format_duration(report.seconds));
  if (report.seconds > kNotableOverrun * sampling.seconds)
    note("that overran --seconds, since this board cannot be sampled in less");
  if (report.setting.threads > report.sampling_threads)
    note("the wall time is for {} cores like these; this process may use {}",
         report.setting.threads, report.sampling_threads);
  return Exit::kDone;
}

}  // namespace

void add_estimate_command(Program& program) {
  auto given = std::make_shared<Arguments>();
  Command command =
      program.command("estimate", "Project a count's time, memory and result from a sample",
                      {"nqueens estimate 24", "nqueens estimate 27 --threads 192 --seconds 60"});
  command.number("N", "", "The board's size", given->size, kBoardSizes)
      .option("--seconds", "TIME", "How long to sample, such as 0.5, 30 or 5m (default: 5)",
              [given](const std::string& text) {
                given->sampling.seconds = support::parse_duration(text, "--seconds");
              })
      .number("--seed", "S", "Picks the sample (default: 0)", given->sampling.seed, {});
  add_solver_option(command, given->options.solver);
  given->constraints.add_to(command);
  add_threads_option(command, given->options.threads);
  add_isa_option(command, given->options.isa);
  add_json_flag(command, given->json);
  command.action([given] { return run(*given); });
}

}  // namespace nqueens::app
