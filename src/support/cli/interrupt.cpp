// A signal handler may not touch a stop_source, so it writes to a pipe that a thread watches.
#include "support/cli/interrupt.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "support/cli/output.hpp"
#include "support/cli/program.hpp"
#include "support/stopwatch.hpp"

namespace support::cli {
namespace {

constexpr std::array kSignals = {SIGINT, SIGTERM};
std::atomic<int> wake_up_pipe = -1;

void wake_watcher(int /*signal*/) {
  const int saved = errno;
  [[maybe_unused]] const auto written = ::write(wake_up_pipe, "", 1);
  errno = saved;
}

std::string last_words;

void exit_incomplete(int /*signal*/) {
  [[maybe_unused]] const auto written =
      ::write(STDERR_FILENO, last_words.data(), last_words.size());
  _exit(static_cast<int>(Exit::kIncomplete));
}

}  // namespace

void exit_on_interrupt(std::string_view program_name) {
  last_words =
      fmt::format("{}{}: interrupted\n", stderr_is_terminal() ? kEraseLine : "", program_name);
  for (const int signal : kSignals) std::signal(signal, exit_incomplete);
}

Interrupt::Interrupt(std::optional<double> time_limit) {
  if (pipe(pipe_.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  fcntl(pipe_[1], F_SETFL, O_NONBLOCK);
  wake_up_pipe = pipe_[1];
  watcher_ = std::thread([this, time_limit] { watch(time_limit); });
  struct sigaction action{};
  action.sa_handler = wake_watcher;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &previous_[i]);
}

Interrupt::~Interrupt() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
  wake_watcher(0);
  watcher_.join();
  for (const int end : pipe_) close(end);
}

void Interrupt::watch(std::optional<double> time_limit) {
  constexpr double kLongestWait = 3600;
  const Stopwatch clock;
  pollfd wake_up{.fd = pipe_[0], .events = POLLIN, .revents = 0};
  while (true) {
    const double left = time_limit ? *time_limit - clock.seconds() : kLongestWait;
    timed_out_ = left <= 0;
    if (timed_out_) break;
    if (poll(&wake_up, 1, static_cast<int>(1000 * std::min(left, kLongestWait)) + 1) > 0) break;
  }
  source_.request_stop();
}

}  // namespace support::cli
