#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "nqueens/count.hpp"

namespace nqueens {

struct AuditRequest {
  /// "plain" recounts whole units without the kernels, slowly; "replay" recounts them with the
  /// kernels, on another route; "parts" holds the kernels against a plain search on parts of units.
  std::string method = "plain";
  /// How many units or parts, as in "20", "10%" or "all". By default three, or the parts that fit
  /// the time limit.
  std::optional<std::string> sample = {};
  std::optional<std::uint64_t> seed = {};  ///< repeats a sample
  std::vector<std::uint32_t> units = {};   ///< these, in place of a sample
  int plan = 0;                            ///< of a campaign that has several; 0: the first
  /// A file to keep the results in, and resume from. By default they go into the campaign, or into
  /// a new file beside the audited ledger.
  std::optional<std::string> ledger = {};
  Shard shard = {};  ///< audit only this share of the sample; needs `ledger`
  std::optional<std::chrono::duration<double>> time_limit = {};

  /// The rest are as for a count.
  std::string isa = "auto";
  int threads = 0;
  std::uint64_t memory = 0;
  std::stop_token stop = {};
  std::function<void(const Progress&)> on_progress = {};
  std::function<void(const std::string&)> on_warning = {};
};

struct AuditResult {
  bool passed = false;    ///< it is complete, and there is no objection
  bool complete = false;  ///< the whole sample was checked
  std::string objection;  ///< what it has found, if anything. That need not lie in the sample
  int size = 0;           ///< of the board
  std::uint64_t units_audited = 0;
  std::uint64_t parts_audited = 0;  ///< without those that hold no solution
  std::uint64_t units_total = 0;
  Count audited_count = 0;  ///< the solutions in those units or parts
  std::vector<std::uint32_t> differing_units;
  std::optional<std::uint64_t> seed;  ///< of the sample
  std::optional<std::string> ledger;  ///< the file with the results, unless a campaign has them
};

/// Computes some of the work in a ledger or a campaign's folder again; it may be in use. A fault
/// that it finds is a result, and no exception. Throws std::invalid_argument for a bad request or
/// if there is no record to audit yet, or one of errors.hpp.
AuditResult audit(const std::string& path, const AuditRequest& request = {});

}  // namespace nqueens
