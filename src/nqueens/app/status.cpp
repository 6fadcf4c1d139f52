#include "nqueens/operations/status.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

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

Json to_json(const LedgerStatus& row, int plan) {
  Json json;
  json.set("file", row.file).set("method", row.method).set("shard", shard_text(row.share.shard));
  if (row.share.range) json.set("units", range_text(*row.share.range));
  return json.set("units_done", std::uint64_t{row.units_done})
      .set("share_units", std::uint64_t{row.share_units})
      .set("plan", plan)
      .set("host", row.host.empty() ? Json() : Json(row.host))
      .set("device", row.device)
      .set("share_per_hour", or_null(row.share_per_hour))
      .set("running", row.running)
      .set("idle_seconds", or_null(row.idle_seconds))
      .set("seconds_left", or_null(row.seconds_left));
}

Json to_json(const ledger::Ledger& records, const StatusReport& report) {
  std::vector<Json> missing, missing_of_audits;
  for (const auto& [method, shares] : report.without_ledger)
    for (const Share& share : shares)
      (method == ledger::kCounting ? missing : missing_of_audits).emplace_back(share_text(share));
  Json json = app::to_json(report.total);
  json.set("solver", records.problem().solver).set("plan", records.problem().plan_version);
  add_keys(json, ledger::Coverage{report.evidence.counted, records.problem().units})
      .set("core_seconds_left", or_null(report.core_seconds_left))
      .set("seconds_left", or_null(report.seconds_left))
      .set("conflicts", std::uint64_t{records.conflicts().size()});
  return add_keys(json, report.evidence)
      .set("missing_shards", missing)
      .set("missing_audit_shards", missing_of_audits);
}

// The keys of the first plan stand at the top too.
void print_json(const BoardStatus& board) {
  std::vector<Json> plans, rows;
  for (std::size_t i = 0; i < board.reports.size(); ++i) {
    const ledger::Ledger& records = board.surveys[i].records();
    const StatusReport& report = board.reports[i];
    plans.push_back(to_json(records, report));
    if (report.total.outcome() != Outcome::kDone) plans.back().set("count", {});
    for (const LedgerStatus& row : report.ledgers)
      rows.push_back(to_json(row, records.problem().plan_version));
  }
  to_json(board.surveys.front().records(), board.reports.front())
      .set("plans", plans)
      .set("plans_agree", board.plans_agree ? Json(*board.plans_agree) : Json())
      .set("ledgers", rows)
      .print();
}

using Table = std::vector<std::vector<std::string>>;

// With a blank line after it. One that has only its heading is left out.
void print_table(const Table& table) {
  if (table.size() == 1) return;
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& cells : table)
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  for (const auto& cells : table) {
    for (std::size_t i = 0; i + 1 < cells.size(); ++i) print("{:<{}}  ", cells[i], widths[i]);
    print("{}\n", cells.back());
  }
  print("\n");
}

std::string pace_text(const std::optional<double>& share_per_hour) {
  if (!share_per_hour) return "-";
  const double percent = 100 * *share_per_hour;
  if (percent >= 6000) return fmt::format("{:.1f}%/s", percent / 3600);
  if (percent >= 100) return fmt::format("{:.1f}%/min", percent / 60);
  return percent >= 1 ? fmt::format("{:.1f}%/h", percent)
                      : fmt::format("{:.2g}%/day", percent * 24);
}

void print_ledgers(std::vector<LedgerStatus> rows) {
  std::ranges::sort(rows, {}, [](const LedgerStatus& row) {
    return std::tie(row.method, row.share.range, row.share.shard.count, row.share.shard.index,
                    row.running, row.file);
  });
  Table shares = {{"ledger", "method", "share", "units", "done", "state", "last activity",
                   "time left", "host"}};
  Table workers = {
      {"worker", "method", "host", "device", "units", "pace", "state", "last activity"}};
  for (const LedgerStatus& row : rows) {
    const std::string host = row.host.empty() ? "-" : row.host;
    const std::string idle = row.idle_seconds ? format_duration(*row.idle_seconds) + " ago" : "-";
    const bool is_done = row.units_done == row.share_units;
    if (row.is_worker)
      workers.push_back({support::printable(std::filesystem::path(row.file).stem().string()),
                         row.method, host, row.device, std::to_string(row.units_done),
                         pace_text(row.share_per_hour), row.running ? "running" : "ended", idle});
    else
      shares.push_back({support::printable(row.file), row.method, share_text(row.share),
                        fmt::format("{} of {}", row.units_done, row.share_units),
                        support::format_percent(row.units_done, row.share_units),
                        row.running ? "running"
                        : is_done   ? "done"
                                    : "stopped",
                        idle,
                        is_done            ? "-"
                        : row.seconds_left ? format_duration(*row.seconds_left)
                                           : "not known",
                        host});
  }
  print_table(shares);
  print_table(workers);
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
  print_ledgers(report.ledgers);
  print("{}", tell_total(records.problem(), report.total, report.evidence));
  if (!report.total.complete && report.core_seconds_left)
    print("A projected {} of core time is left.\n", format_duration(*report.core_seconds_left));
  else if (!report.total.complete)
    print("Too little is done to tell the time left; 'nqueens estimate' projects it.\n");
  if (!report.total.complete && report.seconds_left)
    print("The workers that are running should end in {}.\n",
          format_duration(*report.seconds_left));
  for (const auto& [method, shares] : report.without_ledger)
    print("There is no ledger for {} {}{}.\n", shares.size() == 1 ? "shard" : "shards",
          list_shards(shares), method == ledger::kCounting ? "" : " of the audit by " + method);
  print("{}", tell_evidence(records.problem(), report.evidence));
}

void print_text(const BoardStatus& board) {
  for (std::size_t i = 0; i < board.reports.size(); ++i) {
    if (i > 0) print("\n");
    print_text(board.surveys[i].records(), board.reports[i]);
  }
  if (board.plans_agree)
    print("\nThe plans {}.\n", *board.plans_agree ? "agree" : "DISAGREE");
  else if (board.reports.size() > 1)
    print("\nThe plans can be compared once both are whole.\n");
}

Exit run(const Arguments& given) {
  const BoardStatus board = status_of_board(given.inputs, {}, open_input);
  for (const Survey& survey : board.surveys) report_faults(survey.records());
  given.json ? print_json(board) : print_text(board);
  flush();
  for (const StatusReport& report : board.reports) {
    if (report.total.outcome() != Outcome::kFailed) continue;
    explain_rejection(report.total, std::ranges::any_of(given.inputs, ledger::is_folder));
    return Exit::kNo;
  }
  return Exit::kDone;
}

}  // namespace

void add_status_command(Program& program) {
  auto given = std::make_shared<Arguments>();
  Command command =
      program.command("status", "Show how a count stands, and the evidence for its total",
                      {"nqueens status q26", "nqueens status q24.ledger second.ledger"});
  command.option(
      "LEDGER", "",
      "A campaign's folder, or ledgers of one board and of its audits; they may be in use",
      [given](const std::string& path) { given->inputs.push_back(path); }, Times::kAtLeastOnce);
  add_json_flag(command, given->json);
  command.action([given] { return run(*given); });
}

}  // namespace nqueens::app
