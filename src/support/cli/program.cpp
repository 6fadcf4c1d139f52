#include "support/cli/program.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <ios>
#include <mutex>
#include <new>

#include "support/build.hpp"
#include "support/cli/console.hpp"
#include "support/cli/interrupt.hpp"
#include "support/error.hpp"
#include "support/lines.hpp"
#include "support/machine.hpp"
#include "support/simd/isa.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens::support::cli {
namespace {

// "-t,--threads" has two, and a positional argument none.
std::vector<std::string> option_names(const std::string& names) {
  if (!names.starts_with('-')) return {};
  const std::vector<std::string_view> each = split(names, ',');
  return {each.begin(), each.end()};
}

// "--ledger $UNSET -q" must not make a file named -q. A negative number is left to its reader.
bool looks_like_option(const std::string& value) {
  return value.size() > 1 && value.front() == '-' && !is_digit(value[1]);
}

// `help COMMAND` is `COMMAND --help`. CLI11 would read "[a]" as a list, and skip "++"; to us both
// can only be files.
std::vector<std::string> for_cli11(std::vector<std::string> arguments) {
  if (!arguments.empty() && arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  for (std::string& argument : arguments)
    if (argument.starts_with('[') || argument == "++") argument.insert(0, "./");
  std::ranges::reverse(arguments);
  return arguments;
}

// Puts the exception in flight into one line, and returns the exit code.
int explain_failure(std::string_view advice = "") {
  try {
    throw;
  } catch (const ReaderGone&) {
    die_of(SIGPIPE);  // as any filter does
  } catch (const std::bad_alloc&) {
    error("out of memory; try fewer threads");
  } catch (const std::exception& problem) {
    error("{}{}", problem.what(), advice);
  }
  return static_cast<int>(Exit::kError);
}

// oneTBB starts the threads of its default arena from each other, out of reach of any catch.
[[noreturn]] void exit_on_uncaught_exception() {
  static std::mutex only_the_first;
  only_the_first.lock();
  if (!std::current_exception()) std::abort();
  std::_Exit(explain_failure("; try fewer threads"));
}

Exit print_info(bool json, const GpuNames& find_gpus) {
  std::vector<Json> families;
  std::string names;
  for (const Isa& isa : supported_isas()) {
    if (choose_isa(isa.family).target != isa.target) continue;
    families.emplace_back(isa.family);
    names += fmt::format(" {}", isa.family);
  }
  const Isa best = choose_isa("auto");
  const std::vector<std::string> gpus = find_gpus ? find_gpus() : std::vector<std::string>();
  if (json) {
    std::vector<Json> rows;
    for (int index = 0; const std::string& name : gpus)
      rows.emplace_back().set("index", index++).set("name", name);
    Json all;
    all.set("version", version())
        .set("commit", commit())
        .set("compiler", compiler())
        .set("cpu", cpu_name())
        .set("threads", available_threads())
        .set("memory_bytes", available_memory())
        .set("isa", best.family)
        .set("isas", families)
        .set("kernel", best.kernel);
    (find_gpus ? all.set("gpus", rows) : all).print();
  } else {
    print("version  {}\ncpu      {}\nthreads  {}\nmemory   {}\nisas    {}\nkernel   {}\n",
          version(), cpu_name(), available_threads(), format_bytes(available_memory()), names,
          best.kernel);
    for (int index = 0; const std::string& name : gpus) print("gpu:{:<5}{}\n", index++, name);
  }
  return Exit::kDone;
}

}  // namespace

void prepare_process(const std::string& name) {
  reserve_standard_descriptors();
  // Failed writes come back as errors, which can be explained.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Only so does std::cin have a buffer, and report a failed read.
  std::ios::sync_with_stdio(false);
  set_program_name(name);
  exit_on_interrupt(name);
  std::set_terminate(exit_on_uncaught_exception);
}

Command& Command::option(const std::string& names, const std::string& placeholder,
                         const std::string& help, Reader read, Times times) {
  const bool named = names.starts_with('-');
  const bool repeats = times == Times::kAny || times == Times::kAtLeastOnce;
  const std::string name(split(names, ',').back());
  const auto read_each = [=, read = std::move(read)](const CLI::results_t& values) {
    if (values.size() > 1 && !repeats)
      refuse("{} is given {} times; give it once", name, values.size());
    for (const std::string& value : values) {
      if (named && looks_like_option(value))
        refuse("{} needs a value before {}", name, quote(value));
      read(value);
    }
    return true;
  };
  CLI::Option* option = app_->add_option(names, read_each, help)->type_name(placeholder);
  option->required(times == Times::kOnce || times == Times::kAtLeastOnce);
  // A repeated option takes one value each time, or it would swallow the positionals.
  if (named || repeats) option->take_all();
  if (!named && repeats) option->expected(1, -1)->allow_extra_args();
  manual_->options.push_back({option_names(names), named ? placeholder : names, help});
  return *this;
}

Command& Command::flag(const std::string& names, const std::string& help, bool& value) {
  app_->add_flag(names, value, help)->disable_flag_override();
  manual_->options.push_back({option_names(names), "", help});
  return *this;
}

Command& Command::suggest(const std::vector<std::string_view>& words) {
  manual_->options.back().values.assign(words.begin(), words.end());
  return *this;
}

void Command::action(std::function<Exit()> run) {
  app_->callback([chosen = action_, run = std::move(run)] { *chosen = run; });
}

Program::Program(const std::string& name, const std::string& summary)
    : app_(std::make_unique<CLI::App>(summary, name)), manual_{.name = name, .summary = summary} {
  app_->set_help_flag("-h,--help", "Print this help");
  app_->set_version_flag("--version", fmt::format("{} {}", name, version()),
                         "Print the version, the build and the CPU");
  app_->require_subcommand(0, 1);
  app_->get_formatter()->label("SUBCOMMAND", "COMMAND");
  app_->get_formatter()->label("REQUIRED", "(required)");
  app_->footer(fmt::format("Run '{} COMMAND --help' for a command's options and examples.", name));
  const auto generate = [this](const std::string& kind) {
    action_ = [this, kind] {
      write(render(manual_, kind));
      return Exit::kDone;
    };
  };
  Command(*app_, manual_, action_)
      .option("--generate", "KIND",
              "Print the manual page or a completion script: man, bash or zsh", generate);
}

Program::~Program() = default;

Command Program::command(const std::string& name, const std::string& summary,
                         const std::vector<std::string>& examples) {
  std::string footer = examples.size() == 1 ? "Example:" : "Examples:";
  for (const std::string& example : examples) footer += "\n  " + example;
  manual_.commands.push_back({.name = name, .summary = summary, .footer = footer});
  CLI::App* app = app_->add_subcommand(name, summary)->footer(footer)->group("Commands");
  Command command(*app, manual_.commands.back(), action_);
  return command.flag("-q,--quiet", "No progress, timing or notes", quiet_);
}

void Program::refuse_usage(const std::string& problem) const {
  const auto chosen = app_->get_subcommands();
  refuse("{}; see '{}{} --help'", problem, manual_.name,
         chosen.empty() ? "" : " " + chosen.front()->get_name());
}

// A mistyped name throws off all that follows it, so it is the fault to report.
void Program::refuse_strays() const {
  const auto chosen = app_->get_subcommands();
  for (const std::string& stray : app_->remaining())
    refuse_usage(stray.starts_with('-') ? quote(stray) + " must follow a command that takes it"
                                        : "unknown command " + quote(stray));
  for (const std::string& stray : app_->remaining(/*recurse=*/true))
    if (stray != "--")
      refuse_usage(fmt::format("{} takes no {} {}", chosen.front()->get_name(),
                               stray.starts_with('-') ? "option" : "further argument",
                               quote(stray)));
}

Exit Program::parse_and_act(const std::vector<std::string>& arguments) {
  try {
    app_->parse(for_cli11(arguments));
  } catch (const CLI::CallForVersion&) {
    print("{}\ncommit    {}\ndate      {}\ncompiler  {}\ncpu       {}\n", app_->version(), commit(),
          commit_date(), compiler(), cpu_name());
    return Exit::kDone;
  } catch (const CLI::Success&) {
    write(app_->help());
    return Exit::kDone;
  } catch (const CLI::ArgumentMismatch& problem) {
    const bool lacks_value = std::string_view(problem.what()).ends_with("missing");
    refuse_usage(lacks_value ? arguments.back() + " needs a value"
                             : "a flag takes no value after '='");
  } catch (const CLI::ParseError& problem) {
    refuse_strays();
    refuse_usage(problem.what());
  } catch (const std::invalid_argument&) {
    refuse_strays();
    throw;
  }
  if (!action_) refuse_usage("no command given");
  set_quiet(quiet_);
  return action_();
}

int Program::run(int argc, const char* const* argv) {
  prepare_process(manual_.name);
  try {
    const Exit exit = parse_and_act({argv + 1, argv + argc});
    flush();
    return static_cast<int>(exit);
  } catch (...) {
    return explain_failure();
  }
}

void add_threads_option(Command& command, int& threads) {
  command.number("-t,--threads", "T", "Threads, 1 to 4096 (default: all that the process may use)",
                 threads, {1, kMaxThreads});
}

void add_isa_option(Command& command, std::string& isa, const std::string& help) {
  command
      .option("--isa", "ISA", help,
              [&isa](const std::string& text) { isa = choose_isa(text).family; })
      .suggest(isa_names());
}

void add_time_limit_option(Command& command, std::optional<double>& seconds) {
  command.option(
      "--time-limit", "TIME", "Stop after this long, such as 90s, 30m or 8h",
      [&seconds](const std::string& text) { seconds = parse_duration(text, "--time-limit"); });
}

void add_json_flag(Command& command, bool& json) {
  command.flag("--json", "Print one JSON object per result", json);
}

void add_info_command(Program& program, const std::string& program_name,
                      const GpuNames& find_gpus) {
  auto json = std::make_shared<bool>(false);
  Command command = program.command("info", "Show the processors, threads and instruction sets",
                                    {program_name + " info --json"});
  add_json_flag(command, *json);
  command.action([json, find_gpus] { return print_info(*json, find_gpus); });
}

}  // namespace nqueens::support::cli
