#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "nqueens/ledger/ledger.hpp"
#include "nqueens/ledger/locked_file.hpp"

namespace nqueens::ledger {

// Continues or creates a ledger. A thread of its own does the writing, so a slow disk never holds
// up the count, and a record reaches the disk even if the next is an hour away.
class Writer {
 public:
  // Locks and reads the file, if there is one. Changes nothing.
  explicit Writer(const std::string& path);

  // What the file held when it was opened.
  const Ledger& before() const { return before_; }
  bool lacks_lock() const { return file_.lacks_lock(); }

  // Refuses a file that holds another problem. Else writes the header, or drops a torn last line.
  void start(const Problem& problem);

  // Queues a line, given its text.
  void add(std::string_view text);

  // Asks for a stop once a write has failed: more work could not be kept.
  std::stop_token failure_token() const { return failed_.get_token(); }

  // Returns when all is on the disk. Throws the failure of any write.
  void finish();

 private:
  void write_header(const Problem& problem);
  void write_until(const std::stop_token& stop);

  LockedFile file_;
  Ledger before_;
  Seal seal_;
  std::mutex mutex_;
  std::string queued_;
  std::condition_variable_any sleeper_;
  std::stop_source failed_;
  std::exception_ptr failure_;
  std::jthread scribe_;
};

// Adds the records that the writer's file lacks, each below the line of the run that made it.
void copy_records(const Ledger& from, Writer& to);

}  // namespace nqueens::ledger
