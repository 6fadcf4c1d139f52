#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <optional>
#include <stop_token>
#include <string_view>
#include <thread>

namespace support::cli {

// From now on SIGINT and SIGTERM end the process with one line and Exit::kIncomplete.
void exit_on_interrupt(std::string_view program_name);

// While it lives, SIGINT, SIGTERM and the time limit request a stop in place of ending the
// process. One may live at a time.
class Interrupt {
 public:
  explicit Interrupt(std::optional<double> time_limit = std::nullopt);
  ~Interrupt();

  std::stop_token token() const { return source_.get_token(); }

  // Why the stop was requested: "interrupted" or "out of time".
  std::string_view cause() const { return timed_out_ ? "out of time" : "interrupted"; }

 private:
  void watch(std::optional<double> time_limit);

  std::stop_source source_;
  std::atomic<bool> timed_out_ = false;
  std::array<int, 2> pipe_{};
  std::array<struct sigaction, 2> previous_{};
  std::thread watcher_;
};

}  // namespace support::cli
