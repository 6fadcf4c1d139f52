// The lines of a ledger, as docs/ledger.md defines them.
//
//   nqueens-ledger 1
//   problem n=12 board=open solver=bitmask plan=1 units=55 CHECKSUM
//   run started=2026-12-25T08:40:00Z host=node7 ... id=004815162342108915 ... CHECKSUM
//   unit 33 312 0.000061004815162342108915 CHECKSUM
//               '------''----------------'
//                seconds  the id of its run
//
// Version 1 gives a record four fields, so the id goes where it changes nothing for any checker:
// behind the microseconds.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "nqueens/run/job.hpp"
#include "nqueens/run/share.hpp"

namespace nqueens::ledger {

constexpr std::string_view kMagic = "nqueens-ledger";
constexpr int kFormatVersion = 1;

// The number that a run signs its records with, or 0 for none. It is written with two zeros in
// front, so that a tool which rounds the seconds gets them back unchanged.
using RunId = std::uint64_t;
constexpr RunId kLargestRunId = 9'999'999'999'999'999;

std::string id_text(RunId id);
RunId parse_id(std::string_view text);

struct SignedRecord : Record {
  RunId run = 0;
};

// Seconds that stay the same when they are written and read back.
float as_recorded(double seconds);

// All that gives a unit's number and subtotal their meaning.
struct Problem {
  Board board{0};
  std::string solver;
  int plan_version = 0;
  Unit units = 0;

  bool operator==(const Problem&) const = default;
};

Problem problem_of(const Job& job);

// "open", or the allowed squares of each row.
std::string board_text(const Board& board);

// How `found` differs from `wanted`, such as "N = 12, not N = 13".
std::string difference(const Problem& found, const Problem& wanted);

// A line's text is all before its checksum.
std::string first_line();
std::string problem_text(const Problem& problem);
std::string record_text(const Record& record, RunId run = 0);

std::optional<Problem> parse_problem(std::string_view text);
std::optional<SignedRecord> parse_record(std::string_view text);

// Adds and checks the checksums. Those below the header cover the problem's text too, so a record
// that strays into the ledger of another problem is not believed.
class Checksums {
 public:
  Checksums() = default;  // for the problem's own line
  explicit Checksums(const Problem& problem);

  // The whole line, with its line end.
  std::string sign(std::string_view text) const;

  // The text of a line that has no line end, if its checksum holds.
  std::optional<std::string_view> verify(std::string_view line) const;

 private:
  std::uint32_t start_ = 0;
};

// That of the problem's line, which also serves as its short name.
std::string checksum_of(const Problem& problem);

// The first two lines.
std::string header(const Problem& problem);

// Values of the key `method`. The others are those of an audit.
constexpr std::string_view kCounting = "count", kRecounting = "recount", kMerging = "merge";

constexpr bool is_audit_method(std::string_view method) {
  return method != kCounting && method != kRecounting && method != kMerging;
}

// One part that an audit has checked. It is no unit, so it is kept in a run line and not in a
// record.
struct PartRecord {
  std::uint64_t seed = 0, index = 0;  // which part
  Unit unit = 0;
  SpotCheck sums;
  double seconds = 0;

  bool differs() const { return sums.fast != sums.plain; }

  // A part that is checked again with the same outcome is the same part.
  bool operator<(const PartRecord& other) const {
    return std::tie(seed, index, unit, sums.fast, sums.plain) <
           std::tie(other.seed, other.index, other.unit, other.sums.fast, other.sums.plain);
  }
};

// The line that says who computed some records, and how.
class RunLine {
 public:
  // It stands in for a line that is missing.
  RunLine() = default;
  explicit RunLine(std::string_view text) : text_(text) {}

  // Of a run that starts now, here. No other has the same.
  static RunLine start(std::string_view method);
  static RunLine start(std::string_view method, const Job& job, const Share& share);

  template <class Value>
  RunLine& add(std::string_view key, const Value& value) {
    text_ += fmt::format(" {}={}", key, value);
    return *this;
  }

  RunLine with(const PartRecord& part) const;

  // Each GPU of a process is a run of its own, so that its records can be told apart.
  RunLine on(const Gpu& gpu) const;
  bool is_on_gpu() const { return text_.find(" device=gpu:") != std::string::npos; }
  bool tells_of_retirement() const { return text_.ends_with(" retired=1"); }

  const std::string& text() const { return text_; }
  bool is_known() const { return text_ != kUnknown; }

  // Empty if the key is missing, or has no sound value.
  std::string_view value(std::string_view key) const;
  std::optional<std::uint64_t> number(std::string_view key) const;
  std::optional<PartRecord> part() const;

  RunId id() const { return parse_id(value("id")); }  // 0 if the run signs no records
  std::string_view method() const;
  std::string_view device() const;  // "cpu", unless it names another
  Share share() const;              // by default all units

  bool operator==(const RunLine&) const = default;

 private:
  static constexpr std::string_view kUnknown = "run host=unknown";

  std::string text_{kUnknown};
};

}  // namespace nqueens::ledger
