// Counts the solutions of a board.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {

/// A number of solutions. Q(29) passes 2^64.
__extension__ using Count = unsigned __int128;

std::string to_string(Count count);

struct Progress {
  double fraction = 0;  ///< of the expected work, from 0 to 1
  std::uint64_t units_done = 0;
  std::uint64_t units_total = 0;
};

/// One of `count` even shares of a count, numbered from 0.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  auto operator<=>(const Shard&) const = default;
};

struct UnitRange {
  std::uint32_t first = 0, last = 0;  ///< both belong to it

  auto operator<=>(const UnitRange&) const = default;
};

/// The units of a shard, within a range if there is one.
struct Share {
  Shard shard = {};
  std::optional<UnitRange> range = {};

  bool is_partial() const { return shard.count > 1 || range; }
  bool holds(std::uint32_t unit, std::uint32_t units) const;  ///< in a plan of so many

  auto operator<=>(const Share&) const = default;
};

struct CountOptions {
  std::string solver = "auto";  ///< or reference, first-row, bitmask, vector, split, tightest
  std::string isa = "auto";     ///< or avx512, avx2, sse4, ssse3, neon, scalar
  int threads = 0;              ///< 0: those of the caller's oneTBB arena
  std::uint64_t memory = 0;     ///< a limit in bytes; 0: what the process may use
  std::stop_token stop = {};    ///< cancels the count
  /// Called as work finishes, from any thread but never from two at once.
  std::function<void(const Progress&)> on_progress = {};
  int plan = 0;         ///< 2 has `split` reach the count by other sums; 0: the solver's first plan
  bool unique = false;  ///< also count up to rotation and reflection; needs an open board
  bool by_column = false;  ///< also count for each column of the first-row queen; takes no ledger
  /// A file that keeps finished work. The count resumes from it, with its solver and plan.
  std::optional<std::string> ledger = {};
  Shard shard = {};  ///< count only this share; needs a ledger
  /// Takes a line for the user, from any thread, such as that the file system has no locks.
  std::function<void(const std::string&)> on_warning = {};
  /// In place of a ledger, a folder that any number of processes and machines count in at once. The
  /// call makes it or joins it, and returns the count once every unit is there.
  std::optional<std::string> campaign = {};
  /// Or cpu; gpu for every GPU, or some as in gpu:0,2; all for the CPU and every GPU. auto is the
  /// CPU.
  std::string device = "auto";
};

/// What the published counts, and arithmetic, say of a sum.
enum class Verdict {
  kUnchecked,  ///< nothing is published for this board
  kMatch,
  kMismatch,
  kTooLarge,          ///< the board cannot have so many solutions
  kPassesWeakChecks,  ///< with no known count, it is near their trend and right modulo 8
  kOffTrend,
  kFailsModulo8,
};

enum class Outcome {
  kDone,
  kFailed,      ///< a check found a fault
  kIncomplete,  ///< it was stopped, or units are missing
};

/// Only a whole sum that nothing speaks against is the count.
struct Total {
  std::optional<Count> count = {};
  Count partial_count = 0;  ///< the sum over the finished work
  int size = 0;             ///< of the board
  bool complete = false;    ///< all the work is finished
  Verdict verdict = Verdict::kUnchecked;
  std::string objection = {};                  ///< why a check rejects the sum, if one does
  std::optional<std::uint32_t> conflict = {};  ///< the first unit whose records differ

  Outcome outcome() const {
    return !objection.empty() ? Outcome::kFailed : complete ? Outcome::kDone : Outcome::kIncomplete;
  }
};

/// What did the work. If an earlier run did all of it, and does not say, `isa` is empty and
/// `threads` is 0.
struct Setting {
  std::string solver = {}, isa = {};
  int threads = 0, plan = 0;
};

struct DeviceTime {
  double core_seconds = 0;  ///< of CPUs alone
  double gpu_seconds = 0;
};

/// What one device has done in one call.
struct DeviceWork {
  std::string name;  ///< "cpu", or such as "gpu:0"
  std::uint64_t units = 0;
  double seconds = 0;  ///< of the CPU, those of all its threads
};

/// How much of a plan, or of a share, is in the ledgers.
struct Coverage : DeviceTime {
  std::uint64_t units_done = 0, units_total = 0;

  bool is_whole() const { return units_done == units_total; }
};

struct CountResult : Total, Setting {
  double seconds = 0;
  bool share_complete = false;  ///< all that was asked for is done, if only a shard
  std::vector<DeviceWork> devices = {};

  /// Each is there if it was asked for, and there is a count. The turns come with `unique`.
  std::optional<Count> unique = {}, half_turn = {}, quarter_turn = {};
  std::vector<Count> by_column = {}, profile = {};

  /// With a ledger or a campaign, unless a stop came while that was being read.
  std::optional<Coverage> ledger = {};
  Coverage share = {};
  bool was_done = false;                                 ///< before this call
  std::uint64_t units_counted = 0, units_recounted = 0;  ///< in a campaign, by this call
};

/// The GPUs that this process sees, by the numbers that CountOptions::device gives them.
std::vector<std::string> gpu_names();

/// Counts the solutions on a board, and checks the total. Throws std::invalid_argument for options
/// that do not suit the board or the machine, or one of errors.hpp. Any number of counts may run at
/// once.
CountResult count(const Board& board, const CountOptions& options = {});

}  // namespace nqueens
