#pragma once

#include <functional>
#include <string>

#include "nqueens/ledger/ledger.hpp"
#include "nqueens/ledger/locked_file.hpp"

namespace nqueens::ledger {

// Takes one line for the user, from any thread.
using Warn = std::function<void(const std::string&)>;

// A ledger on disk, to add to.
class File : public LockedFile {
 public:
  // Locks the file, if there is one. Changes nothing.
  using LockedFile::LockedFile;

  // Adds what it holds to `ledger`: nothing, if it ends before its header does. Throws Stopped.
  void read_into(Ledger& ledger, const std::stop_token& stop = {}) const;

  // Makes it ready for lines of `problem`, given all that it holds: writes the header, or drops a
  // torn last line. Refuses a file that holds anything else.
  void prepare(const Problem& problem, const Ledger& content, const Warn& warn = {});

  // Prepares it, and adds the records that it lacks, each below the line of the run that made it.
  // Refuses a file that contradicts them. If it adds any, `closing` follows them. All is on the
  // disk when it returns.
  void complete_from(const Ledger& records, const Warn& warn = {}, const RunLine& closing = {});

 private:
  void write_header(const Problem& problem);
};

}  // namespace nqueens::ledger
