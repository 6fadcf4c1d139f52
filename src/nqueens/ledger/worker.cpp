// Feeds a worker's threads from its claim, and keeps that claim in step with the folder.
#include "nqueens/ledger/worker.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "nqueens/ledger/folder.hpp"
#include "support/threads.hpp"

namespace nqueens::ledger {
namespace {

namespace fs = std::filesystem;

// Ledgers without a claim seldom grow, and there may be thousands. Each look reads so many in turn.
constexpr std::size_t kQuietLedgersPerLook = 32;
constexpr std::size_t kLongestClaim = 64 << 20;
constexpr double kLongestLease = 24 * 3600;

// The same for processes that can see each other's ids, and for no others.
std::string process_space() {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  std::error_code unknown;
  const std::string space = fs::read_symlink("/proc/self/ns/pid", unknown);
  return boot.empty() || unknown ? "unknown" : boot + space;
}

// A claim's file is one line with a checksum:
//
//   claim BEAT LEASE PACE PROCESS-SPACE PROCESS-ID FIRST LAST FIRST LAST ... CHECKSUM
class ClaimFiles {
 public:
  explicit ClaimFiles(const Problem& problem) : checksums_(problem) {}

  // In place, since a new name would take a while to show on other machines. A failure is no
  // matter: the ledger is the one to tell of a full disk.
  void write(const fs::path& path, const Claim& claim) const {
    std::string text = fmt::format("claim {} {:.3f} {:.6g} {} {}", claim.beat, claim.lease,
                                   claim.pace, space_, getpid());
    for (const auto [first, last] : claim.items) text += fmt::format(" {} {}", first, last);
    std::fstream file(path, std::ios::in | std::ios::out);  // the first line is all that counts
    if (!file) file.open(path, std::ios::out);
    file << checksums_.sign(text);
  }

  struct Reading {
    std::optional<Claim> claim = {};
    bool has_ended = false;  // its process was one of this machine's, and is gone
  };

  Reading read(const fs::path& path) const {
    if (std::error_code absent; fs::file_size(path, absent) > kLongestClaim) return {};
    std::string line, word, space;
    std::ifstream file(path);
    std::getline(file, line);
    std::istringstream words{std::string(checksums_.verify(line).value_or(""))};
    words.imbue(std::locale::classic());
    Claim claim;
    pid_t process = 0;
    if (!(words >> word >> claim.beat >> claim.lease >> claim.pace >> space >> process)) return {};
    claim.lease = std::min(claim.lease, kLongestLease);
    for (UnitRange range; words >> range.first >> range.last;)
      if (range.first <= range.last) claim.items.push_back(range);
    return {std::move(claim), space == space_ && space != "unknown" && process > 0 &&
                                  kill(process, 0) != 0 && errno == ESRCH};
  }

 private:
  Checksums checksums_;
  std::string space_ = process_space();
};

std::string name_prefix(const Assignment& assignment) {
  const std::string problem = checksum_of(assignment.problem);
  return is_audit_method(assignment.kind) ? fmt::format("audit-{}-{}-", problem, assignment.kind)
                                          : fmt::format("{}-{}-", assignment.kind, problem);
}

class Worker {
 public:
  Worker(Follower& follower, const Assignment& assignment, const Listeners& listeners)
      : follower_(follower), assignment_(assignment), listeners_(listeners) {}

  ~Worker() {
    std::error_code absent;
    fs::remove(folder_ / (name_ + std::string(kClaimExtension)), absent);
  }

  void run(const Round& round, const std::stop_token& stop) {
    Writer writer(folder_ / (name_ + std::string(kLedgerExtension)), listeners_.on_warning, {},
                  Locking::kNone);
    const auto keep = [this, &writer](const auto& result) {
      writer.add(result);
      hear(result, /*is_own=*/true);
    };
    const ItemQueue queue{[this] { return next(); }, keep, keep,
                          [this](const Advance& advance) {
                            const std::scoped_lock lock(mutex_);
                            if (listeners_.on_advance && claimant_.is_left(advance.unit))
                              listeners_.on_advance(advance);
                          }};
    const auto work = [&](const std::stop_token& token) {
      const std::stop_callback forward(token, [this] { halt_.request_stop(); });
      const std::jthread looker =
          support::start_thread([this](const std::stop_token& end) { look_until(end); });
      while (await_items()) round(queue, halt_.get_token());
    };
    writer.watch(assignment_.gpus);
    writer.run(assignment_.problem, RunLine(assignment_.line).add("worker", name_), work, stop);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool await_items() {
    std::unique_lock lock(mutex_);
    is_hungry_ = is_idle_ = true;
    news_.notify_all();
    news_.wait(lock, halt_.get_token(), [this] { return claimant_.has_queue(); });
    is_idle_ = is_dry_ = false;
    return !halt_.stop_requested();
  }

  // Once it is dry it stays so for the round, since a thread that has left does not come back.
  std::optional<Unit> next() {
    std::unique_lock lock(mutex_);
    while (!is_dry_ && !claimant_.has_queue() && !halt_.stop_requested()) {
      is_hungry_ = true;
      news_.notify_all();
      news_.wait(lock, halt_.get_token(), [this] { return !is_hungry_; });
      is_dry_ |= found_nothing_;
    }
    return is_dry_ ? std::nullopt : claimant_.take();
  }

  void hear(const Record& record, bool is_own) {
    hear(record.unit, is_own, listeners_.on_record, record);
  }

  void hear(const PartRecord& part, bool is_own) {
    if (part.index < assignment_.costs.size())
      hear(static_cast<Unit>(part.index), is_own, listeners_.on_part, part);
  }

  void hear(Unit item, bool is_own, const auto& listener, const auto& result) {
    const std::scoped_lock lock(mutex_);
    if (!listener || !claimant_.is_wanted(item)) return;
    listener(result, Origin{is_own, is_own ? claimant_.finish(item) : claimant_.note_done(item)});
    if (claimant_.is_all_done()) halt_.request_stop();
  }

  void look_until(const std::stop_token& end) try {
    const support::Stopwatch clock;
    while (!end.stop_requested() && !halt_.stop_requested()) {
      const double now = clock.seconds();
      // Claims first: an item that has left one has reached its ledger by then.
      std::vector<std::string> names = list();
      const std::vector<Claimant::Sighting> others = read_claims(names);
      read_ledgers(names);

      std::unique_lock lock(mutex_);
      const auto [claim, pause, dead] =
          claimant_.decide({now, clock.seconds() - now, others, is_hungry_ || is_idle_});
      is_hungry_ = false;
      found_nothing_ = !claimant_.has_queue();
      lock.unlock();
      news_.notify_all();

      claim_files_.write(folder_ / (name_ + std::string(kClaimExtension)), claim);
      std::error_code absent;
      for (const std::uint64_t worker : dead) fs::remove(folder_ / claims_[worker], absent);
      lock.lock();
      news_.wait_for(lock, end, std::chrono::duration<double>(pause),
                     [this] { return is_hungry_; });
    }
  } catch (...) {
    failure_ = std::current_exception();
    halt_.request_stop();
  }

  // If the folder has gone, it is for the writer to save the records and say so.
  std::vector<std::string> list() const try {
    return names_in(folder_);
  } catch (const FileFailure&) {
    return {};
  }

  std::vector<Claimant::Sighting> read_claims(const std::vector<std::string>& names) {
    earlier_claims_ = std::exchange(claims_, {});
    std::vector<Claimant::Sighting> others;
    for (const std::string& name : names) {
      if (!name.starts_with(prefix_) || !name.ends_with(kClaimExtension) || name.starts_with(name_))
        continue;
      const std::uint64_t worker = id_of(name);
      claims_[worker] = name;
      const auto [claim, has_ended] = claim_files_.read(folder_ / name);
      if (std::error_code absent; has_ended)
        fs::remove(folder_ / name, absent);
      else
        others.push_back({worker, claim ? std::make_shared<Claim>(*claim) : nullptr});
    }
    return others;
  }

  void read_ledgers(const std::vector<std::string>& names) {
    std::vector<const std::string*> quiet;
    for (const std::string& name : names) {
      const bool has_our_work =
          assignment_.kind == kCounting ? !is_audit_file(name) : name.starts_with(prefix_);
      if (!has_our_work || !name.ends_with(kLedgerExtension) || name.starts_with(name_)) continue;
      const std::uint64_t worker = id_of(name);
      if (claims_.contains(worker) || earlier_claims_.contains(worker) || !follower_.knows(name))
        read_ledger(name);
      else
        quiet.push_back(&name);
    }
    for (std::size_t i = 0; i < std::min(quiet.size(), kQuietLedgersPerLook); ++i)
      read_ledger(*quiet[turn_++ % quiet.size()]);
  }

  // The lines of another problem fail their checksums.
  void read_ledger(const std::string& name) {
    follower_.read(name, [this](std::string_view line) {
      const auto text = checksums_.verify(line);
      if (!text) return;
      if (const auto record = parse_record(*text))
        hear(*record, /*is_own=*/false);
      else if (const auto part = RunLine(*text).part())
        hear(*part, /*is_own=*/false);
    });
  }

  // The same for a worker's ledger and its claim.
  static std::uint64_t id_of(std::string_view file) {
    return std::hash<std::string_view>()(file.substr(0, file.rfind('.')));
  }

  Follower& follower_;
  const Assignment& assignment_;
  const Listeners& listeners_;
  const fs::path folder_ = follower_.folder();
  const std::string prefix_ = name_prefix(assignment_);
  const std::string name_ = fmt::format("{}{}-{:012x}", prefix_, assignment_.line.value("host"),
                                        assignment_.line.id() & 0xffff'ffff'ffff);
  std::stop_source halt_;

  // The looking thread's own.
  const Checksums checksums_{assignment_.problem};
  const ClaimFiles claim_files_{assignment_.problem};
  std::map<std::uint64_t, std::string> claims_, earlier_claims_;  // their files, by worker
  std::size_t turn_ = 0;
  std::exception_ptr failure_;

  std::mutex mutex_;  // guards all below, and the listeners
  std::condition_variable_any news_;
  Claimant claimant_{assignment_.costs, assignment_.batch, assignment_.threads,
                     assignment_.line.id()};
  bool is_hungry_ = true, is_idle_ = true, is_dry_ = false, found_nothing_ = false;
};

}  // namespace

std::optional<Claim> claim_beside(const std::string& ledger, const Problem& problem) {
  const fs::path path = fs::path(ledger).replace_extension(kClaimExtension);
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return std::nullopt;
  const auto [claim, has_ended] = ClaimFiles(problem).read(path);
  return has_ended ? std::nullopt : claim;
}

Follower::Follower(std::string folder) : folder_(std::move(folder)) {
  if (!is_folder(folder_)) return;
  for (const std::string& name : names_in(folder_)) {
    if (!name.ends_with(kLedgerExtension)) continue;
    std::error_code absent;
    const std::uintmax_t size = fs::file_size(fs::path(folder_) / name, absent);
    if (!absent) offsets_[name] = size;
  }
}

// It opens the file anew each time, which is what makes NFS ask for its present size.
void Follower::read(const std::string& name, const std::function<void(std::string_view)>& on_line) {
  std::uint64_t& offset = offsets_[name];
  const fs::path path = fs::path(folder_) / name;
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return;
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) return;
  if (std::cmp_less(static_cast<std::streamoff>(file.tellg()), offset)) offset = 0;  // replaced
  file.seekg(static_cast<std::streamoff>(offset));
  LineScanner lines(file);
  // A last line without its end is still arriving, as are zeros in the place of one.
  const std::uint64_t start = offset;
  try {
    while (lines.next() && lines.has_line_end()) {
      offset = start + lines.position();
      on_line(lines.text());
    }
  } catch (const std::ios_base::failure&) {
    return;  // the next look tries again
  }
}

void work_in_campaign(Follower& follower, const Assignment& assignment, const Round& round,
                      const Listeners& listeners, const std::stop_token& stop) {
  if (!stop.stop_requested()) Worker(follower, assignment, listeners).run(round, stop);
}

}  // namespace nqueens::ledger
