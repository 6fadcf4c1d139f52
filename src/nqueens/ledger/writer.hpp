// Appends to a ledger, so that no stop, kill or full disk loses more than the last moment.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <istream>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "nqueens/ledger/ledger.hpp"

namespace nqueens::ledger {

// Takes one line for the user, from any thread.
using Warn = std::function<void(const std::string&)>;

// A file whose name no other process would choose needs no lock.
enum class Locking { kExclusive, kNone };

// A ledger on disk that this process alone appends to. The kernel holds the lock, so it ends with
// the process however that dies, and it is advisory, so readers pass. A failure throws one line.
class File {
 public:
  // Opens the file if it exists. Refuses one that another run has locked.
  explicit File(std::string path, Locking locking = Locking::kExclusive);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::string& path() const { return path_; }
  bool exists() const { return descriptor_ >= 0; }

  // Whether its name has gone or leads to another file, or its size is not as we left it.
  bool was_disturbed() const;

  // Calls `reader` with the content. That goes through the lock's own descriptor, since an SMB
  // mount fails any other.
  void read(const std::function<void(std::istream&)>& reader) const;

  // Adds what it holds to `ledger`: nothing, if it ends before its header does. Throws Stopped.
  void read_into(Ledger& ledger, const std::stop_token& stop = {}) const;

  // Makes it ready for lines of `problem`, given all that it holds: writes the header, or drops a
  // torn last line. Refuses a file that holds anything else.
  void prepare(const Problem& problem, const Ledger& content, const Warn& warn = {});

  // Prepares it, and adds the records that it lacks, each below the line of the run that made it.
  // Refuses a file that contradicts them. If it adds any, `closing` follows them. All is on the
  // disk when it returns.
  void complete_from(const Ledger& records, const Warn& warn = {}, const RunLine& closing = {});

  void append(std::string_view bytes);
  void sync();

 private:
  void create();
  void lock();
  void write_header(const Problem& problem);
  void cut_at(std::uint64_t size);
  [[noreturn]] void fail_to(std::string_view verb) const;

  std::string path_;
  Locking locking_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
  bool lacks_lock_ = false;  // some cluster file systems are mounted without
};

// Whether a File holds it now, as far as this machine can see.
bool is_locked(const std::string& path);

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

  // Before run(). If one of these is retired the file says so, even if it has added no record: it
  // may have in earlier runs.
  void watch(std::vector<Gpu> gpus) { watched_ = std::move(gpus); }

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
  void queue(const RunLine& line);
  RunId id_for(const Gpu& gpu);
  void note_retirements();
  void write_until(const std::stop_token& stop);
  void restore();
  [[noreturn]] void rescue(const std::exception& obstacle) const;

  std::string path_;
  Locking locking_;
  RunLine line_;
  RunId id_ = 0;
  Warn warn_;
  std::vector<Gpu> watched_;
  std::optional<File> file_;
  Checksums checksums_;
  std::mutex mutex_;                                                       // guards the three below
  std::map<std::shared_ptr<const std::atomic<bool>>, RunLine> gpu_lines_;  // by Gpu::is_retired
  Ledger ledger_;
  std::string queued_;
  std::condition_variable_any sleeper_;
  std::stop_source failed_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace nqueens::ledger
