// The frame of a program with subcommands. It hides CLI11, whose own number parsing is too lax:
// every value arrives as text, for the readers in support/parse.hpp.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace support::cli {

enum class Exit {
  kDone = 0,
  kNo = 1,          // a check failed, or there is no solution
  kError = 2,       // bad usage or input, too little memory, a file that cannot be used
  kIncomplete = 3,  // interrupted, out of time, or units missing
};

enum class Times { kOptional, kOnce, kAny, kAtLeastOnce };

class Command {
 public:
  using Reader = std::function<void(const std::string&)>;

  Command(CLI::App& app, std::function<Exit()>& action) : app_(&app), action_(&action) {}

  // `names` is "-t,--threads" for an option and "N" for a positional argument.
  Command& option(const std::string& names, const std::string& placeholder, const std::string& help,
                  Reader read, Times times = Times::kOptional);
  Command& flag(const std::string& names, const std::string& help, bool& value);

  // What the command does. An exception becomes one line on standard error, and exit 2.
  void action(std::function<Exit()> run);

 private:
  CLI::App* app_;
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
  Exit parse_and_act(int argc, const char* const* argv);

  std::unique_ptr<CLI::App> app_;
  std::function<Exit()> action_;
};

}  // namespace support::cli
