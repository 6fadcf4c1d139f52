#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "nqueens/ledger/file.hpp"

namespace nqueens::ledger {

// Keeps the records of one run. A thread of its own does the writing, so a slow disk never holds up
// the count, and a record reaches the disk even if the next is an hour away. All records stay in
// memory too, and are written again if the file is removed, replaced or emptied.
class Writer {
 public:
  // Locks and reads the file, if there is one. Changes nothing. Throws Stopped.
  explicit Writer(const std::string& path, Warn warn = {}, const std::stop_token& stop = {},
                  Locking locking = Locking::kExclusive);

  // What the file held, and the records added since. Not during run().
  const Ledger& ledger() const { return ledger_; }

  // Calls `work`, if there is any, with a token that also stops it once a write has failed. Returns
  // when all that it added is on the disk. Refuses a file that holds another problem.
  using Task = std::function<void(const std::stop_token&)>;
  void run(const Problem& problem, const RunLine& line, const Task& work,
           const std::stop_token& stop = {});

  // From any thread of the work.
  void add(const Record& record);
  void add(const PartRecord& part);

 private:
  void start(const Problem& problem, const RunLine& line);
  void write_until(const std::stop_token& stop);
  void restore();
  [[noreturn]] void rescue(const std::exception& obstacle) const;

  std::string path_;
  Locking locking_;
  RunLine line_;
  RunId id_ = 0;
  Warn warn_;
  std::optional<File> file_;
  Checksums checksums_;
  std::mutex mutex_;  // guards the two below
  Ledger ledger_;
  std::string queued_;
  std::condition_variable_any sleeper_;
  std::stop_source failed_;
  std::exception_ptr failure_;
  std::jthread scribe_;
};

}  // namespace nqueens::ledger
