// The report for a referee: a table of the ledgers, and then each plan's total and evidence in the
// words of a paper, with a line for each sentence.
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "nqueens/core/board.hpp"
#include "nqueens/operations/status.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

using support::format_duration;
using support::format_quantity;

std::string percent_of(Count some, Count all) {
  return support::format_percent(static_cast<double>(some), static_cast<double>(all));
}

using Table = std::vector<std::vector<std::string>>;

// With a blank line after it. One that has only its heading is left out.
std::string table_text(const Table& table) {
  if (table.size() == 1) return "";
  std::string text;
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& cells : table)
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  for (const auto& cells : table) {
    for (std::size_t i = 0; i + 1 < cells.size(); ++i)
      text += fmt::format("{:<{}}  ", cells[i], widths[i]);
    text += cells.back() + '\n';
  }
  return text + '\n';
}

std::string pace_text(const std::optional<double>& share_per_hour) {
  if (!share_per_hour) return "-";
  const double percent = 100 * *share_per_hour;
  if (percent >= 6000) return fmt::format("{:.1f}%/s", percent / 3600);
  if (percent >= 100) return fmt::format("{:.1f}%/min", percent / 60);
  return percent >= 1 ? fmt::format("{:.1f}%/h", percent)
                      : fmt::format("{:.2g}%/day", percent * 24);
}

std::string tell_ledgers(std::vector<LedgerStatus> rows, const PlanStatus& plan) {
  std::erase_if(rows, [&plan](const LedgerStatus& row) {
    return row.plan != plan.plan || row.solver != plan.solver;
  });
  std::ranges::sort(rows, {}, [](const LedgerStatus& row) {
    return std::tie(row.method, row.range, row.shard.count, row.shard.index, row.running, row.file);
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
      shares.push_back({support::printable(row.file), row.method,
                        share_text({row.shard, row.range}),
                        fmt::format("{} of {}", row.units_done, row.share_units),
                        percent_of(row.units_done, row.share_units),
                        row.running ? "running"
                        : is_done   ? "done"
                                    : "stopped",
                        idle,
                        is_done            ? "-"
                        : row.seconds_left ? format_duration(*row.seconds_left)
                                           : "not known",
                        host});
  }
  return table_text(shares) + table_text(workers);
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
    stretches.push_back((first < last ? share_text({shares[first].shard}) + " to " : "") +
                        share_text(shares[last]));
  }
  return fmt::format("{}", fmt::join(stretches, ", "));
}

std::string board_name(const Board& board) {
  const int size = board.size();
  if (board.is_open()) return fmt::format("The {0} x {0} board", size);
  return fmt::format("The {0} x {0} board with {1} allowed squares", size, allowed_squares(board));
}

std::string method_name(const std::string& method) {
  if (method == ledger::kCounting) return "A second count with the same plan";
  if (method == ledger::kRecounting) return "A recount";
  if (method == "plain") return "A plain search that shares no kernel";
  return method == "replay" ? "A replay by the kernels" : "The method " + method;
}

std::string or_unrecorded(std::string_view what, std::string value) {
  std::ranges::replace(value, '_', ' ');
  return value.empty() ? fmt::format("an unrecorded {}", what) : value;
}

std::string name_of(const Build& build) {
  if (build.version.empty()) return "an unrecorded build";
  if (build.commit.empty()) return "nqueens " + build.version;
  return fmt::format("nqueens {} at commit {}, compiled by {}", build.version, build.commit,
                     or_unrecorded("compiler", build.compiler));
}

std::string name_of(const Processor& processor) {
  return or_unrecorded("CPU", processor.cpu) +
         (processor.isa.empty() ? "" : " with " + processor.isa);
}

std::string name_of(const std::string& gpu) { return or_unrecorded("GPU", gpu); }

std::string brief_time(double seconds) { return format_duration(seconds); }
std::string brief_time(const DeviceTime& time) {
  return time.gpu_seconds > 0 ? time_text(time) : brief_time(time.core_seconds);
}

std::string list_with_times(std::string_view heading, const auto& times) {
  std::vector<std::string> items;
  items.reserve(times.size());
  for (const auto& [key, time] : times)
    items.push_back(fmt::format("{} ({})", name_of(key), brief_time(time)));
  return items.empty() ? "" : fmt::format("{}: {}.\n", heading, fmt::join(items, "; "));
}

std::string tell_total(const Board& board, const PlanStatus& plan) {
  std::string text = board_name(board) + " has no count yet.\n";
  if (!plan.objection.empty()) text = fmt::format("REJECTED: {}.\n", plan.objection);
  if (plan.count) {
    const std::string checks = checks_passed(plan);
    text = fmt::format("{} has a count of {}{}.\n", board_name(board), *plan.count,
                       checks.empty() ? "; there is no published count to compare" : checks);
  }
  return text + fmt::format("Plan {} of the solver {} has counted {} of its {} units ({}) in {}.\n",
                            plan.plan, plan.solver, plan.units_done, plan.units_total,
                            percent_of(plan.units_done, plan.units_total), time_text(plan));
}

std::string tell_work_left(const PlanStatus& plan) {
  std::string text;
  if (!plan.complete && plan.core_seconds_left)
    text = fmt::format("A projected {} of core time is left.\n",
                       format_duration(*plan.core_seconds_left));
  if (!plan.complete && plan.gpu_seconds_left)
    text += fmt::format("GPUs would take a projected {} of their time for what is left.\n",
                        format_duration(*plan.gpu_seconds_left));
  if (!plan.complete && text.empty())
    text = "Too little is done to tell the time left; 'nqueens estimate' projects it.\n";
  if (!plan.complete && plan.seconds_left)
    text += fmt::format("The workers that are running should end in {}.\n",
                        format_duration(*plan.seconds_left));
  for (const auto& [method, shares] : plan.missing_shards)
    text += fmt::format("There is no ledger for {} {}{}.\n",
                        shares.size() == 1 ? "shard" : "shards", list_shards(shares),
                        method == ledger::kCounting ? "" : " of the audit by " + method);
  return text;
}

std::string tell_evidence(const PlanStatus& plan) {
  const auto extent = [&plan](std::uint64_t units, Count count) {
    return fmt::format("{} ({}), with {} of the {}", format_quantity(units, "unit"),
                       percent_of(units, plan.units_total), percent_of(count, plan.partial_count),
                       plan.complete ? "count" : "sum so far");
  };
  std::string text = plan.units_confirmed == 0
                         ? "No unit is confirmed by a second run.\n"
                         : fmt::format("A second run has confirmed {}.\n",
                                       extent(plan.units_confirmed, plan.confirmed_count));
  for (const auto& [method, units] : plan.confirmed_by)
    text += fmt::format("{} agrees on {}, and took {}.\n", method_name(method),
                        extent(units.items, units.count), time_text(units));
  if (plan.parts.items > 0)
    text += fmt::format("The kernels agree with a plain search on {}, which hold {} solutions.\n",
                        format_quantity(plan.parts.items, "random part"), plan.parts.count);
  if (plan.units_overruled > 0)
    text += fmt::format("Recounts have overruled a record of {}.\n",
                        format_quantity(plan.units_overruled, "unit"));
  const std::string &first = plan.first_start, &last = plan.last_start;
  if (!first.empty())
    text +=
        fmt::format("The work comes from {} on {}, started {}.\n",
                    format_quantity(plan.runs, "run"), format_quantity(plan.hosts, "host"),
                    first == last ? "at " + first : fmt::format("between {} and {}", first, last));
  for (const auto& [gpu, units] : plan.retired_gpus)
    text += fmt::format(
        "The GPU {} has failed, and {}.\n", gpu,
        units == 0 ? "all its units are confirmed"
                   : "no second run has confirmed " + std::to_string(units) + " of its units");
  return text + list_with_times("Builds", plan.builds) + list_with_times("CPUs", plan.processors) +
         list_with_times("GPUs", plan.gpus);
}

}  // namespace

std::string share_text(const Share& share) {
  const std::string shard = fmt::format("{}/{}", share.shard.index, share.shard.count);
  if (!share.range) return share.is_partial() ? shard : "all";
  return fmt::format("{}{}..{}", share.shard.count > 1 ? shard + " of " : "", share.range->first,
                     share.range->last);
}

std::string report(const Status& status) {
  std::string text;
  for (const PlanStatus& plan : status.plans)
    text += (text.empty() ? "" : "\n") + tell_ledgers(status.ledgers, plan) +
            tell_total(status.board, plan) + tell_work_left(plan) + tell_evidence(plan);
  if (status.plans_agree)
    text += fmt::format("\nThe plans {}.\n", *status.plans_agree ? "agree" : "DISAGREE");
  else if (status.plans.size() > 1)
    text += "\nThe plans can be compared once both are whole.\n";
  return text;
}

}  // namespace nqueens
