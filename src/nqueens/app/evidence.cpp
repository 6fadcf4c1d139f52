#include "nqueens/app/evidence.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "nqueens/core/board.hpp"

namespace nqueens::app {
namespace {

using support::format_duration;
using support::format_percent;
using support::format_quantity;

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

template <class Key>
std::string list_with_times(const std::map<Key, double>& seconds_by_key) {
  std::vector<std::string> items;
  items.reserve(seconds_by_key.size());
  for (const auto& [key, seconds] : seconds_by_key)
    items.push_back(fmt::format("{} ({})", name_of(key), format_duration(seconds)));
  return fmt::format("{}", fmt::join(items, "; "));
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

std::string tell_total(const ledger::Problem& problem, const Total& total,
                       const Evidence& evidence) {
  const std::string board = board_name(problem.board);
  std::string text = board + " has no count yet.\n";
  if (total.outcome() == Outcome::kFailed) text = fmt::format("REJECTED: {}.\n", total.objection);
  if (total.outcome() == Outcome::kDone) {
    const std::string checks = checks_passed(total);
    text = fmt::format("{} has a count of {}{}.\n", board, total.sum,
                       checks.empty() ? "; there is no published count to compare" : checks);
  }
  return text +
         fmt::format(
             "Plan {} of the solver {} has counted {} of its {} units ({}) in {} of core time.\n",
             problem.plan_version, problem.solver, evidence.counted.units_done, problem.units,
             format_percent(evidence.counted.units_done, problem.units),
             format_duration(evidence.counted.core_seconds));
}

std::string tell_evidence(const ledger::Problem& problem, const Evidence& evidence) {
  const auto extent = [&](const Tally& tally) {
    return fmt::format(
        "{} ({}), with {} of the {}", format_quantity(tally.units_done, "unit"),
        format_percent(tally.units_done, problem.units),
        format_percent(static_cast<double>(tally.sum), static_cast<double>(evidence.counted.sum)),
        evidence.counted.units_done == problem.units ? "count" : "sum so far");
  };
  std::string text =
      evidence.confirmed.units_done == 0
          ? "No unit is confirmed by a second run.\n"
          : fmt::format("A second run has confirmed {}.\n", extent(evidence.confirmed));
  for (const auto& [method, tally] : evidence.confirmed_by)
    text += fmt::format("{} agrees on {}, and took {} of core time.\n", method_name(method),
                        extent(tally), format_duration(tally.core_seconds));
  if (const Tally& parts = evidence.parts; parts.units_done > 0)
    text += fmt::format("The kernels agree with a plain search on {}, which hold {} solutions.\n",
                        format_quantity(parts.units_done, "random part"), parts.sum);
  if (!evidence.overruled.empty())
    text += fmt::format("Recounts have overruled a record of {}.\n",
                        format_quantity(evidence.overruled.size(), "unit"));
  const std::string &first = evidence.first_start, &last = evidence.last_start;
  if (!first.empty())
    text +=
        fmt::format("The work comes from {} on {}, started {}.\n",
                    format_quantity(evidence.runs, "run"), format_quantity(evidence.hosts, "host"),
                    first == last ? "at " + first : fmt::format("between {} and {}", first, last));
  if (!evidence.builds.empty())
    text += fmt::format("Builds: {}.\nCPUs: {}.\n", list_with_times(evidence.builds),
                        list_with_times(evidence.processors));
  return text;
}

Json& add_keys(Json& json, const Evidence& evidence) {
  std::vector<Json> methods, builds, cpus;
  for (const auto& [method, tally] : evidence.confirmed_by)
    methods.emplace_back()
        .set("method", method)
        .set("units", std::uint64_t{tally.units_done})
        .set("count", to_string(tally.sum))
        .set("core_seconds", tally.core_seconds);
  for (const auto& [build, seconds] : evidence.builds)
    builds.emplace_back()
        .set("version", text_or_null(build.version))
        .set("commit", text_or_null(build.commit))
        .set("compiler", text_or_null(build.compiler))
        .set("core_seconds", seconds);
  for (const auto& [processor, seconds] : evidence.processors)
    cpus.emplace_back()
        .set("cpu", text_or_null(processor.cpu))
        .set("isa", text_or_null(processor.isa))
        .set("core_seconds", seconds);
  return json.set("units_confirmed", std::uint64_t{evidence.confirmed.units_done})
      .set("confirmed_count", to_string(evidence.confirmed.sum))
      .set("confirmed_by", methods)
      .set("parts_audited", std::uint64_t{evidence.parts.units_done})
      .set("units_overruled", std::uint64_t{evidence.overruled.size()})
      .set("runs", std::uint64_t{evidence.runs})
      .set("builds", builds)
      .set("cpus", cpus);
}

}  // namespace nqueens::app
