#include "nqueens/operations/evidence.hpp"

#include <algorithm>

namespace nqueens {
namespace {

using ledger::Entry;
using ledger::Ledger;
using ledger::RunLine;

// An edit, such as sorting, can move records under another run's line. Their seconds give them
// away: two real runs never take the very same time on every unit that they have in common.
class Twins {
 public:
  explicit Twins(const Ledger& ledger) {
    for (const Entry& entry : ledger.entries()) {
      for (const Entry& other : ledger.records_of(entry.unit)) {
        if (other.run >= entry.run) continue;
        Overlap& overlap = overlaps_[{other.run, entry.run}];
        overlap.is_alike &= other.seconds == entry.seconds;
        if (overlap.times.size() < kTellingTimes) overlap.times.insert(entry.seconds);
      }
    }
  }

  bool is_copy(const Entry& entry, const std::vector<Entry>& records) const {
    return std::ranges::any_of(records, [&](const Entry& other) {
      const auto found = overlaps_.find({other.run, entry.run});
      return found != overlaps_.end() && found->second.is_alike &&
             found->second.times.size() == kTellingTimes;
    });
  }

 private:
  static constexpr std::size_t kTellingTimes = 3;  // fewer can be alike by chance

  struct Overlap {
    bool is_alike = true;
    std::set<float> times;
  };

  std::map<std::pair<std::uint32_t, std::uint32_t>, Overlap>
      overlaps_;  // by the two runs, in order
};

void weigh_units(const Ledger& ledger, Evidence& evidence) {
  const Twins twins(ledger);
  std::vector<std::string_view> methods;  // by run
  for (const ledger::Run& run : ledger.runs()) methods.push_back(run.line.method());
  const auto method_of = [&methods](const Entry& entry) { return methods[entry.run]; };

  for (Unit unit = 0; unit < ledger.problem().units; ++unit) {
    const std::vector<Entry> all = ledger.records_of(unit);
    if (all.empty()) continue;
    std::vector<Entry> records = all;
    std::erase_if(records, [&](const Entry& entry) { return twins.is_copy(entry, all); });
    if (ledger.conflicts().contains(unit)) records = {*ledger.find(unit)};
    auto first = std::ranges::find(records, ledger::kCounting, method_of);
    if (first == records.end()) first = records.begin();
    Record record = first->record();
    evidence.counted.add(record);
    records.erase(first);

    std::map<std::string_view, double> further;
    for (const Entry& entry : records) further[method_of(entry)] += entry.seconds;
    record.seconds = 0;
    for (const auto& [method, seconds] : further) {
      evidence.confirmed_by[std::string(method)].add({record.subtotal, unit, seconds});
      record.seconds += seconds;
    }
    if (!further.empty()) evidence.confirmed.add(record);
  }
}

// A run is named only if it left some work.
void name_runs(const Ledger& ledger, Evidence& evidence) {
  std::map<std::uint32_t, double> seconds_by_run;
  for (const Entry& entry : ledger.entries()) seconds_by_run[entry.run] += entry.seconds;

  std::set<std::string> runs, hosts, starts;
  const auto name = [&](const RunLine& line, double seconds) {
    const auto value = [&line](std::string_view key) { return std::string(line.value(key)); };
    evidence.builds[{value("version"), value("commit"), value("compiler")}] += seconds;
    evidence.processors[{value("cpu"), value("isa")}] += seconds;
    if (!line.is_known()) return;
    runs.insert(value("id").empty() ? line.text() : value("id"));
    hosts.insert(value("host"));
    starts.insert(value("started"));
  };
  for (const auto& [run, seconds] : seconds_by_run) name(ledger.runs()[run].line, seconds);
  for (const auto& [part, run] : ledger.parts()) name(run.line, part.seconds);

  evidence.runs = runs.size();
  evidence.hosts = hosts.size();
  starts.erase("");
  if (starts.empty()) return;
  evidence.first_start = *starts.begin();
  evidence.last_start = *starts.rbegin();
}

}  // namespace

Evidence evidence_in(const Ledger& ledger) {
  Evidence evidence;
  weigh_units(ledger, evidence);
  for (const auto& [part, run] : ledger.parts())
    if (!part.differs()) evidence.parts.add({part.sums.plain, part.unit, part.seconds});
  name_runs(ledger, evidence);
  return evidence;
}

}  // namespace nqueens
