// The keys of the manual. A count is a decimal string, since it can pass 2^53.
#include "nqueens/operations/json.hpp"

#include <cmath>

#include "nqueens/operations/status.hpp"

namespace nqueens {
namespace {

using support::Json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <class Items, class Convert>
Json list_of(const Items& items, Convert convert) {
  std::vector<Json> list;
  list.reserve(items.size());
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}

Json& add_time(Json& json, const DeviceTime& time) {
  return json.set("core_seconds", time.core_seconds).set("gpu_seconds", time.gpu_seconds);
}

Json& add_coverage(Json& json, const Coverage& coverage) {
  json.set("units_done", coverage.units_done).set("units_total", coverage.units_total);
  return add_time(json, coverage);
}

Json device_json(const DeviceWork& work) {
  return Json().set("name", work.name).set("units", work.units).set("seconds", work.seconds);
}

Json ledger_json(const LedgerStatus& row) {
  Json json;
  json.set("file", row.file)
      .set("method", row.method)
      .set("shard", fmt::format("{}/{}", row.shard.index, row.shard.count));
  if (row.range) json.set("units", share_text({.range = row.range}));
  return json.set("units_done", row.units_done)
      .set("share_units", row.share_units)
      .set("damaged_lines", row.damaged_lines)
      .set("plan", row.plan)
      .set("host", or_null(row.host))
      .set("device", row.device)
      .set("share_per_hour", or_null(row.share_per_hour))
      .set("running", row.running)
      .set("idle_seconds", or_null(row.idle_seconds))
      .set("seconds_left", or_null(row.seconds_left));
}

Json plan_json(const PlanStatus& plan) {
  std::vector<Json> methods, builds, cpus, gpus, retired, missing, missing_of_audits;
  for (const auto& [method, units] : plan.confirmed_by)
    add_time(methods.emplace_back()
                 .set("method", method)
                 .set("units", units.items)
                 .set("count", to_string(units.count)),
             units);
  for (const auto& [build, time] : plan.builds)
    add_time(builds.emplace_back()
                 .set("version", or_null(build.version))
                 .set("commit", or_null(build.commit))
                 .set("compiler", or_null(build.compiler)),
             time);
  for (const auto& [processor, seconds] : plan.processors)
    cpus.emplace_back()
        .set("cpu", or_null(processor.cpu))
        .set("isa", or_null(processor.isa))
        .set("core_seconds", seconds);
  for (const auto& [name, seconds] : plan.gpus)
    gpus.emplace_back().set("name", name).set("gpu_seconds", seconds);
  for (const auto& [name, units] : plan.retired_gpus)
    retired.emplace_back().set("name", name).set("units_unconfirmed", units);
  for (const auto& [method, shares] : plan.missing_shards)
    for (const Share& share : shares)
      (method == ledger::kCounting ? missing : missing_of_audits).emplace_back(share_text(share));

  Json json = to_json(static_cast<const Total&>(plan));
  json.set("objection", or_null(plan.objection)).set("solver", plan.solver).set("plan", plan.plan);
  return add_coverage(json, plan)
      .set("core_seconds_left", or_null(plan.core_seconds_left))
      .set("gpu_seconds_left", or_null(plan.gpu_seconds_left))
      .set("seconds_left", or_null(plan.seconds_left))
      .set("conflicts", plan.conflicts)
      .set("units_confirmed", plan.units_confirmed)
      .set("confirmed_count", to_string(plan.confirmed_count))
      .set("confirmed_by", methods)
      .set("parts_audited", plan.parts.items)
      .set("units_overruled", plan.units_overruled)
      .set("runs", plan.runs)
      .set("builds", builds)
      .set("cpus", cpus)
      .set("gpus", gpus)
      .set("retired_gpus", retired)
      .set("missing_shards", missing)
      .set("missing_audit_shards", missing_of_audits);
}

}  // namespace

Json to_json(const Total& total) {
  const char* const key = total.outcome() == Outcome::kDone     ? "count"
                          : total.outcome() == Outcome::kFailed ? "rejected_count"
                                                                : "partial_count";
  Json json;
  json.set("n", total.size)
      .set(key, to_string(total.partial_count))
      .set("complete", total.complete);
  json.set("known", {});
  switch (total.verdict) {
    case Verdict::kUnchecked:
    case Verdict::kTooLarge: break;
    case Verdict::kMatch: json.set("known", "match"); break;
    case Verdict::kMismatch: json.set("known", "mismatch"); break;
    case Verdict::kPassesWeakChecks: json.set("weak_check", "pass"); break;
    case Verdict::kOffTrend:
    case Verdict::kFailsModulo8: json.set("weak_check", "fail"); break;
  }
  return json;
}

Json& add_keys(Json& json, const Setting& setting) {
  return json.set("plan", setting.plan)
      .set("solver", setting.solver)
      .set("isa", or_null(setting.isa))
      .set("threads", setting.threads == 0 ? Json() : Json(setting.threads));
}

Json to_json(const CountResult& result, const CountOptions& options) {
  Json json = to_json(result);
  if (result.unique)
    json.set("unique", to_string(*result.unique))
        .set("half_turn", to_string(*result.half_turn))
        .set("quarter_turn", to_string(*result.quarter_turn));
  if (options.by_column && result.count)
    json.set("by_column", list_of(result.by_column, to_string));
  if (!result.profile.empty()) json.set("profile", list_of(result.profile, to_string));
  add_keys(json, result).set("seconds", result.seconds);
  json.set("devices", list_of(result.devices, device_json));
  if (result.ledger)
    add_coverage(json, *result.ledger).set("share_complete", result.share.is_whole());
  if (options.campaign)
    json.set("units_counted", result.units_counted).set("units_recounted", result.units_recounted);
  return json;
}

Json to_json(const Estimate& estimate) {
  const auto whole = [](double count) {
    return std::isfinite(count) ? Json(fmt::format("{:.0f}", count)) : Json();
  };
  Json json;
  json.set("n", estimate.size)
      .set("core_seconds", estimate.core_seconds.value)
      .set("core_seconds_low", estimate.core_seconds.low)
      .set("core_seconds_high", estimate.core_seconds.high)
      .set("gpu_seconds", estimate.gpu_seconds.value)
      .set("wall_seconds", estimate.wall_seconds.value)
      .set("count_estimate", whole(estimate.count.value))
      .set("count_estimate_low", whole(estimate.count.low))
      .set("count_estimate_high", whole(estimate.count.high))
      .set("memory_bytes", estimate.memory)
      .set("units_total", estimate.units_total)
      .set("unit_seconds_mean", estimate.mean_unit)
      .set("unit_seconds_max", estimate.longest_unit)
      .set("stop_loses_seconds", estimate.lost_in_a_stop)
      .set("draws", estimate.draws);
  return add_keys(json, estimate).set("seconds", estimate.seconds);
}

Json to_json(const Merged& merged) {
  const ledger::Problem& problem = merged.records.problem();
  Json json = to_json(merged.total).set("solver", problem.solver).set("plan", problem.plan_version);
  return add_coverage(json, merged.records.coverage());
}

Json to_json(const Status& status) {
  const auto with_count = [](const PlanStatus& plan) {
    return plan.count ? plan_json(plan) : plan_json(plan).set("count", {});
  };
  return plan_json(status)
      .set("plans", list_of(status.plans, with_count))
      .set("plans_agree", or_null(status.plans_agree))
      .set("ledgers", list_of(status.ledgers, ledger_json));
}

Json to_json(const AuditResult& result) {
  const auto audited = static_cast<double>(result.units_audited);
  Json json;
  json.set("n", result.total.size).set("method", result.method);
  if (result.method == "parts") json.set("parts_audited", result.parts_audited);
  json.set("units_audited", result.units_audited)
      .set("units_total", result.units_total)
      .set("share", result.units_total == 0 ? 1 : audited / static_cast<double>(result.units_total))
      .set("audited_count", to_string(result.audited_count))
      .set("differing_units",
           list_of(result.differing_units, [](std::uint64_t unit) { return unit; }))
      .set("conflicts", result.conflicts);
  add_keys(json, result)
      .set("seconds", result.seconds)
      .set("complete", result.complete)
      .set("passed", result.passed)
      .set("objection", or_null(result.objection))
      .set("ledger", or_null(result.ledger));
  if (result.seed) json.set("seed", *result.seed);
  return json;
}

}  // namespace nqueens
