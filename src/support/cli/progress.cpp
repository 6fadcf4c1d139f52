#include "support/cli/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "support/cli/output.hpp"
#include "support/format.hpp"
#include "support/threads.hpp"

namespace nqueens::support::cli {
namespace {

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
