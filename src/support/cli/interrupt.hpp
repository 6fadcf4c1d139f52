// How a command ends early. SIGINT, SIGHUP and SIGTERM end the process at once, with one line,
// unless the command has work to wind up and holds an Interrupt. Either way it then dies of a
// SIGINT or a SIGHUP, since only that makes a shell leave its loop. SIGTERM is Exit::kIncomplete.
#pragma once

#include <optional>
#include <stop_token>
#include <string_view>
#include <thread>

namespace nqueens::support::cli {

// A SIGINT or SIGHUP that is ignored, as under `&` in a script or under nohup, stays so.
void exit_on_interrupt(std::string_view program_name);

// Dies of the SIGINT or SIGHUP that has come, or else of `signal`.
[[noreturn]] void die_of(int signal);

// While it lives, the signals and the time limit request a stop. Make it before any input is read.
// One may live at a time.
class Interrupt {
 public:
  explicit Interrupt(std::optional<double> time_limit = std::nullopt);
  ~Interrupt();

  std::stop_token token() const { return source_.get_token(); }

  // Why the stop was requested: "interrupted" or "out of time".
  std::string_view cause() const;
  bool is_out_of_time() const;

 private:
  void watch(std::optional<double> time_limit, const std::stop_token& finished);

  std::stop_source source_;
  std::jthread watcher_;
};

// Marks input or output, which may never return to see a stop. If it goes on for half a second
// after one, the process ends as it would without an Interrupt.
class MayBlock {
 public:
  MayBlock();
  MayBlock(const MayBlock&) = delete;
  MayBlock& operator=(const MayBlock&) = delete;
  ~MayBlock();
};

}  // namespace nqueens::support::cli
