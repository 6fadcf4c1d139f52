// How a count stands: the ledgers of one board, by plan, and those of their audits.
#pragma once

#include "nqueens/ledger/campaign.hpp"
#include "nqueens/operations/evidence.hpp"
#include "nqueens/operations/total.hpp"

namespace nqueens {

// A ledger has the method and the share of its last run.
struct LedgerStatus {
  std::string file, method;
  Share share;
  Unit units_done = 0, share_units = 0;  // of an audit, its items
  bool running = false;
  std::optional<double> idle_seconds = {};  // since its file was written
  std::optional<double> seconds_left = {};  // on the threads of its last run
  std::string host = {}, device = {};
  bool is_worker = false;                     // of a campaign. Its share is what it has done
  std::optional<double> share_per_hour = {};  // of the whole plan
};

struct StatusReport {
  Total total;
  Evidence evidence;
  std::vector<LedgerStatus> ledgers = {};  // as they were read
  // By method. Of a count, only the shards that have units left.
  std::map<std::string, std::vector<Share>> without_ledger = {};
  std::optional<double> core_seconds_left = {};
  std::optional<double> seconds_left = {};  // at the pace of the workers that are running
};

// Of one plan. It projects a time left from the pace of the records, and only from enough of them.
class Survey {
 public:
  // As Ledger::read. Of a file it also sees when that was written, and whether it still is.
  void read(ledger::Opened& file, const std::stop_token& stop = {}, bool only_checks = false);

  // After all other ledgers.
  void read_audit_files(const std::stop_token& stop = {});

  const ledger::Ledger& records() const { return records_; }

  // After at least one read().
  StatusReport status() const;

 private:
  // Core time, and the cost that it paid for.
  struct Pace {
    double seconds = 0, cost = 0;

    std::optional<double> seconds_for(double more_cost, double trusted_cost) const {
      if (more_cost <= 0) return 0;
      return cost >= trusted_cost ? std::optional(seconds * more_cost / cost) : std::nullopt;
    }
  };

  struct Reading {
    LedgerStatus status;
    double cost_done = 0;  // of its share
    Pace pace = {};        // by its own method
    double threads = 1;
    bool is_audit = false;
    double claimed_pace = 0;  // of a worker that is counting
  };

  void look_at_file(Reading& reading) const;
  void survey(Reading& reading, std::size_t first_run, const std::vector<ledger::Entry>& entries);

  ledger::Ledger records_;
  std::vector<double> costs_;           // by unit
  std::vector<std::uint32_t> last_in_;  // by unit: 1 + the last reading that has it
  std::vector<Reading> readings_;
};

struct BoardStatus {
  std::deque<Survey> surveys;         // plan 1 first
  std::vector<StatusReport> reports;  // one for each
  std::optional<bool> plans_agree;
};

// Of files and folders. Throws Stopped.
BoardStatus status_of_board(const std::vector<std::string>& paths, const std::stop_token& stop = {},
                            const ledger::Opener& open = {});

}  // namespace nqueens
