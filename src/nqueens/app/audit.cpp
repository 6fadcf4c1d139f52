// `audit` prints a line for each unit or part that it computes again, and then its verdict.
#include "nqueens/operations/audit.hpp"

#include "nqueens/app/options.hpp"
#include "nqueens/app/report.hpp"

namespace nqueens::app {
namespace {

using ledger::Ledger;
using support::refuse;

struct AuditArguments {
  std::string path;
  AuditRequest request;
  std::optional<Shard> shard;
  std::optional<double> time_limit;
  bool json = false;

  bool of_parts() const { return request.method == kParts; }
};

void print_finding(const AuditArguments& given, const Ledger& ledger, const Finding& finding) {
  if (!given.json && (!is_quiet() || !finding.wrong.empty())) {
    print("unit {}\t{}\t{}\n", finding.unit, finding.recounted,
          finding.wrong.empty() ? "ok" : "DIFFERS");
    flush();
  }
  const bool is_plain = finding.method == kPlain;
  const char* way_out = is_plain
                            ? "delete that line and resume"
                            : "replay it on another machine, and delete the line that stands alone";
  if (ledger::is_folder(given.path))
    way_out = "'count --campaign DIR --recount disputed' settles it";
  for (const ledger::Entry& entry : finding.wrong)
    error("MISMATCH: unit {} is {} by {}, but {} in {}; {}", finding.unit, finding.recounted,
          is_plain ? "the plain method" : "replay", entry.subtotal, ledger.place_of(entry),
          way_out);
}

void print_part(const AuditArguments& given, const Ledger& ledger, const ledger::PartRecord& part) {
  if (!given.json && (!is_quiet() || part.differs())) {
    const char* const agrees = ledger.is_empty(part) ? "empty" : "ok";
    print("part {} of unit {}\t{}\t{}\n", part.index, part.unit, part.sums.plain,
          part.differs() ? "DIFFERS" : agrees);
    flush();
  }
  if (part.differs())
    error(
        "MISMATCH: part {} of unit {} is {} by the plain method, but {} by the kernels; trust no "
        "count from this build on this machine",
        part.index, part.unit, part.sums.plain, part.sums.fast);
}

void announce(const AuditArguments& given, const Audited& audited, const AuditResult& start) {
  std::string what =
      fmt::format("{} of {} units by the method {}", start.chosen, start.units_total, start.method);
  if (given.of_parts())
    what = fills_time(given.request) ? "parts until the time is up"
                                     : support::format_quantity(start.chosen, "part");
  note("auditing {}{}{}", what, given.shard ? ", as " + describe(Share{*given.shard}) : "",
       start.seed ? fmt::format(", with --seed {}", *start.seed) : "");
  if (given.shard && start.chosen == 0) note("this shard gets none of the sample");
  if (audited.campaign && start.items_done() > 0)
    note("the campaign holds {} of them already; another --seed draws others", start.items_done());
  if (!start.ledger) return;
  const std::string file = support::quote(*start.ledger);
  if (!given.request.ledger)
    note("the results go to {}", file);
  else if (start.items_done() > 0 && start.items_done() < start.chosen)
    note("resuming: {} holds {} of them", file, start.items_done());
  else if (start.items_done() > 0)
    note("{} holds all of them, so none is checked again; to repeat them, name another file", file);
}

AuditResult audit_with_bar(const AuditArguments& given, Audited& audited, const TimeLimit& limit) {
  const Ledger& ledger = audited.records;
  std::optional<ProgressBar> bar;
  std::uint64_t items_before = 0;
  const auto on_start = [&](const AuditResult& start, double share_done) {
    report_faults(ledger);
    announce(given, audited, start);
    items_before = start.items_done();
    bar.emplace("audit", given.of_parts() ? "parts" : "units", ProgressBar::Pace::kUneven);
    bar->start_from(share_done);
  };
  AuditRequest request = given.request;
  request.on_progress = [&](const Progress& now) {
    bar->update(now.fraction, static_cast<double>(now.units_done - items_before));
  };
  request.on_warning = warn;
  return audit(audited, request, limit,
               {on_start, [&](const Finding& finding) { print_finding(given, ledger, finding); },
                [&](const ledger::PartRecord& part) { print_part(given, ledger, part); }});
}

std::string_view verdict_on(const Ledger& ledger, const AuditResult& result) {
  if (!result.differing_units.empty()) return "FAILED:";
  if (result.conflicts > 0) return "FAILED: the ledger holds conflicts outside the sample;";
  if (ledger.is_disputed()) return "FAILED: the ledger holds a part that differs;";
  if (!result.objection.empty()) return "FAILED: the ledger's total is wrong;";
  return result.passed ? "passed:" : "incomplete:";
}

void print_verdict(const Ledger& ledger, const AuditResult& result) {
  const std::uint64_t differing = result.differing_units.size(), units = result.units_total;
  if (result.method == kParts)
    return print("{} {} differing in {}, which hold {} solutions\n", verdict_on(ledger, result),
                 support::format_quantity(differing, "unit"),
                 support::format_quantity(result.parts_audited, "part"), result.audited_count);
  const double share =
      units == 0 ? 1 : static_cast<double>(result.units_audited) / static_cast<double>(units);
  print("{} {} differing in {} of {} units; {:.3g}% covered\n", verdict_on(ledger, result),
        differing, result.units_audited, units, 100 * share);
}

std::string way_to_resume(const AuditArguments& given, const Audited& audited) {
  if (audited.campaign || given.request.ledger) return "the same command resumes it";
  if (!audited.results) return "an audit with --ledger FILE can be resumed";
  return fmt::format("add --ledger {} to resume it", support::quote(*audited.results));
}

Exit run_audit(AuditArguments given) {
  AuditRequest& request = given.request;
  if (!given.of_parts() && !request.units.empty() && (request.sample || request.seed))
    refuse("--unit names the units itself; leave out --sample and --seed");
  if (given.shard && !request.ledger)
    refuse("--shard needs --ledger FILE, to keep its results for 'status'");
  request.shard = given.shard.value_or(Shard{});
  request.time_limit = std::optional<TimeLimit::Seconds>(given.time_limit);
  const TimeLimit limit(request.time_limit);  // first, so it has run out when the stop comes
  const Interrupt interrupt(given.time_limit);
  Audited audited = read_to_audit(given.path, request, open_input);
  request.stop = interrupt.token();
  if (!audited.results && !audited.campaign)
    error(
        "the results will not be kept, as neither the ledger's folder nor the working one can be "
        "written; give --ledger FILE");
  try {
    const AuditResult result = audit_with_bar(given, audited, limit);
    if (result.empty_parts > 0)
      note("{} held no solution, and did not count as checked",
           support::format_quantity(result.empty_parts, "part"));
    if (!result.total.objection.empty())
      explain_rejection(result.total, ledger::is_folder(given.path));
    if (!result.complete)
      error("{}: {} of the {} chosen {} were audited; {}", interrupt.cause(), result.items_done(),
            result.chosen, given.of_parts() ? "parts" : "units", way_to_resume(given, audited));
    given.json ? to_json(result).print() : print_verdict(audited.records, result);
    flush();
    return result.passed ? Exit::kDone : result.objection.empty() ? Exit::kIncomplete : Exit::kNo;
  } catch (const NotRecorded& lack) {
    report_faults(audited.records);
    error("{}", lack.what());
    return Exit::kIncomplete;
  }
}

}  // namespace

void add_audit_command(Program& program) {
  using support::parse_number;
  using Text = const std::string&;
  auto given = std::make_shared<AuditArguments>();
  AuditRequest& request = given->request;
  Command command = program.command(
      "audit", "Compute some of a ledger's work again, by another method",
      {"nqueens audit q24.ledger --sample 10", "nqueens audit q28 --method replay --sample 1%",
       "nqueens audit q30.ledger --method parts --time-limit 1h"});
  command
      .text("LEDGER", "", "The ledger, or a campaign's folder; it may be in use", given->path,
            Times::kOnce)
      .option("--method", "NAME",
              "plain (default): whole units, slowly; replay: whole units by the kernels, on "
              "another route; "
              "parts: the kernels against the plain search, on parts of units",
              [&request](Text text) {
                check_audit_method(text, "--method");
                request.method = text;
              })
      .suggest({kAuditMethods.begin(), kAuditMethods.end()})
      .option("--sample", "K",
              "This many recorded units at random, a share such as 10%, or all; or this many parts "
              "(default: 3, or the parts that fit --time-limit)",
              [&request](Text text) {
                parse_sample_size(text, "--sample");
                request.sample = text;
              })
      .number("--seed", "S",
              "Repeats a sample (default: that of the audit that it joins, or a fresh one; 0 for a "
              "shard)",
              request.seed, {})
      .option(
          "--unit", "I", "This unit, in place of a sample; repeatable",
          [&request](Text text) {
            request.units.push_back(parse_number(text, "--unit", 0, kMaxUnits - 1));
          },
          Times::kAny)
      .text("--ledger", "FILE",
            "Keep the results in this other ledger, and resume from it (default: a new file beside "
            "LEDGER)",
            request.ledger);
  command.number("--plan", "V", "The plan to audit in a campaign (default: the first)",
                 request.plan, {1, UINT16_MAX});
  add_shard_option(command, given->shard, "Audit");
  add_time_limit_option(command, given->time_limit);
  add_device_option(command, request.device);
  add_threads_option(command, request.threads);
  add_isa_option(command, request.isa);
  add_memory_option(command, request.memory);
  add_json_flag(command, given->json);
  command.action([given] { return run_audit(*given); });
}

}  // namespace nqueens::app
