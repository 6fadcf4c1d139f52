#include "nqueens/operations/evidence.hpp"

#include <algorithm>

namespace nqueens {
namespace {

using ledger::Entry;
using ledger::Ledger;
using ledger::RunLine;

void weigh_units(const Ledger& ledger, Evidence& evidence) {
  std::vector<std::string_view> methods;  // by run
  for (const ledger::Run& run : ledger.runs()) methods.push_back(ledger.line_of(run).method());
  const auto method_of = [&methods](const Entry& entry) { return methods[entry.run]; };

  for (Unit unit = 0; unit < ledger.problem().units; ++unit) {
    std::vector<Entry> records = ledger.records_of(unit);
    if (records.empty()) continue;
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
  for (const auto& [run, seconds] : seconds_by_run)
    name(ledger.line_of(ledger.runs()[run]), seconds);
  for (const auto& [part, run] : ledger.parts()) name(run.line, part.seconds);

  evidence.runs = runs.size();
  evidence.hosts = hosts.size();
  starts.erase("");
  if (starts.empty()) return;
  evidence.first_start = *starts.begin();
  evidence.last_start = *starts.rbegin();
}

}  // namespace

bool is_empty(const ledger::PartRecord& part, const Ledger& ledger) {
  const Entry* unit = ledger.find(part.unit);
  return part.sums.plain == 0 && part.sums.fast == 0 && (!unit || unit->subtotal == 0);
}

Evidence evidence_in(const Ledger& ledger) {
  Evidence evidence;
  weigh_units(ledger, evidence);
  for (const auto& [part, run] : ledger.parts())
    if (!part.differs() && !is_empty(part, ledger))
      evidence.parts.add({part.sums.plain, part.unit, part.seconds});
  for (const auto& [unit, entry] : ledger.overruled()) evidence.overruled.insert(unit);
  name_runs(ledger, evidence);
  return evidence;
}

}  // namespace nqueens
