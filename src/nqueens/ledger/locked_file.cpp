#include "nqueens/ledger/locked_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <thread>
#include <utility>

#include "support/error.hpp"

namespace nqueens::ledger {
namespace {

constexpr int kOpenFlags = O_RDWR | O_APPEND | O_CLOEXEC;

// Makes a new file's name last through a power cut. Not every file system can.
void sync_folder_of(const std::string& path) {
  const int folder =
      open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

// Reads a descriptor from its start, and leaves it open.
class DescriptorReader : public std::streambuf {
 public:
  explicit DescriptorReader(int descriptor) : descriptor_(descriptor) {}

 private:
  int_type underflow() override {
    const ssize_t size = pread(descriptor_, bytes_.data(), bytes_.size(), offset_);
    if (size < 0) throw std::ios_base::failure("read", {errno, std::generic_category()});
    offset_ += size;
    setg(bytes_.data(), bytes_.data(), bytes_.data() + size);
    return size == 0 ? traits_type::eof() : traits_type::to_int_type(bytes_.front());
  }

  int descriptor_;
  off_t offset_ = 0;
  std::string bytes_ = std::string(1 << 16, '\0');
};

}  // namespace

bool is_locked(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_held;
}

LockedFile::LockedFile(std::string path, Locking locking)
    : path_(std::move(path)), locking_(locking) {
  struct stat status{};
  if (path_ == "-" || path_.empty() ||
      (stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)))
    support::refuse("cannot write a ledger to {}: name a regular file", support::quote(path_));
  descriptor_ = open(path_.c_str(), kOpenFlags);
  if (exists())
    lock();
  else if (errno != ENOENT)
    fail_to("open");
}

LockedFile::~LockedFile() {
  if (!exists()) return;
  // Or a process that was forked meanwhile would keep the lock.
  if (locking_ == Locking::kExclusive) flock(descriptor_, LOCK_UN);
  close(descriptor_);
}

void LockedFile::create() {
  descriptor_ = open(path_.c_str(), kOpenFlags | O_CREAT, 0666);
  if (!exists()) fail_to("create");
  lock();
  sync_folder_of(path_);
}

// Linux passes flock on to an NFS server.
void LockedFile::lock() {
  // is_locked() holds it for a moment, and must not cost a run its start.
  for (int tries = 25; locking_ == Locking::kExclusive;
       std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    lacks_lock_ = flock(descriptor_, LOCK_EX | LOCK_NB) != 0;
    if (!lacks_lock_ || errno != EWOULDBLOCK || --tries == 0) break;
  }
  if (lacks_lock_ && errno == EWOULDBLOCK) {
    close(std::exchange(descriptor_, -1));
    support::refuse<support::FileFailure>(
        "another run is writing the ledger {}; wait for it, or use a ledger per run",
        support::quote(path_));
  }
  size_ = lseek(descriptor_, 0, SEEK_END);
}

bool LockedFile::was_disturbed() const {
  struct stat ours{}, named{};
  return fstat(descriptor_, &ours) != 0 || stat(path_.c_str(), &named) != 0 ||
         ours.st_dev != named.st_dev || ours.st_ino != named.st_ino ||
         std::cmp_not_equal(ours.st_size, size_);
}

void LockedFile::read(const std::function<void(std::istream&)>& reader) const {
  DescriptorReader bytes(descriptor_);
  std::istream content(&bytes);
  reader(content);
}

void LockedFile::cut_at(std::uint64_t size) {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_to("write");
  size_ = size;
}

void LockedFile::append(std::string_view bytes) {
  size_ += bytes.size();
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(written);
    else if (errno != EINTR)
      fail_to("write");
  }
}

// A network file system may report a full disk only here.
void LockedFile::sync() {
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail_to("write");
}

void LockedFile::fail_to(std::string_view verb) const {
  const int cause = errno;
  const bool is_full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
  throw FileFailure(fmt::format("cannot {} the ledger {}: {}{}", verb, support::quote(path_),
                                std::generic_category().message(cause),
                                is_full ? "; make room, and the same command resumes it" : ""),
                    cause);
}

}  // namespace nqueens::ledger
