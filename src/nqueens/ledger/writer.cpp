#include "nqueens/ledger/writer.hpp"

#include <chrono>
#include <utility>

#include "support/error.hpp"
#include "support/stopwatch.hpp"

namespace nqueens::ledger {
namespace {

// What is written outlives the process, and what is synced outlives the machine.
constexpr std::chrono::milliseconds kWritePause{50};
constexpr double kSecondsBetweenSyncs = 2;

}  // namespace

Writer::Writer(const std::string& path) : file_(path) {
  if (!file_.exists()) return;
  try {
    before_.read_file(path);
  } catch (const TornHeader&) {
    before_ = {};  // write_header() completes it, if it is the start of the right one
  }
}

void Writer::start(const Problem& problem) {
  if (!before_.has_problem()) {
    write_header(problem);
  } else {
    before_.require(problem);
    const Source& source = before_.sources().front();
    if (source.torn_at) file_.cut_at(*source.torn_at);
    if (source.lacks_line_end) file_.append("\n");
  }
  seal_ = Seal(problem);
  scribe_ = std::jthread([this](const std::stop_token& stop) { write_until(stop); });
}

void Writer::write_header(const Problem& problem) {
  if (!file_.exists()) file_.create();
  const std::string whole = header(problem), present = file_.first_bytes(whole.size() + 1);
  if (!whole.starts_with(present))
    support::refuse("{} is not a ledger of this problem, and is not empty; name another file",
                    support::quote(file_.path()));
  file_.append(std::string_view(whole).substr(present.size()));
  file_.sync();
}

void Writer::add(std::string_view text) {
  const std::string line = seal_.close(text);
  const std::scoped_lock lock(mutex_);
  queued_ += line;
}

void Writer::write_until(const std::stop_token& stop) try {
  support::Stopwatch since_sync;
  bool unsynced = false;
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    sleeper_.wait_for(lock, stop, kWritePause, [] { return false; });
    last = stop.stop_requested();
    const std::string lines = std::exchange(queued_, {});
    lock.unlock();

    file_.append(lines);
    unsynced |= !lines.empty();
    if (unsynced && (last || since_sync.seconds() >= kSecondsBetweenSyncs)) {
      file_.sync();
      unsynced = false;
      since_sync = {};
    }
  }
} catch (...) {
  failure_ = std::current_exception();
  failed_.request_stop();
}

void Writer::finish() {
  scribe_.request_stop();
  scribe_.join();
  if (failure_) std::rethrow_exception(failure_);
}

void copy_records(const Ledger& from, Writer& to) {
  const Run* run = nullptr;
  for (const Entry& entry : from.entries()) {
    if (to.before().find(entry.unit)) continue;
    if (run != &from.run_of(entry)) {
      run = &from.run_of(entry);
      to.add(run->text.empty() ? "run host=unknown" : run->text);
    }
    to.add(record_text(entry.record()));
  }
}

}  // namespace nqueens::ledger
