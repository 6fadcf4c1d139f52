// The line that says who computed some records, and how.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "nqueens/ledger/format.hpp"
#include "nqueens/run/job.hpp"
#include "nqueens/run/share.hpp"

namespace nqueens::ledger {

// Values of the key `method`. The others are those of an audit.
constexpr std::string_view kCounting = "count", kRecounting = "recount", kMerging = "merge";

// One spot check of an audit. It is no unit, so it is kept in a run line and not in a record.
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

  const std::string& text() const { return text_; }
  bool is_known() const { return text_ != kUnknown; }

  // Empty if the key is missing, or has no sound value.
  std::string_view value(std::string_view key) const;
  std::optional<std::uint64_t> number(std::string_view key) const;
  std::optional<PartRecord> part() const;

  RunId id() const { return parse_id(value("id")); }  // 0 if the run signs no records
  std::string_view method() const;
  std::string_view device() const;  // "cpu", unless it names another
  bool is_of_audit() const;
  Share share() const;  // by default all units

  bool operator==(const RunLine&) const = default;

 private:
  static constexpr std::string_view kUnknown = "run host=unknown";

  std::string text_{kUnknown};
};

}  // namespace nqueens::ledger
