#include <algorithm>

#include "nqueens/app/options.hpp"
#include "nqueens/app/report.hpp"
#include "nqueens/operations/audit_rules.hpp"
#include "nqueens/operations/evidence.hpp"
#include "support/stopwatch.hpp"

namespace nqueens::app {
namespace {

using ledger::Ledger;
using support::refuse;

struct Arguments {
  std::string path;
  AuditOptions options;
  SampleSize sample;
  std::optional<Shard> shard;
  std::optional<double> time_limit;
  bool json = false;
  bool names_ledger = false;  // else options.ledger is a new audit file

  bool of_parts() const { return options.method == AuditMethod::kParts; }
  bool fills_time() const { return options.is_open_ended; }
};

void print_finding(const Arguments& given, const Ledger& ledger, const Finding& finding) {
  if (!given.json && (!is_quiet() || !finding.wrong.empty())) {
    print("unit {}\t{}\t{}\n", finding.unit, finding.recounted,
          finding.wrong.empty() ? "ok" : "DIFFERS");
    flush();
  }
  const bool is_plain = finding.method == name_of(AuditMethod::kPlain);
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

void print_part(const Arguments& given, const Ledger& ledger, const ledger::PartRecord& part) {
  if (!given.json && (!is_quiet() || part.differs())) {
    const char* const agrees = is_empty(part, ledger) ? "empty" : "ok";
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

void announce(const Arguments& given, const Ledger& ledger, const AuditReport& start) {
  std::string what = fmt::format("{} of {} units by the method {}", start.chosen,
                                 ledger.problem().units, name_of(given.options.method));
  if (given.of_parts())
    what = given.fills_time() ? "parts until the time is up"
                              : support::format_quantity(start.chosen, "part");
  note("auditing {}{}{}", what, given.shard ? ", as " + describe(Share{*given.shard}) : "",
       start.seed ? fmt::format(", with --seed {}", *start.seed) : "");
  if (given.shard && start.chosen == 0) note("this shard gets none of the sample");
  if (given.options.campaign && start.items_done() > 0)
    note("the campaign holds {} of them already; another --seed draws others", start.items_done());
  if (!given.options.ledger) return;
  const std::string file = support::quote(*given.options.ledger);
  if (!given.names_ledger)
    note("the results go to {}", file);
  else if (start.items_done() > 0 && start.items_done() < start.chosen)
    note("resuming: {} holds {} of them", file, start.items_done());
  else if (start.items_done() > 0)
    note("{} holds all of them, so none is checked again; to repeat them, name another file", file);
}

AuditReport audit_with_bar(const Arguments& given, const Ledger& ledger,
                           const std::stop_token& stop, const support::Stopwatch& clock) {
  AuditOptions options = given.options;
  options.shard = given.shard.value_or(Shard{});
  options.counting.stop = stop;
  std::optional<ProgressBar> bar;
  std::uint64_t items_before = 0;
  options.on_start = [&](const AuditReport& start, double share_done) {
    report_faults(ledger);
    announce(given, ledger, start);
    items_before = start.items_done();
    bar.emplace("audit", given.of_parts() ? "parts" : "units", ProgressBar::Pace::kUneven);
    bar->start_from(share_done);
  };
  options.counting.on_progress = [&](const Progress& now) {
    const double time_used = given.fills_time() ? clock.seconds() / *given.time_limit : 0;
    bar->update(std::max(now.fraction, time_used),
                static_cast<double>(now.units_done - items_before));
  };
  options.on_finding = [&](const Finding& finding) { print_finding(given, ledger, finding); };
  options.on_part = [&](const ledger::PartRecord& part) { print_part(given, ledger, part); };
  options.on_warning = warn;
  return audit(ledger, options);
}

std::string_view verdict_on(const Ledger& ledger, const AuditReport& report) {
  if (!report.differing.empty()) return "FAILED:";
  if (report.total.conflict) return "FAILED: the ledger holds conflicts outside the sample;";
  if (ledger.is_disputed()) return "FAILED: the ledger holds a part that differs;";
  if (report.outcome() == Outcome::kFailed) return "FAILED: the ledger's total is wrong;";
  return report.outcome() == Outcome::kDone ? "passed:" : "incomplete:";
}

void print_report(const Arguments& given, const Ledger& ledger, const AuditReport& report,
                  double seconds) {
  const std::uint64_t units = ledger.problem().units, items = report.checked.units_done;
  const std::uint64_t audited = given.of_parts() ? 0 : items;
  const double share = units == 0 ? 1 : static_cast<double>(audited) / static_cast<double>(units);
  if (!given.json && given.of_parts())
    return print("{} {} differing in {}, which hold {} solutions\n", verdict_on(ledger, report),
                 support::format_quantity(report.differing.size(), "unit"),
                 support::format_quantity(items, "part"), report.checked.sum);
  if (!given.json)
    return print("{} {} differing in {} of {} units; {:.3g}% covered\n", verdict_on(ledger, report),
                 report.differing.size(), audited, units, 100 * share);

  const std::vector<std::uint64_t> differing(report.differing.begin(), report.differing.end());
  Json json;
  json.set("n", report.total.size).set("method", name_of(given.options.method));
  if (given.of_parts()) json.set("parts_audited", items);
  json.set("units_audited", audited)
      .set("units_total", units)
      .set("share", share)
      .set("audited_count", to_string(report.checked.sum))
      .set("differing_units", std::vector<Json>(differing.begin(), differing.end()))
      .set("conflicts", std::uint64_t{ledger.conflicts().size()});
  add_keys(json, report.setting)
      .set("seconds", seconds)
      .set("complete", report.is_complete)
      .set("passed", report.outcome() == Outcome::kDone);
  if (report.seed) json.set("seed", *report.seed);
  json.print();
}

std::string way_to_resume(const Arguments& given) {
  if (given.options.campaign) return "the same command resumes it";
  if (!given.options.ledger) return "an audit with --ledger FILE can be resumed";
  if (given.names_ledger) return "the same command resumes it";
  return fmt::format("add --ledger {} to resume it", support::quote(*given.options.ledger));
}

Exit run(Arguments given) {
  if (!given.of_parts() && !given.options.units.empty() &&
      (given.sample.is_given() || given.options.seed))
    refuse("--unit names the units itself; leave out --sample and --seed");
  if (given.shard && !given.options.ledger)
    refuse("--shard needs --ledger FILE, to keep its results for 'status'");
  const support::Stopwatch clock;
  const Interrupt interrupt(given.time_limit);
  given.names_ledger = given.options.ledger.has_value();
  const Ledger ledger = read_to_audit(given.path, given.options, open_input);
  if (!given.options.ledger && !given.options.campaign)
    error(
        "the results will not be kept, as neither the ledger's folder nor the working one can be "
        "written; give --ledger FILE");
  size_sample(given.options, given.sample, given.time_limit.has_value(), ledger);
  try {
    AuditReport report = audit_with_bar(given, ledger, interrupt.token(), clock);
    if (report.empty_parts > 0)
      note("{} held no solution, and did not count as checked",
           support::format_quantity(report.empty_parts, "part"));
    if (interrupt.is_out_of_time()) end_at_time_limit(given.options, report);
    if (report.total.outcome() == Outcome::kFailed)
      explain_rejection(report.total, ledger::is_folder(given.path));
    if (!report.is_complete)
      error("{}: {} of the {} chosen {} were audited; {}", interrupt.cause(), report.items_done(),
            report.chosen, given.of_parts() ? "parts" : "units", way_to_resume(given));
    print_report(given, ledger, report, clock.seconds());
    flush();
    return exit_for(report.outcome());
  } catch (const NotRecorded& lack) {
    report_faults(ledger);
    error("{}", lack.what());
    return Exit::kIncomplete;
  }
}

}  // namespace

void add_audit_command(Program& program) {
  using support::parse_number;
  using Text = const std::string&;
  auto given = std::make_shared<Arguments>();
  AuditOptions& options = given->options;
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
              [&options](Text text) { options.method = parse_audit_method(text, "--method"); })
      .suggest({kAuditMethodNames.begin(), kAuditMethodNames.end()})
      .option("--sample", "K",
              "This many recorded units at random, a share such as 10%, or all; or this many parts "
              "(default: 3, or the parts that fit --time-limit)",
              [given](Text text) { given->sample = parse_sample_size(text, "--sample"); })
      .number("--seed", "S",
              "Repeats a sample (default: a fresh one, or 0 for a shard and in a campaign)",
              options.seed, {})
      .option(
          "--unit", "I", "This unit, in place of a sample; repeatable",
          [&options](Text text) {
            options.units.insert(parse_number(text, "--unit", 0, kMaxUnits - 1));
          },
          Times::kAny)
      .text("--ledger", "FILE",
            "Keep the results in this other ledger, and resume from it (default: a new file beside "
            "LEDGER)",
            options.ledger);
  command.number("--plan", "V", "The plan to audit in a campaign (default: the first)",
                 options.counting.plan, {1, UINT16_MAX});
  add_shard_option(command, given->shard, "Audit");
  add_time_limit_option(command, given->time_limit);
  add_threads_option(command, options.counting.threads);
  add_isa_option(command, options.counting.isa);
  add_memory_option(command, options.counting.memory);
  add_json_flag(command, given->json);
  command.action([given] { return run(*given); });
}

}  // namespace nqueens::app
