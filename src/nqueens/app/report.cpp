// The messages that name damaged lines, conflicts and rejected totals, with a way out of each.
#include "nqueens/app/report.hpp"

namespace nqueens::app {
namespace {

void report_damage_of(const ledger::Source& source) {
  const std::string name = support::quote(source.name);
  for (const std::uint64_t line : source.damaged_lines)
    error(
        "{} line {} is damaged, and is left out; 'count' computes a unit that has no other record",
        name, line);
  if (const std::uint64_t more = source.damaged - source.damaged_lines.size())
    error("{} has {} more damaged lines", name, more);
  if (source.torn_at) note("{} ends in a torn line, which is dropped", name);
}

}  // namespace

void open_input(const std::string& path, const std::function<void(std::istream&)>& read) {
  with_input(path, [&](std::istream& in, const std::string&) { read(in); });
}

void report_faults(const ledger::Ledger& ledger) {
  report_damage(ledger);
  report_disputes(ledger);
}

void report_damage(const ledger::Ledger& ledger) {
  // Damage is no error once every unit has a sound record.
  if (!ledger.is_complete() || !is_quiet())
    for (const ledger::Source& source : ledger.sources()) report_damage_of(source);
}

void report_disputes(const ledger::Ledger& ledger) {
  for (const auto& [part, run] : ledger.parts())
    if (part.differs())
      error(
          "{} holds a line with part={} whose two sums differ; find the fault, and recount what "
          "that build and machine counted",
          support::quote(ledger.sources()[run.source].name), part.index);
  std::size_t named = 0;
  for (const auto& [unit, other] : ledger.conflicts()) {
    if (named++ == ledger::kFaultsNamed)
      return error("there are {} more conflicts", ledger.conflicts().size() - ledger::kFaultsNamed);
    const ledger::Entry& first = *ledger.find(unit);
    error("conflict: unit {} is {} in {}, but {} in {}", unit, to_string(first.subtotal),
          ledger.place_of(first), to_string(other.subtotal), ledger.place_of(other));
  }
}

std::string describe(const Coverage& coverage) {
  const std::uint64_t done = coverage.units_done, units = coverage.units_total;
  return fmt::format("{} of {} units ({}), {}", done, units,
                     support::format_percent(static_cast<double>(done), static_cast<double>(units)),
                     time_text(coverage));
}

std::string describe(const Share& share) {
  const auto& [shard, range] = share;
  std::string name = fmt::format("shard {}/{}", shard.index, shard.count);
  if (!range) return name;
  return fmt::format("{}the range of units {}..{}", shard.count > 1 ? name + " of " : "",
                     range->first, range->last);
}

Exit exit_for(Outcome outcome) {
  return outcome == Outcome::kDone     ? Exit::kDone
         : outcome == Outcome::kFailed ? Exit::kNo
                                       : Exit::kIncomplete;
}

void explain_rejection(const Total& total, bool in_campaign) {
  if (!total.conflict)
    return error("MISMATCH: {}; run 'nqueens verify', and audit any ledger", total.objection);
  if (in_campaign)
    return error(
        "MISMATCH: {}; run 'nqueens count --campaign DIR --recount disputed' on another machine",
        total.objection);
  error(
      "MISMATCH: {}; find the wrong line with 'nqueens audit LEDGER --unit {} --method replay', "
      "and delete it",
      total.objection, *total.conflict);
}

}  // namespace nqueens::app
