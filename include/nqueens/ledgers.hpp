// Adds up ledgers, which are the files that keep a count's work, and tells how it stands.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "nqueens/count.hpp"

// merge() and status() take ledgers of one count, which may be in use, and throw the errors of
// errors.hpp. They also read the files in which audits of that count have kept their results,
// beside the ledgers and in the working folder. A folder stands for all the ledgers in it.
namespace nqueens {

struct MergeOptions {
  /// A ledger to put all the records in. One that exists is one more input: it only ever grows, so
  /// nothing in it can be lost. After a conflict nothing is written.
  std::optional<std::string> output = {};
  std::stop_token stop = {};
  std::function<void(const std::string&)> on_warning = {};  ///< as for a count
  int plan = 0;  ///< of a folder that has several; 0: the first that is whole, or else the first
};

/// Adds up the ledgers, and checks the total. The result is empty if units are missing, or after a
/// stop.
std::optional<Count> merge(const std::vector<std::string>& ledgers,
                           const MergeOptions& options = {});

/// A ledger has the method, the share and the machine of its last run.
struct LedgerStatus {
  std::string file = {};
  Shard shard = {};
  std::uint64_t units_done = 0, share_units = 0;  ///< of an audit, its units or parts
  std::uint64_t damaged_lines = 0;                ///< they are left out
  bool running = false;
  std::string host = {}, device = {}, method = {}, solver = {};
  int plan = 0;
  std::optional<UnitRange> range = {};
  bool is_worker = false;                     ///< of a campaign. Its share is what it has done
  std::optional<double> share_per_hour = {};  ///< of the whole plan
  std::optional<double> idle_seconds = {};    ///< since its file was written
  std::optional<double> seconds_left = {};    ///< on the threads of its last run
};

/// Units or parts that were computed again, with the same result.
struct Confirmation : DeviceTime {
  std::uint64_t items = 0;
  Count count = 0;  ///< the solutions in them
};

/// What a run does not say of these is empty.
struct Build {
  std::string version, commit, compiler;

  auto operator<=>(const Build&) const = default;
};

struct Processor {
  std::string cpu, isa;

  auto operator<=>(const Processor&) const = default;
};

/// How one plan stands, and the evidence for its total.
struct PlanStatus : Total, Coverage {
  std::string solver = {};
  int plan = 0;
  std::optional<double> core_seconds_left = {};  ///< projected; empty while too little is done
  std::optional<double> gpu_seconds_left = {};   ///< the same, if GPUs did all that is left
  std::optional<double> seconds_left = {};       ///< at the pace of the workers that are running
  /// By method, the shards that have work left and no ledger.
  std::map<std::string, std::vector<Share>> missing_shards = {};

  std::uint64_t units_confirmed = 0;  ///< two runs computed them, and agree
  Count confirmed_count = 0;
  std::map<std::string, Confirmation> confirmed_by = {};  ///< method. A unit may have several
  Confirmation parts = {};                                ///< without the empty ones
  std::uint64_t conflicts = 0, units_overruled = 0;

  /// Of the runs that left some work, with their seconds.
  std::map<Build, DeviceTime> builds = {};
  std::map<Processor, double> processors = {};
  std::map<std::string, double> gpus = {};  ///< by model

  /// GPUs that have failed, such as "node7:gpu:0", with their units that nothing has confirmed.
  std::map<std::string, std::uint64_t> retired_gpus = {};
  std::uint64_t runs = 0, hosts = 0;
  std::string first_start = {}, last_start = {};
};

/// It has the values of its first plan.
struct Status : PlanStatus {
  using Ledger = LedgerStatus;

  Board board{0};
  std::vector<LedgerStatus> ledgers = {};  ///< by plan: in the order given, and then audits
  std::vector<PlanStatus> plans = {};
  std::optional<bool> plans_agree = {};  ///< empty until two are whole
};

/// How a count stands. The ledgers of its audits may be among them. The result is empty after a
/// stop.
std::optional<Status> status(const std::vector<std::string>& ledgers,
                             const std::stop_token& stop = {});

/// The text of `nqueens status`: a table of the ledgers, and the evidence in the words of a paper.
std::string report(const Status& status);

}  // namespace nqueens
