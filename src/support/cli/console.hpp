// The standard streams. Standard output holds results only, and every write to it is checked.
// Standard error takes one-line messages, and progress.
#pragma once

#include <fmt/format.h>

#include <condition_variable>
#include <functional>
#include <istream>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "support/stopwatch.hpp"

namespace nqueens::support::cli {

// Calls `read` with the file, or for "-" with standard input, and the name that messages give it.
void with_input(const std::string& path,
                const std::function<void(std::istream&, const std::string& name)>& read);

// How much of that file has been read, from 0 to 1. Always 0 if it has no size, as a pipe.
double share_read(std::istream& input, const std::string& path);

// The other end of the pipe has closed, as `head` does.
struct ReaderGone : std::runtime_error {
  ReaderGone() : std::runtime_error("the reader of standard output has gone") {}
};

// Comes before any file is opened, which would else take the place of a closed standard stream.
void reserve_standard_descriptors();

// Both throw ReaderGone, or std::runtime_error for a full disk and the like.
void write(std::string_view text);
void flush();

template <class... Args>
void print(fmt::format_string<Args...> format, Args&&... args) {
  write(fmt::format(format, std::forward<Args>(args)...));
}

void set_program_name(std::string name);

// -q: silences notes and progress.
void set_quiet(bool quiet);
bool is_quiet();

// Whether standard error is a terminal that can redraw a line, and whether it may be coloured.
bool stderr_is_terminal();
bool stderr_has_colour();

constexpr std::string_view kEraseLine = "\r\x1b[K";

// Shows `line` on the terminal until the next status, message or result replaces it.
void show_status(std::string_view line);

// One line on standard error, behind the program's name.
void write_message(std::string_view message);

template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write_message(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void note(fmt::format_string<Args...> format, Args&&... args) {
  if (!is_quiet()) error(format, std::forward<Args>(args)...);
}

// Progress on standard error, for work that lasts over a second: a bar on a terminal, and an
// occasional plain line anywhere else. It draws from its own thread, so updates are cheap.
class ProgressBar {
 public:
  // The start of uneven work says little of the rest, so it gets no time left for a while.
  enum class Pace { kSteady, kUneven };

  // `items` names what the rate counts, such as "units" or "games".
  ProgressBar(std::string label, std::string items, Pace pace = Pace::kSteady);
  ~ProgressBar();

  // For resumed work: the share that was done before, which says nothing of the speed.
  void start_from(double fraction);

  // The share of the work that is done, and the items done in this run. Any thread may call it.
  void update(double fraction, double items);

 private:
  struct Mark {
    double seconds = 0, fraction = 0;
    std::uint64_t updates = 0;
  };

  void draw_until(const std::stop_token& stop);
  std::optional<double> seconds_left() const;
  std::string figures() const;

  std::string label_, items_name_;
  Pace pace_;
  Stopwatch clock_;
  std::mutex mutex_;
  double items_ = 0;
  Mark start_, latest_;
  // The pace is taken since the older mark, which lies a quarter to a half into the run so far.
  // That leaves out the warming up of caches.
  Mark older_, newer_;
  std::condition_variable_any sleeper_;
  std::jthread painter_;
};

}  // namespace nqueens::support::cli
