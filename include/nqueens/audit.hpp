// Checks the work in ledgers by computing a sample of it again.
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
  std::string device = "auto";
};

/// It covers the results that earlier runs of the same audit have kept, too.
struct AuditResult : Setting {
  bool passed = false;    ///< it is complete, and there is no objection
  bool complete = false;  ///< the whole sample was checked
  std::string objection;  ///< what it has found, if anything. That need not lie in the sample
  Total total;            ///< of the audited ledger
  std::string method;
  std::uint64_t chosen = 0;  ///< the units or parts of its sample
  std::uint64_t units_audited = 0;
  std::uint64_t parts_audited = 0, empty_parts = 0;  ///< those with a solution, and those without
  std::uint64_t units_total = 0;
  Count audited_count = 0;  ///< the solutions in those units or parts
  std::vector<std::uint32_t> differing_units;
  std::uint64_t conflicts = 0;        ///< among the records that it read
  std::optional<std::uint64_t> seed;  ///< of the sample
  std::optional<std::string> ledger;  ///< the file with the results, unless a campaign has them
  double seconds = 0;

  std::uint64_t items_done() const { return units_audited + parts_audited + empty_parts; }
};

/// Computes some of the work in a ledger or a campaign's folder again; it may be in use. A fault
/// that it finds is a result, and no exception. Throws std::invalid_argument for a bad request or
/// if there is no record to audit yet, or one of errors.hpp.
AuditResult audit(const std::string& path, const AuditRequest& request = {});

}  // namespace nqueens
