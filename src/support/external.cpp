#include "support/external.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <csignal>
#include <system_error>

#include "support/error.hpp"
#include "support/lines.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens::support {
namespace {

constexpr std::size_t kLongestName = 64;
constexpr std::size_t kKeptBytes = 1 << 20;  // of the output's end

std::string filled_in(std::string command, const std::map<std::string, std::uint64_t>& values) {
  for (const auto& [key, value] : values) {
    const std::string blank = fmt::format("{{{}}}", key);
    for (std::size_t at = 0; (at = command.find(blank, at)) != std::string::npos;)
      command.replace(at, blank.size(), std::to_string(value));
  }
  return command;
}

// In a process group of its own, so that one signal ends all of it.
pid_t start_shell(const std::string& command, int output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&files, output, stream);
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

std::string read_to_end(int input) {
  std::string text;
  std::array<char, 1 << 16> piece;
  for (ssize_t size = 0; (size = read(input, piece.data(), piece.size())) != 0;) {
    if (size < 0 && errno != EINTR) break;
    if (text.size() > 2 * kKeptBytes) text.erase(0, kKeptBytes);
    text.append(piece.data(), std::max<ssize_t>(size, 0));
  }
  return text;
}

// "14200" and "14,200" hold 14200, and so does "12,14200". "0.14200", "142001" and "14,200,000"
// do not.
bool holds_number(std::string_view text, std::string_view digits) {
  std::string grouped;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (i > 0 && (digits.size() - i) % 3 == 0) grouped += ',';
    grouped += digits[i];
  }
  const auto goes_on = [&](std::size_t next, std::size_t beyond) {
    return next < text.size() &&
           (is_digit(text[next]) ||
            (text[next] == '.' && beyond < text.size() && is_digit(text[beyond])));
  };
  const auto has_more_groups = [&](std::size_t end) {
    const std::string_view rest = text.substr(end, 5);
    return rest.starts_with(',') &&
           std::ranges::find_if_not(rest.substr(1), is_digit) - rest.begin() == 4;
  };
  for (const std::string_view form : {digits, std::string_view(grouped)})
    for (std::size_t at = 0; (at = text.find(form, at)) != std::string_view::npos; ++at)
      if (const std::size_t end = at + form.size(); !goes_on(at - 1, at - 2) &&
                                                    !goes_on(end, end + 1) &&
                                                    !(form == grouped && has_more_groups(end)))
        return true;
  return false;
}

std::string last_words(std::string_view output) {
  output = output.substr(0, output.find_last_not_of(" \t\r\n") + 1);
  if (output.empty()) return "it printed nothing";
  return "its last line is " + quote(output.substr(output.rfind('\n') + 1));
}

}  // namespace

int External::threads_for(int requested) const {
  return command.find("{threads}") == std::string::npos ? 0 : resolve_threads(requested);
}

// A name that starts with a letter or a digit is no formula to a spreadsheet.
External parse_external(std::string_view text) {
  const std::size_t sign = text.find('=');
  const std::string_view name = trimmed(text.substr(0, sign));
  if (sign == std::string_view::npos || trimmed(text.substr(sign + 1)).empty())
    refuse("an external program is given as NAME=COMMAND, not {}", quote(text));
  if (name.empty() || name.size() > kLongestName || printable(name) != name ||
      std::ispunct(static_cast<unsigned char>(name.front())))
    refuse(
        "the name of an external program is up to {} characters, from a letter or a digit; not {}",
        kLongestName, quote(name));
  return {std::string(name), std::string(text.substr(sign + 1))};
}

ExternalRun run_external(const External& external,
                         const std::map<std::string, std::uint64_t>& values,
                         std::string_view answer, const std::stop_token& stop) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  const Stopwatch clock;
  const pid_t shell = start_shell(filled_in(external.command, values), ends[1]);
  close(ends[1]);
  const std::stop_callback end_it(stop, [shell] { kill(-shell, SIGKILL); });
  const std::string output = read_to_end(ends[0]);
  close(ends[0]);
  int status = 0;
  while (waitpid(shell, &status, 0) < 0 && errno == EINTR) continue;

  ExternalRun run{clock.seconds(), ""};
  if (WIFSIGNALED(status))
    run.fault = fmt::format("was ended by signal {}", WTERMSIG(status));
  else if (status != 0)
    run.fault = fmt::format("exited with {}", WEXITSTATUS(status));
  else if (!answer.empty() && !holds_number(output, answer))
    run.fault = fmt::format("did not print {}", answer);
  if (!run.fault.empty()) run.fault += fmt::format("; {}", last_words(output));
  return run;
}

}  // namespace nqueens::support
