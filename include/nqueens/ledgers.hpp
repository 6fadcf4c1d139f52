#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "nqueens/count.hpp"

// Both functions take ledgers of one count, which may be in use, and throw the errors of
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

struct Status {
  /// A ledger has the shard of its last run.
  struct Ledger {
    std::string file;
    Shard shard;
    std::uint64_t units_done = 0;
    std::uint64_t share_units = 0;
    std::uint64_t damaged_lines = 0;  ///< they are left out
    bool running = false;
    std::string host = {}, device = {};
  };

  struct Plan {
    std::string solver;
    int plan = 0;
    std::uint64_t units_done = 0;
    std::uint64_t units_total = 0;
    std::optional<Count> count;
  };

  int size = 0;                ///< of the board
  std::optional<Count> count;  ///< empty unless all units are done, and there is no objection
  std::string objection;       ///< why a check rejects the sum, if one does
  std::string solver;
  int plan = 0;
  std::uint64_t units_done = 0;
  std::uint64_t units_total = 0;
  std::uint64_t units_confirmed = 0;  ///< two runs computed them, and agree
  double core_seconds = 0;
  std::optional<double> core_seconds_left;  ///< projected; empty while too little is done
  std::vector<Ledger> ledgers;              ///< in the order given, and then those audits
  std::vector<Plan> plans = {};          ///< of the board. The totals above are those of the first
  std::optional<bool> plans_agree = {};  ///< empty until two are whole
  std::optional<double> seconds_left = {};  ///< at the pace of the workers that are running
};

/// How a count stands. The ledgers of its audits may be among them. The result is empty after a
/// stop.
std::optional<Status> status(const std::vector<std::string>& ledgers,
                             const std::stop_token& stop = {});

}  // namespace nqueens
