#include "support/cli/program.hpp"

#include <CLI/CLI.hpp>
#include <csignal>
#include <new>

#include "support/cli/manual.hpp"
#include "support/cli/output.hpp"
#include "support/error.hpp"
#include "support/version.hpp"

namespace support::cli {
namespace {

Manual manual_of(const CLI::App& app) {
  Manual manual{
      .name = app.get_name(), .summary = app.get_description(), .footer = app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    Manual::Option entry{.placeholder = option->get_type_name(), .help = option->get_description()};
    for (const std::string& name : option->get_snames()) entry.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) entry.names.push_back("--" + name);
    if (entry.names.empty()) entry.placeholder = option->get_name();
    manual.options.push_back(entry);
  }
  for (const CLI::App* command : app.get_subcommands({}))
    manual.commands.push_back(manual_of(*command));
  return manual;
}

}  // namespace

Command& Command::option(const std::string& names, const std::string& placeholder,
                         const std::string& help, Reader read, Times times) {
  const auto read_each = [read = std::move(read)](const CLI::results_t& values) {
    for (const std::string& value : values) read(value);
    return true;
  };
  CLI::Option* option = app_->add_option(names, read_each, help)->type_name(placeholder);
  option->required(times == Times::kOnce || times == Times::kAtLeastOnce);
  if (times == Times::kAny || times == Times::kAtLeastOnce) {
    option->take_all();
    // A repeated option takes one value each time, or it would swallow the positionals.
    if (!names.starts_with('-')) option->expected(1, -1)->allow_extra_args();
  }
  return *this;
}

Command& Command::flag(const std::string& names, const std::string& help, bool& value) {
  app_->add_flag(names, value, help)->disable_flag_override();
  return *this;
}

void Command::action(std::function<Exit()> run) {
  app_->callback([chosen = action_, run = std::move(run)] { *chosen = run; });
}

Program::Program(const std::string& name, const std::string& summary)
    : app_(std::make_unique<CLI::App>(summary, name)) {
  app_->set_version_flag("--version", fmt::format("{} {}", name, version()));
  app_->require_subcommand(0, 1);
  Command(*app_, action_)
      .option("--generate", "KIND",
              "Print the manual page or a completion script: man, bash or zsh",
              [this](const std::string& kind) {
                action_ = [this, kind] {
                  write(render(manual_of(*app_), kind));
                  return Exit::kDone;
                };
              });
  app_->footer(fmt::format("Run '{} COMMAND --help' for a command's options and examples.", name));
}

Program::~Program() = default;

Command Program::command(const std::string& name, const std::string& summary,
                         const std::vector<std::string>& examples) {
  std::string footer = examples.size() == 1 ? "Example:" : "Examples:";
  for (const std::string& example : examples) footer += "\n  " + example;
  CLI::App* command = app_->add_subcommand(name, summary)->footer(footer);
  command->add_flag_callback("-q,--quiet", [] { set_quiet(true); }, "No progress, timing or notes");
  return {*command, action_};
}

Exit Program::parse_and_act(int argc, const char* const* argv) {
  const auto help_command = [this] {
    const auto chosen = app_->get_subcommands();
    return app_->get_name() + (chosen.empty() ? "" : " " + chosen.front()->get_name()) + " --help";
  };
  try {
    app_->parse(argc, argv);
  } catch (const CLI::CallForVersion&) {
    print("{}\n", app_->version());
    return Exit::kDone;
  } catch (const CLI::Success&) {
    write(app_->help());
    return Exit::kDone;
  } catch (const CLI::ParseError& problem) {
    refuse("{}; see '{}'", problem.what(), help_command());
  }
  if (!action_) refuse("no command given; see '{}'", help_command());
  return action_();
}

int Program::run(int argc, const char* const* argv) {
  // Failed writes come back as errors, which can be explained.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  set_program_name(app_->get_name());
  try {
    const Exit exit = parse_and_act(argc, argv);
    flush();
    return static_cast<int>(exit);
  } catch (const ReaderGone&) {
    std::signal(SIGPIPE, SIG_DFL);  // end as any filter does
    std::raise(SIGPIPE);
  } catch (const std::bad_alloc&) {
    error("out of memory; try fewer threads");
  } catch (const std::exception& problem) {
    error("{}", problem.what());
  }
  return static_cast<int>(Exit::kError);
}

}  // namespace support::cli
