#include "support/cli/console.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>
#include <utility>

#include "support/cli/interrupt.hpp"
#include "support/json.hpp"
#include "support/lines.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens::support::cli {
namespace {

std::string own_name;
std::atomic<bool> quiet_mode = false;

std::mutex stderr_mutex;
std::atomic<bool> status_shown = false;

// Replaces the status line, if one is showing, by `text`.
void write_stderr(std::string text, bool is_status) {
  const MayBlock writing;
  const std::scoped_lock lock(stderr_mutex);
  if (status_shown.exchange(is_status)) text.insert(0, kEraseLine);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

[[noreturn]] void fail_output() {
  if (errno == EPIPE) throw ReaderGone();
  throw std::runtime_error(
      fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// Uneven work needs so many updates since the older mark, and that much time or that share of a
// run.
constexpr std::uint64_t kSettlingUpdates = 4;
constexpr double kSettlingSeconds = 30, kSettlingShare = 0.05;

int terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// Never as wide as the terminal: a wrapped line cannot be redrawn.
std::string bar_line(const std::string& label, double fraction, const std::string& figures) {
  const int columns = terminal_width() - 1;
  const int width = std::min(30, columns - static_cast<int>(label.size() + figures.size()) - 4);
  if (width < 5) return figures.substr(0, columns);
  const int filled = static_cast<int>(fraction * width);
  const bool colour = stderr_has_colour();
  return fmt::format("{} [{}{}{}{}] {}", label, colour ? "\x1b[32m" : "", std::string(filled, '#'),
                     colour ? "\x1b[0m" : "", std::string(width - filled, '.'), figures);
}

}  // namespace

void with_input(const std::string& path,
                const std::function<void(std::istream&, const std::string& name)>& read) {
  const MayBlock reading;
  if (path == "-") return read(std::cin, "standard input");
  std::ifstream file = open_to_read(path);
  read(file, quote(path));
}

double share_read(std::istream& input, const std::string& path) {
  std::error_code no_size;
  const auto size = static_cast<double>(std::filesystem::file_size(path, no_size));
  if (no_size || path == "-") return 0;
  return input.eof() ? 1 : static_cast<double>(input.tellg()) / size;
}

// Opened the wrong way round, the stand-in fails each use as the closed descriptor would.
void reserve_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(descriptor, F_GETFD) < 0)
      open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void write(std::string_view text) {
  if (status_shown) show_status("");
  const MayBlock writing;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_output();
}

void flush() {
  const MayBlock writing;
  if (std::fflush(stdout) != 0 || std::ferror(stdout)) fail_output();
}

void set_program_name(std::string name) { own_name = std::move(name); }

void set_quiet(bool quiet) { quiet_mode = quiet; }
bool is_quiet() { return quiet_mode; }

bool stderr_is_terminal() { return isatty(STDERR_FILENO) && environment("TERM") != "dumb"; }
bool stderr_has_colour() { return stderr_is_terminal() && environment("NO_COLOR").empty(); }

void show_status(std::string_view line) { write_stderr(std::string(line), !line.empty()); }

void write_message(std::string_view message) {
  std::string line = fmt::format("{}: {}", own_name, message);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  write_stderr(line + '\n', false);
}

ProgressBar::ProgressBar(std::string label, std::string items, Pace pace)
    : label_(std::move(label)), items_name_(std::move(items)), pace_(pace) {
  if (!is_quiet()) painter_ = start_thread([this](const std::stop_token& s) { draw_until(s); });
}

ProgressBar::~ProgressBar() = default;

void ProgressBar::start_from(double fraction) {
  const std::scoped_lock lock(mutex_);
  start_ = latest_ = older_ = newer_ = {.fraction = std::clamp(fraction, 0.0, 1.0)};
  clock_ = {};
}

void ProgressBar::update(double fraction, double items) {
  const std::scoped_lock lock(mutex_);
  latest_ = {clock_.seconds(), std::clamp(fraction, 0.0, 1.0), latest_.updates + 1};
  items_ = items;
  if (latest_.seconds >= 2 * newer_.seconds) older_ = std::exchange(newer_, latest_);
}

std::optional<double> ProgressBar::seconds_left() const {
  const double seconds = clock_.seconds(), gained = latest_.fraction - older_.fraction;
  const double share_of_run = (latest_.fraction - start_.fraction) / (1 - start_.fraction);
  const bool is_settled = latest_.updates - older_.updates >= kSettlingUpdates &&
                          (seconds >= kSettlingSeconds || share_of_run >= kSettlingShare);
  if (gained <= 0 || (pace_ == Pace::kUneven && !is_settled)) return std::nullopt;
  return (seconds - older_.seconds) / gained * (1 - latest_.fraction);
}

std::string ProgressBar::figures() const {
  const double seconds = clock_.seconds();
  const std::optional<double> left = seconds_left();
  return fmt::format("{:.1f}%, {} {}/s, {} {}", 100 * latest_.fraction,
                     format_magnitude(items_ / seconds), items_name_,
                     format_duration(left.value_or(seconds)), left ? "left" : "so far");
}

void ProgressBar::draw_until(const std::stop_token& stop) {
  const bool terminal = stderr_is_terminal();
  std::unique_lock lock(mutex_);
  // Plain lines thin out, so that the log of a month-long run stays short.
  for (double pause = 1;; pause = terminal ? 0.2 : std::min(2 * pause, 600.0)) {
    sleeper_.wait_for(lock, stop, std::chrono::duration<double>(pause), [] { return false; });
    if (stop.stop_requested()) break;
    const std::string text = figures();
    const double fraction = latest_.fraction;
    lock.unlock();  // a blocked terminal must not hold up the workers
    if (terminal)
      show_status(bar_line(label_, fraction, text));
    else
      note("{}: {}", label_, text);
    lock.lock();
  }
  if (terminal) show_status("");
}

}  // namespace nqueens::support::cli

void nqueens::support::Json::print() const { cli::write(text() + '\n'); }
