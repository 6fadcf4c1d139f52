// `estimate` prints what a count would take and give, and the line that submits it to Slurm.
#include "nqueens/operations/estimate.hpp"

#include <cmath>
#include <filesystem>

#include "nqueens/app/options.hpp"
#include "nqueens/app/report.hpp"
#include "nqueens/operations/solvers.hpp"

namespace nqueens::app {
namespace {

using support::format_duration;

constexpr double kNotableOverrun = 1.2;
constexpr std::uint64_t kProgramBytes = 512 << 20;  // on top, if a node has it: for the ledgers
constexpr Unit kUsualArraySize = 1001;

struct EstimateArguments {
  std::optional<int> size;
  BoardOptions constraints;
  CountOptions options;
  SamplingOptions sampling;
  std::optional<double> job_time;
  bool json = false;
};

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

// Those that say what to count, and how.
std::string count_arguments(const EstimateArguments& given, const Board& board) {
  const auto& [queens, blocked, file, diagonals] = given.constraints;
  std::string text = fmt::format("{}", board.size());
  for (const auto [row, column] : queens) text += fmt::format(" --place {},{}", row, column);
  for (const auto [row, column] : blocked) text += fmt::format(" --block {},{}", row, column);
  if (file) text += " --board=" + shell_word(*file);
  if (diagonals) text += fmt::format(" --diagonals {}", *diagonals);
  if (given.options.solver != "auto") text += " --solver " + given.options.solver;
  if (given.options.plan != 0) text += fmt::format(" --plan {}", given.options.plan);
  if (given.options.isa != "auto") text += " --isa " + given.options.isa;
  if (const Devices devices = choose_devices(given.options.device); !devices.gpus.empty())
    text += devices.cpu ? " --device all" : " --device gpu";  // Slurm numbers a job's GPUs anew
  return text;
}

std::string submit_line(const EstimateArguments& given, const Board& board, const Estimate& found,
                        const Sharding& sharding) {
  const std::string folder = fmt::format(
      "q{}{}", board.size(),
      board.is_open() ? "" : "-constrained-" + ledger::checksum_of({.board = board, .solver = ""}));
  const std::uint64_t node = given.options.memory, wanted = found.memory + kProgramBytes;
  const bool is_tight = node > 0 && node < wanted;
  const std::uint64_t mebibytes = ((is_tight ? node : wanted) + (1 << 20) - 1) >> 20;
  const auto minutes = static_cast<std::uint64_t>(std::ceil(*given.job_time / 60));
  return fmt::format(
      "scripts/slurm/submit {} {} --cpus-per-task={}{} --mem={}M --time={}:{:02}:00 -- {}{}",
      folder, sharding.shards, std::max(found.threads, found.gpus),
      found.gpus > 0 ? fmt::format(" --gpus-per-node={}", found.gpus) : "", mebibytes, minutes / 60,
      minutes % 60, count_arguments(given, board),
      is_tight ? fmt::format(" --memory {}M", mebibytes) : "");
}

void print_interval(std::string_view label, const Interval& interval,
                    std::string (*format)(double)) {
  const std::string range =
      std::isfinite(interval.high)
          ? fmt::format("95%: {} to {}", format(interval.low), format(interval.high))
          : "the sample is too small to bound it";
  print("{:<11}{} ({})\n", label, format(interval.value), range);
}

void print_estimate(const Estimate& found) {
  const auto& [solver, isa, threads, plan] = static_cast<const Setting&>(found);
  print("solver     {} ({}), {} units{}\nthreads    {}\n", solver, isa, found.units_total,
        plan > 1 ? fmt::format(" of plan {}", plan) : "", threads);
  if (threads > 0) print_interval("core time", found.core_seconds, format_duration);
  if (found.gpus > 0) print_interval("GPU time", found.gpu_seconds, format_duration);
  print_interval("wall time", found.wall_seconds, format_duration);
  print_interval("count", found.count, [](double count) { return fmt::format("{:.4g}", count); });
  print("memory     {}\n", support::format_bytes(found.memory));
  const char* const kind = found.gpus > 0 ? "GPU" : "core";
  print("a unit     {} of {} time on average, and the longest {}\n",
        format_duration(found.mean_unit), kind, format_duration(found.longest_unit));
  print("a stop     loses about {} of {} time\n", format_duration(found.lost_in_a_stop), kind);
}

void print_with_jobs(const EstimateArguments& given, const Board& board, const Estimate& found) {
  if (!given.job_time) return given.json ? to_json(found).print() : print_estimate(found);
  const Sharding sharding = shard_for_jobs(found, *given.job_time);
  const std::string line = submit_line(given, board, found, sharding);
  if (given.json) {
    to_json(found)
        .set("shards", std::uint64_t{sharding.shards})
        .set("sharded_core_seconds", sharding.core_seconds)
        .set("submit", line)
        .print();
  } else {
    print_estimate(found);
    const double wall =
        found.gpus > 0 ? found.wall_seconds.value : sharding.core_seconds / found.threads;
    print("shards     {}, of about {} each; {} in all\nsubmit     {}\n", sharding.shards,
          format_duration(wall / sharding.shards),
          time_text({sharding.core_seconds, found.gpu_seconds.value}), line);
  }
  flush();
  if (found.longest_unit_wall > *given.job_time)
    note(
        "a job may end before the longest unit, which takes about {} on such a node; give it more "
        "time",
        format_duration(found.longest_unit_wall));
  if (sharding.shards > kUsualArraySize)
    note("Slurm's MaxArraySize is {} by default; fewer tasks do too, since each requeues itself",
         kUsualArraySize);
}

Exit run_estimate(EstimateArguments given) {
  const Puzzle puzzle = given.constraints.puzzle(given.size);
  const Board board = puzzle.board();
  // A job cannot read standard input or a pipe again, so its command must name the squares.
  const std::optional<std::string>& file = given.constraints.file;
  if (std::error_code absent; file && (*file == "-" || file->starts_with("/dev/") ||
                                       !std::filesystem::is_regular_file(*file, absent)))
    given.constraints = {puzzle.queens, puzzle.blocked, {}, {}};
  if (given.job_time && choose_solver(given.options.solver, board).plan_version == 0)
    support::refuse("the solver {} keeps no ledger, so it cannot count in jobs; choose another",
                    given.options.solver);
  const Interrupt interrupt;
  std::optional<ProgressBar> bar(std::in_place, "sampling", "draws");
  SamplingOptions sampling = given.sampling;
  sampling.stop = interrupt.token();
  sampling.on_progress = [&](double share, std::size_t draws) { bar->update(share, draws); };
  const std::optional<Estimate> estimate = estimate_count(board, given.options, sampling);
  bar.reset();
  if (!estimate) {
    error("{}: the sample is not finished, so there is no estimate", interrupt.cause());
    return Exit::kIncomplete;
  }

  const Estimate& found = *estimate;
  print_with_jobs(given, board, found);
  flush();
  note("projected from {} draws in {}", found.draws, format_duration(found.seconds));
  if (found.seconds > kNotableOverrun * sampling.seconds)
    note("that overran --seconds, since this board cannot be sampled in less");
  if (found.threads > found.sampling_threads)
    note("the wall time is for {} cores like these; this process may use {}", found.threads,
         found.sampling_threads);
  return Exit::kDone;
}

}  // namespace

void add_estimate_command(Program& program) {
  auto given = std::make_shared<EstimateArguments>();
  Command command = program.command(
      "estimate", "Project a count's time, memory and result from a sample",
      {"nqueens estimate 24",
       "nqueens estimate 28 --threads 96 --memory 200G --job-time 4h --seconds 60"});
  command.number("N", "", "The board's size", given->size, kBoardSizes)
      .option("--seconds", "TIME", "How long to sample, such as 0.5, 30 or 5m (default: 5)",
              [given](const std::string& text) {
                given->sampling.seconds = support::parse_duration(text, "--seconds");
              })
      .number("--seed", "S", "Picks the sample (default: 0)", given->sampling.seed, {})
      .option("--job-time", "TIME", "Plan Slurm jobs of this length, such as 4h, each on one node",
              [given](const std::string& text) {
                given->job_time = support::parse_duration(text, "--job-time");
              });
  add_memory_option(command, given->options.memory,
                    "The memory of a node, such as 200G (default: all that it can use)");
  add_solver_option(command, given->options.solver);
  add_plan_option(command, given->options.plan, "1");
  given->constraints.add_to(command);
  add_device_option(command, given->options.device);
  add_threads_option(command, given->options.threads);
  add_isa_option(command, given->options.isa);
  add_json_flag(command, given->json);
  command.action([given] { return run_estimate(*given); });
}

}  // namespace nqueens::app
