#include "nqueens/operations/status.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "nqueens/app/evidence.hpp"
#include "nqueens/app/report.hpp"

namespace nqueens::app {
namespace {

using support::format_duration;

struct Arguments {
  std::vector<std::string> inputs;
  bool json = false;
};

std::string shard_text(const Shard& shard) {
  return fmt::format("{}/{}", shard.index, shard.count);
}

std::string range_text(const UnitRange& range) {
  return fmt::format("{}..{}", range.first, range.last);
}

std::string share_text(const Share& share) {
  if (!share.range) return share.is_partial() ? shard_text(share.shard) : "all";
  return (share.shard.count > 1 ? shard_text(share.shard) + " of " : "") + range_text(*share.range);
}

Json or_null(const std::optional<double>& seconds) { return seconds ? Json(*seconds) : Json(); }

Json to_json(const LedgerStatus& row) {
  Json json;
  json.set("file", row.file).set("method", row.method).set("shard", shard_text(row.share.shard));
  if (row.share.range) json.set("units", range_text(*row.share.range));
  return json.set("units_done", std::uint64_t{row.units_done})
      .set("share_units", std::uint64_t{row.share_units})
      .set("running", row.running)
      .set("idle_seconds", or_null(row.idle_seconds))
      .set("seconds_left", or_null(row.seconds_left));
}

void print_json(const ledger::Ledger& records, const StatusReport& report) {
  std::vector<Json> rows(report.ledgers.size());
  std::ranges::transform(report.ledgers, rows.begin(),
                         [](const auto& row) { return to_json(row); });
  std::vector<Json> missing, missing_of_audits;
  for (const auto& [method, shares] : report.without_ledger)
    for (const Share& share : shares)
      (method == ledger::kCounting ? missing : missing_of_audits).emplace_back(share_text(share));
  Json json = app::to_json(report.total);
  json.set("solver", records.problem().solver).set("plan", records.problem().plan_version);
  add_keys(json, ledger::Coverage{report.evidence.counted, records.problem().units})
      .set("core_seconds_left", or_null(report.core_seconds_left))
      .set("conflicts", std::uint64_t{records.conflicts().size()});
  add_keys(json, report.evidence)
      .set("missing_shards", missing)
      .set("missing_audit_shards", missing_of_audits)
      .set("ledgers", rows)
      .print();
}

void print_table(std::vector<LedgerStatus> rows) {
  std::ranges::sort(rows, {}, [](const LedgerStatus& row) {
    return std::tie(row.method, row.share.range, row.share.shard.count, row.share.shard.index,
                    row.file);
  });
  using Cells = std::array<std::string, 8>;
  std::vector<Cells> table = {
      {"ledger", "method", "share", "units", "done", "state", "last activity", "time left"}};
  for (const LedgerStatus& row : rows) {
    const bool is_done = row.units_done == row.share_units;
    table.push_back({support::printable(row.file), row.method, share_text(row.share),
                     fmt::format("{} of {}", row.units_done, row.share_units),
                     support::format_percent(row.units_done, row.share_units),
                     row.running ? "running"
                     : is_done   ? "done"
                                 : "stopped",
                     row.idle_seconds ? format_duration(*row.idle_seconds) + " ago" : "-",
                     is_done            ? "-"
                     : row.seconds_left ? format_duration(*row.seconds_left)
                                        : "not known"});
  }
  std::array<std::size_t, Cells().size()> widths{};
  for (const Cells& cells : table)
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  for (const Cells& cells : table) {
    for (std::size_t i = 0; i + 1 < cells.size(); ++i) print("{:<{}}  ", cells[i], widths[i]);
    print("{}\n", cells.back());
  }
}

// "2/64, 5/64 to 9/64"
std::string list_shards(const std::vector<Share>& shares) {
  std::vector<std::string> stretches;
  for (std::size_t first = 0, last = 0; first < shares.size(); first = ++last) {
    const auto follows = [](Share before, const Share& after) {
      ++before.shard.index;
      return before == after;
    };
    while (last + 1 < shares.size() && follows(shares[last], shares[last + 1])) ++last;
    stretches.push_back((first < last ? shard_text(shares[first].shard) + " to " : "") +
                        share_text(shares[last]));
  }
  return fmt::format("{}", fmt::join(stretches, ", "));
}

void print_text(const ledger::Ledger& records, const StatusReport& report) {
  print_table(report.ledgers);
  print("\n{}", tell_total(records.problem(), report.total, report.evidence));
  if (!report.total.complete && report.core_seconds_left)
    print("A projected {} of core time is left.\n", format_duration(*report.core_seconds_left));
  else if (!report.total.complete)
    print("Too little is done to tell the time left; 'nqueens estimate' projects it.\n");
  for (const auto& [method, shares] : report.without_ledger)
    print("There is no ledger for {} {}{}.\n", shares.size() == 1 ? "shard" : "shards",
          list_shards(shares), method == ledger::kCounting ? "" : " of the audit by " + method);
  print("{}", tell_evidence(records.problem(), report.evidence));
}

Exit run(const Arguments& given) {
  Campaign campaign;
  for (const std::string& path : given.inputs)
    with_input(path, [&](std::istream& in, const std::string&) { campaign.read(in, path); });
  const StatusReport report = campaign.status();
  report_faults(campaign.records());
  (given.json ? print_json : print_text)(campaign.records(), report);
  flush();
  if (report.total.outcome() != Outcome::kFailed) return Exit::kDone;
  explain_rejection(report.total);
  return Exit::kNo;
}

}  // namespace

void add_status_command(Program& program) {
  auto given = std::make_shared<Arguments>();
  Command command =
      program.command("status", "Show how a count stands, and the evidence for its total",
                      {"nqueens status q26/*.ledger"});
  command.option(
      "LEDGER", "", "Ledgers of one count and of its audits; they may be in use",
      [given](const std::string& path) { given->inputs.push_back(path); }, Times::kAtLeastOnce);
  add_json_flag(command, given->json);
  command.action([given] { return run(*given); });
}

}  // namespace nqueens::app
