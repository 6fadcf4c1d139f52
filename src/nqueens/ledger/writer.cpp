// Locks a ledger's file, appends to it, and puts its records back if it is disturbed.
#include "nqueens/ledger/writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <random>
#include <system_error>
#include <thread>
#include <utility>

#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "support/threads.hpp"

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

using support::quote;

// What is written outlives the process, and what is synced outlives the machine.
constexpr std::chrono::milliseconds kWritePause{50};
constexpr double kSecondsBetweenSyncs = 2;

// Lets an editor finish saving.
constexpr std::chrono::milliseconds kRestorePause{100};

}  // namespace

bool is_locked(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_held;
}

File::File(std::string path, Locking locking) : path_(std::move(path)), locking_(locking) {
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

File::~File() {
  if (!exists()) return;
  // Or a process that was forked meanwhile would keep the lock.
  if (locking_ == Locking::kExclusive) flock(descriptor_, LOCK_UN);
  close(descriptor_);
}

void File::create() {
  descriptor_ = open(path_.c_str(), kOpenFlags | O_CREAT, 0666);
  if (!exists()) fail_to("create");
  lock();
  sync_folder_of(path_);
}

// Linux passes flock on to an NFS server.
void File::lock() {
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

bool File::was_disturbed() const {
  struct stat ours{}, named{};
  return fstat(descriptor_, &ours) != 0 || stat(path_.c_str(), &named) != 0 ||
         ours.st_dev != named.st_dev || ours.st_ino != named.st_ino ||
         std::cmp_not_equal(ours.st_size, size_);
}

void File::read(const std::function<void(std::istream&)>& reader) const {
  DescriptorReader bytes(descriptor_);
  std::istream content(&bytes);
  reader(content);
}

void File::cut_at(std::uint64_t size) {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_to("write");
  size_ = size;
}

void File::append(std::string_view bytes) {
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
void File::sync() {
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail_to("write");
}

void File::fail_to(std::string_view verb) const {
  const int cause = errno;
  const bool is_full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
  throw FileFailure(fmt::format("cannot {} the ledger {}: {}{}", verb, support::quote(path_),
                                std::generic_category().message(cause),
                                is_full ? "; make room, and the same command resumes it" : ""),
                    cause);
}

void File::read_into(Ledger& ledger, const std::stop_token& stop) const try {
  if (exists()) read([&](std::istream& content) { ledger.read(content, path(), stop); });
} catch (const TornHeader&) {
  return;  // write_header() completes it, if it is the start of the right one
}

void File::prepare(const Problem& problem, const Ledger& content, const Warn& warn) {
  if (content.has_problem()) {
    content.require(problem);
    const Source& source = content.sources().front();
    if (source.torn_at) cut_at(*source.torn_at);
    if (source.lacks_line_end) append("\n");
  } else {
    write_header(problem);
  }
  if (lacks_lock_ && warn)
    warn(fmt::format("the file system has no locks, so nothing keeps two runs from sharing {}",
                     quote(path())));
}

void File::write_header(const Problem& problem) {
  if (!exists()) create();
  const std::string whole = header(problem);
  std::string present(whole.size() + 1, '\0');
  read([&](std::istream& content) {
    present.resize(content.rdbuf()->sgetn(present.data(), std::ssize(present)));
  });
  if (!whole.starts_with(present))
    support::refuse<support::BadFile>(
        "{} is not a ledger of this problem, and is not empty; name another file", quote(path()));
  append(std::string_view(whole).substr(present.size()));
  sync();
}

void File::complete_from(const Ledger& records, const Warn& warn, const RunLine& closing) {
  constexpr std::size_t kBytesPerWrite = 1 << 20;
  Ledger content;
  read_into(content);
  content.settle();
  prepare(records.problem(), content, warn);

  const Checksums checksums(records.problem());
  std::string lines;
  const auto write = [&](std::string_view text) {
    if (lines.size() >= kBytesPerWrite) {
      append(lines);
      lines.clear();
    }
    lines += checksums.sign(text);
  };
  std::map<std::size_t, std::vector<const Entry*>> lacking;  // by run
  for (const Entry& entry : records.entries()) {
    const Entry* present = content.find(entry.unit);
    if (present && !records.overruled().contains(entry.unit) &&
        (present->subtotal != entry.subtotal || content.conflicts().contains(entry.unit)))
      support::refuse<support::BadFile>("{} gives unit {} another subtotal", quote(path()),
                                        entry.unit);
    if (!content.has_copy_of(entry, records)) lacking[entry.run].push_back(&entry);
  }
  for (const Run& retired : records.runs())
    if (retired.line.tells_of_retirement() &&
        std::ranges::count(content.runs(), retired.line, &Run::line) == 0)
      write(retired.line.text());
  const RunLine* run = nullptr;
  for (const auto& of_one_run : lacking) {
    for (const Entry* entry : of_one_run.second) {
      if (run != &records.line_of(*entry)) write((run = &records.line_of(*entry))->text());
      write(record_text(entry->record(), records.id_of(*entry)));
    }
  }
  for (const auto& [part, own] : records.parts())
    if (!content.parts().contains(part)) write(own.line.text());
  if (!lines.empty() && closing.is_known()) write(closing.text());
  append(lines);
  sync();
}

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
  thread_.request_stop();
  thread_.join();
  if (failure_) std::rethrow_exception(failure_);
}

void Writer::start(const Problem& problem, const RunLine& line) {
  file_->prepare(problem, ledger_, warn_);
  if (!ledger_.has_problem()) ledger_.adopt(problem, path_);
  checksums_ = Checksums(problem);
  line_ = line;
  id_ = line.id();
  if (line.is_known()) queue(line);
  thread_ = support::start_thread([this](const std::stop_token& stop) { write_until(stop); });
}

void Writer::queue(const RunLine& line) {
  ledger_.add(line);
  queued_ += checksums_.sign(line.text());
}

void Writer::add(const PartRecord& part) {
  const std::scoped_lock lock(mutex_);
  queue(line_.with(part));
}

void Writer::add(const Record& record) {
  const std::scoped_lock lock(mutex_);
  const RunId id = record.gpu ? id_for(*record.gpu) : id_;
  ledger_.add(record, id);
  queued_ += checksums_.sign(record_text(record, id));
}

RunId Writer::id_for(const Gpu& gpu) {
  const auto [found, is_new] = gpu_lines_.try_emplace(gpu.is_retired);
  if (is_new) queue(found->second = line_.on(gpu));
  return found->second.id();
}

void Writer::note_retirements() {
  for (const Gpu& gpu : watched_)
    if (*gpu.is_retired) id_for(gpu);
  for (auto& [is_retired, line] : gpu_lines_)
    if (*is_retired && !line.tells_of_retirement()) queue(line.add("retired", 1));
}

void Writer::write_until(const std::stop_token& stop) try {
  support::Stopwatch since_sync;
  bool unsynced = false;
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    sleeper_.wait_for(lock, stop, kWritePause, [] { return false; });
    last = stop.stop_requested();
    note_retirements();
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
