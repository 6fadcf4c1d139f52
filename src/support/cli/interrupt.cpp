// A signal handler may not touch a stop_source, so it wakes a thread that does.
#include "support/cli/interrupt.hpp"

#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "support/cli/console.hpp"
#include "support/cli/program.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens::support::cli {
namespace {

constexpr double kSecondsOfGrace = 0.5;

std::string message_start;
sem_t wake_up;
std::atomic<bool> is_watched = false, timed_out = false;
std::atomic<int> blockable_calls = 0, fatal_signal = 0;

std::string_view cause_of_stop() { return timed_out ? "out of time" : "interrupted"; }

// Safe in a signal handler, and if standard error is what blocks.
[[noreturn]] void exit_incomplete() {
  const std::string_view line[] = {message_start, cause_of_stop(), "\n"};
  pollfd errors{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
  if (::poll(&errors, 1, 0) > 0)
    for (const std::string_view text : line) [[maybe_unused]]
      const auto written = ::write(STDERR_FILENO, text.data(), text.size());
  if (fatal_signal) die_of(fatal_signal);
  _exit(static_cast<int>(Exit::kIncomplete));
}

// It waits for the end of main, so that the work is saved and the ranks of MPI have parted.
void die_if_signalled() {
  if (!fatal_signal) return;
  std::fflush(stdout);
  die_of(fatal_signal);
}

void on_signal(int signal) {
  if (signal != SIGTERM) fatal_signal = signal;
  if (!is_watched) exit_incomplete();
  sem_post(&wake_up);
}

// False if the time runs out first.
bool await_wake_up(double seconds) {
  timespec deadline{};
  clock_gettime(CLOCK_MONOTONIC, &deadline);
  const auto nanoseconds = deadline.tv_nsec + static_cast<std::int64_t>(seconds * 1e9);
  deadline = {deadline.tv_sec + nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  while (sem_clockwait(&wake_up, CLOCK_MONOTONIC, &deadline) != 0)
    if (errno != EINTR) return false;
  return true;
}

}  // namespace

void exit_on_interrupt(std::string_view program_name) {
  message_start = fmt::format("{}{}: ", stderr_is_terminal() ? kEraseLine : "", program_name);
  std::atexit(die_if_signalled);
  std::signal(SIGTERM, on_signal);
  for (const int signal : {SIGINT, SIGHUP}) {
    struct sigaction inherited = {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) std::signal(signal, on_signal);
  }
}

void die_of(int signal) {
  if (fatal_signal) signal = fatal_signal;
  std::signal(signal, SIG_DFL);
  sigset_t just_it;  // which is blocked inside its own handler
  sigemptyset(&just_it);
  sigaddset(&just_it, signal);
  pthread_sigmask(SIG_UNBLOCK, &just_it, nullptr);
  std::raise(signal);
  _exit(128 + signal);  // the first process of a container outlives it
}

Interrupt::Interrupt(std::optional<double> time_limit) {
  sem_init(&wake_up, 0, 0);
  watcher_ = start_thread([=, this](const std::stop_token& end) { watch(time_limit, end); });
  is_watched = true;
}

Interrupt::~Interrupt() {
  is_watched = false;
  watcher_.request_stop();
  sem_post(&wake_up);
}

std::string_view Interrupt::cause() const { return cause_of_stop(); }

bool Interrupt::is_out_of_time() const { return timed_out; }

void Interrupt::watch(std::optional<double> time_limit, const std::stop_token& finished) {
  constexpr double kCentury = 3e9, kGlance = 0.01;
  timed_out = !await_wake_up(time_limit.value_or(kCentury));
  source_.request_stop();
  for (Stopwatch blocked; !finished.stop_requested(); await_wake_up(kGlance)) {
    if (blockable_calls == 0) blocked = {};
    if (blocked.seconds() > kSecondsOfGrace) exit_incomplete();
  }
}

MayBlock::MayBlock() { ++blockable_calls; }
MayBlock::~MayBlock() { --blockable_calls; }

}  // namespace nqueens::support::cli
