// Runs someone else's program as a row of a benchmark.
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include "support/cli/bench.hpp"
#include "support/threads.hpp"

namespace nqueens::support::cli {
namespace {

constexpr std::size_t kKeptBytes = 1 << 20;  // of the output's end

std::string filled_in(std::string command, const std::map<std::string, std::uint64_t>& values) {
  for (const auto& [key, value] : values) {
    const std::string blank = fmt::format("{{{}}}", key);
    for (std::size_t at = 0; (at = command.find(blank, at)) != std::string::npos;)
      command.replace(at, blank.size(), std::to_string(value));
  }
  return command;
}

// One stream of a program's output, and the last lines that came through it.
class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { std::ranges::for_each(ends_, shut); }

  int inlet() const { return ends_[1]; }
  int outlet() const { return ends_[0]; }  // negative once all is read
  void shut_inlet() { shut(ends_[1]); }

  void read_more() {
    std::array<char, 1 << 16> piece;
    const ssize_t size = read(outlet(), piece.data(), piece.size());
    if (size == 0 || (size < 0 && errno != EINTR)) shut(ends_[0]);
    if (text_.size() > 2 * kKeptBytes) text_.replace(0, kKeptBytes, "...");  // a cut line says so
    text_.append(piece.data(), std::max<ssize_t>(size, 0));
  }

  const std::string& text() const { return text_; }

 private:
  static void shut(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
  }

  std::array<int, 2> ends_{};
  std::string text_;
};

// In a process group of its own, so that one signal ends all of it.
pid_t start_shell(const std::string& command, const Pipe& output, const Pipe& errors) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, output.inlet(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors.inlet(), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  std::string name = "sh", flag = "-c", script = command;
  const std::array<char*, 4> arguments = {name.data(), flag.data(), script.data(), nullptr};
  pid_t shell = 0;
  const int failure =
      posix_spawn(&shell, "/bin/sh", &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure) throw std::system_error(failure, std::generic_category(), "cannot start a shell");
  return shell;
}

// It glances at `stop`, since a process that has left the group may hold a pipe open for ever.
void read_to_end(Pipe& output, Pipe& errors, const std::stop_token& stop) {
  constexpr int kGlanceMilliseconds = 100;
  output.shut_inlet();
  errors.shut_inlet();
  while ((output.outlet() >= 0 || errors.outlet() >= 0) && !stop.stop_requested()) {
    std::array ready = {pollfd{output.outlet(), POLLIN, 0}, pollfd{errors.outlet(), POLLIN, 0}};
    poll(ready.data(), ready.size(), kGlanceMilliseconds);
    if (ready[0].revents) output.read_more();
    if (ready[1].revents) errors.read_more();
  }
}

std::string last_words(std::string_view output) {
  output = output.substr(0, output.find_last_not_of(" \t\r\n") + 1);
  if (output.empty()) return "it printed nothing";
  return "its last line is " + quote(output.substr(output.rfind('\n') + 1));
}

double run_external(const std::string& name, const std::string& command, const ExternalWork& work,
                    const std::stop_token& stop, BenchRow& row) {
  Pipe output, errors;
  const Stopwatch clock;
  const pid_t shell = start_shell(command, output, errors);
  const std::stop_callback end_it(stop, [shell] { kill(-shell, SIGKILL); });
  read_to_end(output, errors, stop);
  int status = 0;
  while (waitpid(shell, &status, 0) < 0 && errno == EINTR) continue;
  const double seconds = clock.seconds();
  if (stop.stop_requested() || !row.fault.empty()) return seconds;

  const std::string failure =
      WIFSIGNALED(status) ? fmt::format("was ended by signal {}", WTERMSIG(status))
      : status != 0       ? fmt::format("exited with {}, and not 0", WEXITSTATUS(status))
      : work.judge        ? work.judge(row, output.text())
                          : "";
  if (failure.empty()) return seconds;
  const Pipe& telling = status == 0 || errors.text().empty() ? output : errors;
  row.fault =
      fmt::format("FAILED: {}, {} {}; {}", work.where, name, failure, last_words(telling.text()));
  row.has_failed = true;
  return seconds;
}

}  // namespace

void add_external_rows(std::vector<BenchRow>& rows, const BenchArguments& given,
                       const ExternalWork& work, const std::stop_token& stop) {
  for (const External& external : given.externals) {
    for (const int requested : given.threads) {
      const int threads = resolve_threads(requested);
      const std::string open = filled_in(external.command, work.blanks);
      const std::string command = filled_in(open, {{"threads", threads}});
      Json keys = work.keys;
      keys.set(work.name_key, external.name).set("isa", {});
      keys.set("threads", command == open ? Json() : Json(threads));
      add_row(rows, {keys, [=, name = external.name](BenchRow& row, const BenchRow::Tell&) {
                       return run_external(name, command, work, stop, row);
                     }});
    }
  }
}

}  // namespace nqueens::support::cli
