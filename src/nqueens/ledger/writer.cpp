#include "nqueens/ledger/writer.hpp"

#include <chrono>
#include <filesystem>
#include <random>
#include <utility>

#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

namespace nqueens::ledger {
namespace {

using support::quote;

// What is written outlives the process, and what is synced outlives the machine.
constexpr std::chrono::milliseconds kWritePause{50};
constexpr double kSecondsBetweenSyncs = 2;

// Lets an editor finish saving.
constexpr std::chrono::milliseconds kRestorePause{100};

}  // namespace

Writer::Writer(const std::string& path, Warn warn, const std::stop_token& stop, Locking locking)
    : path_(path), locking_(locking), warn_(std::move(warn)), file_(std::in_place, path, locking) {
  file_->read_into(ledger_, stop);
}

void Writer::run(const Problem& problem, const RunLine& line, const Task& work,
                 const std::stop_token& stop) {
  std::stop_source halt;
  const auto request_halt = [&halt] { halt.request_stop(); };
  const std::stop_callback on_stop(stop, request_halt);
  const std::stop_callback on_failure(failed_.get_token(), request_halt);
  // Without work a finished ledger stays as it is, but that of an empty shard says whose it is.
  const bool is_news = line.share().is_partial() && line.share() != ledger_.last_run().share();
  start(problem, work || is_news ? line : RunLine());
  if (work) work(halt.get_token());
  scribe_.request_stop();
  scribe_.join();
  if (failure_) std::rethrow_exception(failure_);
}

void Writer::start(const Problem& problem, const RunLine& line) {
  file_->prepare(problem, ledger_, warn_);
  if (!ledger_.has_problem()) ledger_.adopt(problem, path_);
  checksums_ = Checksums(problem);
  line_ = line;
  id_ = line.id();
  if (line.is_known()) {
    ledger_.add(line);
    queued_ = checksums_.sign(line.text());
  }
  scribe_ = support::start_thread([this](const std::stop_token& stop) { write_until(stop); });
}

void Writer::add(const PartRecord& part) {
  const RunLine line = line_.with(part);
  const std::scoped_lock lock(mutex_);
  ledger_.add(line);
  queued_ += checksums_.sign(line.text());
}

void Writer::add(const Record& record) {
  const std::string line = checksums_.sign(record_text(record, id_));
  const std::scoped_lock lock(mutex_);
  ledger_.add(record, id_);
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

    const bool is_sync_due = last || since_sync.seconds() >= kSecondsBetweenSyncs;
    if (lines.empty() && !is_sync_due) continue;
    // Lines that went into an emptied file would leave it without a header.
    if (file_->was_disturbed()) {
      restore();
      continue;
    }
    file_->append(lines);
    unsynced |= !lines.empty();
    if (!is_sync_due) continue;
    if (std::exchange(unsynced, false)) file_->sync();
    if (file_->was_disturbed()) restore();
    since_sync = {};
  }
} catch (...) {
  failure_ = std::current_exception();
  failed_.request_stop();
}

void Writer::restore() {
  std::this_thread::sleep_for(kRestorePause);
  {
    const std::scoped_lock lock(mutex_);
    try {
      file_.emplace(path_, locking_).complete_from(ledger_);
    } catch (const std::exception& obstacle) {
      rescue(obstacle);
    }
    queued_ = line_.is_known() ? checksums_.sign(line_.text()) : "";
  }
  if (warn_)
    warn_(fmt::format("{} was removed or changed during the run, and holds every record again",
                      quote(path_)));
}

// Beside the ledger if it can be, and else in the working folder or that for temporary files.
void Writer::rescue(const std::exception& obstacle) const {
  namespace fs = std::filesystem;
  const fs::path beside = fmt::format("{}.rescued-{:08x}", path_, std::random_device()());
  std::error_code ignored;
  std::string outcome = "no other file could take its records";
  for (const fs::path& path :
       {beside, beside.filename(), fs::temp_directory_path(ignored) / beside.filename()}) {
    try {
      File(path).complete_from(ledger_);
      outcome = fmt::format("its records are in '{}', which resumes the count", path.string());
      break;
    } catch (const std::exception&) {
      fs::remove(path, ignored);
    }
  }
  support::refuse<support::FileFailure>(
      "{} was removed or changed during the run, and cannot be restored ({}); {}", quote(path_),
      obstacle.what(), outcome);
}

}  // namespace nqueens::ledger
