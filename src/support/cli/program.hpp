// The frame of a program with subcommands, and all that a command needs. Every value arrives as
// text, for the strict readers in support/text.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/cli/console.hpp"
#include "support/cli/interrupt.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace CLI {
class App;
}

namespace nqueens::support::cli {

using support::Json;

// A program, or one of its commands. The manual page and the shells' completions are made from it.
struct Manual {
  struct Option {
    std::vector<std::string> names = {};  // none for a positional argument
    std::string placeholder;              // empty for a flag
    std::string help;
    std::vector<std::string> values = {};  // to complete from
  };

  std::string name, summary, footer = {};
  std::vector<Option> options = {};
  std::list<Manual> commands = {};
};

// `kind` is "man", "bash" or "zsh".
std::string render(const Manual& program, std::string_view kind);

enum class Exit {
  kDone = 0,
  kNo = 1,          // a check failed, or there is no solution
  kError = 2,       // bad usage or input, too little memory, a file that cannot be used
  kIncomplete = 3,  // stopped by SIGTERM, out of time, or units missing
};

// Sets up the standard streams, the signals, and what follows an error on another thread.
// Program::run does it too.
void prepare_process(const std::string& name);

enum class Times { kOptional, kOnce, kAny, kAtLeastOnce };

struct Range {
  std::uint64_t least = 0, most = UINT64_MAX;
};

class Command {
 public:
  using Reader = std::function<void(const std::string&)>;

  // `names` is "-t,--threads" for an option. A positional argument has a name such as "N", and
  // no placeholder.
  Command& option(const std::string& names, const std::string& placeholder, const std::string& help,
                  Reader read, Times times = Times::kOptional);
  Command& flag(const std::string& names, const std::string& help, bool& value);

  // Options that only store their value. The target, which may be a std::optional, must outlive
  // the parsing.
  template <class Target>
  Command& text(const std::string& names, const std::string& placeholder, const std::string& help,
                Target& target, Times times = Times::kOptional) {
    const auto read = [&target](const std::string& value) { target = value; };
    return option(names, placeholder, help, read, times);
  }

  template <class Target>
  Command& number(const std::string& names, const std::string& placeholder, const std::string& help,
                  Target& target, Range range, Times times = Times::kOptional) {
    const auto read = [&target, range,
                       name = names.substr(names.rfind(',') + 1)](const std::string& value) {
      target = parse_number(value, name, range.least, range.most);
    };
    return option(names, placeholder, help, read, times);
  }

  // Has shells complete the last option's value from these words.
  Command& suggest(const std::vector<std::string_view>& words);

  // What the command does. An exception becomes one line on standard error, and exit 2.
  void action(std::function<Exit()> run);

 private:
  friend class Program;
  Command(CLI::App& app, Manual& manual, std::function<Exit()>& action)
      : app_(&app), manual_(&manual), action_(&action) {}

  CLI::App* app_;
  Manual* manual_;
  std::function<Exit()>* action_;
};

class Program {
 public:
  Program(const std::string& name, const std::string& summary);
  ~Program();

  // Every command takes -q.
  Command command(const std::string& name, const std::string& summary,
                  const std::vector<std::string>& examples);

  int run(int argc, const char* const* argv);

 private:
  Exit parse_and_act(const std::vector<std::string>& arguments);
  void refuse_strays() const;
  [[noreturn]] void refuse_usage(const std::string& problem) const;

  std::unique_ptr<CLI::App> app_;
  Manual manual_;
  std::function<Exit()> action_;
  bool quiet_ = false;
};

void add_threads_option(Command& command, int& threads);
void add_isa_option(
    Command& command, std::string& isa,
    const std::string& help = "auto (default), avx512, avx2, sse4, ssse3, neon or scalar");
void add_time_limit_option(Command& command, std::optional<double>& seconds);
void add_json_flag(Command& command, bool& json);

// `info`: the CPU, threads, memory and instruction sets.
using GpuNames = std::function<std::vector<std::string>()>;
void add_info_command(Program& program, const std::string& program_name,
                      const GpuNames& find_gpus = {});

}  // namespace nqueens::support::cli
