#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <string>
#include <string_view>

namespace nqueens::ledger {

// A file whose name no other process would choose needs no lock.
enum class Locking { kExclusive, kNone };

// A regular file that this process alone appends to. The kernel holds the lock, so it ends with
// the process however that dies, and it is advisory, so readers pass. A failure throws one line.
class LockedFile {
 public:
  // Opens the file if it exists. Refuses one that another run has locked.
  explicit LockedFile(std::string path, Locking locking = Locking::kExclusive);
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  const std::string& path() const { return path_; }
  bool exists() const { return descriptor_ >= 0; }

  // Some cluster file systems are mounted without locks.
  bool lacks_lock() const { return lacks_lock_; }

  // Whether its name has gone or leads to another file, or its size is not as we left it.
  bool was_disturbed() const;

  // Calls `reader` with the content. That goes through the lock's own descriptor, since an SMB
  // mount fails any other.
  void read(const std::function<void(std::istream&)>& reader) const;

  void create();
  void cut_at(std::uint64_t size);
  void append(std::string_view bytes);
  void sync();

 private:
  void lock();
  [[noreturn]] void fail_to(std::string_view verb) const;

  std::string path_;
  Locking locking_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
  bool lacks_lock_ = false;
};

// Whether a LockedFile holds it now, as far as this machine can see.
bool is_locked(const std::string& path);

}  // namespace nqueens::ledger
