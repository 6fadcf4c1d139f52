#include "nqueens/operations/audit.hpp"

#include <algorithm>
#include <cmath>

#include "nqueens/app/options.hpp"
#include "nqueens/app/report.hpp"
#include "support/stopwatch.hpp"

namespace nqueens::app {
namespace {

using ledger::Ledger;
using support::refuse;

// Parts that fill a time limit stop at so many for each unit, so a small board ends early.
constexpr std::uint64_t kMostPartsPerUnit = 4;

struct Arguments {
  std::string path;
  AuditOptions options;
  std::optional<std::uint64_t> sample;
  std::optional<double> sample_share;  // of the recorded units, or for parts of all
  std::optional<Shard> shard;
  std::optional<double> time_limit;
  bool json = false;

  bool of_parts() const { return options.method == AuditMethod::kParts; }
  bool has_sample() const { return sample || sample_share; }
  bool fills_time() const { return of_parts() && time_limit && !has_sample(); }
};

std::uint64_t sample_size(const Arguments& given, const Ledger& ledger) {
  if (given.fills_time()) return kMostPartsPerUnit * ledger.problem().units;
  if (!given.sample_share) return given.sample.value_or(given.options.sample);
  const Unit units = given.of_parts() ? ledger.problem().units : ledger.tally().units_done;
  return std::max(1L, std::lround(*given.sample_share * units));
}

void print_finding(const Arguments& given, const Ledger& ledger, const Finding& finding) {
  if (!given.json) {
    print("unit {}\t{}\t{}\n", finding.unit, finding.recounted,
          finding.wrong.empty() ? "ok" : "DIFFERS");
    flush();
  }
  const bool is_plain = finding.method == name_of(AuditMethod::kPlain);
  for (const ledger::Entry& entry : finding.wrong)
    error("MISMATCH: unit {} is {} by {}, but {} in {}; {}", finding.unit, finding.recounted,
          is_plain ? "the plain method" : "replay", entry.subtotal, ledger.place_of(entry),
          is_plain ? "delete that line and resume"
                   : "replay it on another machine, and delete the line that stands alone");
}

void print_part(const Arguments& given, const ledger::PartRecord& part) {
  if (!given.json) {
    print("part {} of unit {}\t{}\t{}\n", part.index, part.unit, part.sums.plain,
          part.differs() ? "DIFFERS" : "ok");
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
  if (start.checked.units_done > 0)
    note("resuming: {} holds {} of them", support::quote(*given.options.ledger),
         start.checked.units_done);
}

AuditReport audit_with_bar(const Arguments& given, const Ledger& ledger,
                           const std::stop_token& stop, const support::Stopwatch& clock) {
  AuditOptions options = given.options;
  options.sample = sample_size(given, ledger);
  options.shard = given.shard.value_or(Shard{});
  options.is_open_ended = given.fills_time();
  options.counting.stop = stop;
  std::optional<ProgressBar> bar;
  std::uint64_t items_before = 0;
  options.on_start = [&](const AuditReport& start, double share_done) {
    report_faults(ledger);
    announce(given, ledger, start);
    items_before = start.checked.units_done;
    bar.emplace("audit", given.of_parts() ? "parts" : "units", ProgressBar::Pace::kUneven);
    bar->start_from(share_done);
  };
  options.counting.on_progress = [&](const Progress& now) {
    const double time_used = given.fills_time() ? clock.seconds() / *given.time_limit : 0;
    bar->update(std::max(now.fraction, time_used),
                static_cast<double>(now.units_done - items_before));
  };
  options.on_finding = [&](const Finding& finding) { print_finding(given, ledger, finding); };
  options.on_part = [&](const ledger::PartRecord& part) { print_part(given, part); };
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

Exit run(const Arguments& given) {
  if (!given.of_parts() && !given.options.units.empty() &&
      (given.has_sample() || given.options.seed))
    refuse("--unit names the units itself; leave out --sample and --seed");
  if (given.shard && !given.options.ledger)
    refuse("--shard needs --ledger FILE, to keep its results for 'status'");
  const support::Stopwatch clock;
  const Interrupt interrupt(given.time_limit);
  Ledger ledger;
  read_ledger(given.path, ledger);
  try {
    AuditReport report = audit_with_bar(given, ledger, interrupt.token(), clock);
    if (given.fills_time() && interrupt.is_out_of_time() && report.checked.units_done > 0)
      report.is_complete = true;
    if (report.total.outcome() == Outcome::kFailed) explain_rejection(report.total);
    if (!report.is_complete)
      error("{}: {} of the {} chosen {} were audited; {}", interrupt.cause(),
            report.checked.units_done, report.chosen, given.of_parts() ? "parts" : "units",
            given.options.ledger ? "the same command resumes it"
                                 : "an audit with --ledger FILE can be resumed");
    print_report(given, ledger, report, clock.seconds());
    flush();
    return exit_for(report.outcome());
  } catch (const NotRecorded& lack) {
    report_faults(ledger);
    error("{}", lack.what());
    return Exit::kIncomplete;
  }
}

AuditMethod parse_method(std::string_view text) {
  const auto* const name = std::ranges::find(kAuditMethodNames, text);
  if (name == kAuditMethodNames.end())
    refuse("--method must be plain, replay or parts, not {}", support::quote(text));
  return static_cast<AuditMethod>(name - kAuditMethodNames.begin());
}

}  // namespace

void add_audit_command(Program& program) {
  using support::parse_number;
  using Text = const std::string&;
  auto given = std::make_shared<Arguments>();
  AuditOptions& options = given->options;
  Command command =
      program.command("audit", "Compute some of a ledger's work again, by another method",
                      {"nqueens audit q24.ledger --sample 10",
                       "nqueens audit q28.ledger --method replay --sample 1% --ledger audit.ledger",
                       "nqueens audit q30.ledger --method parts --time-limit 1h"});
  command.text("LEDGER", "", "The ledger; it may be in use", given->path, Times::kOnce)
      .option("--method", "NAME",
              "plain (default): whole units, slowly; replay: whole units by the kernels, on "
              "another route; "
              "parts: the kernels against the plain search, on parts of units",
              [&options](Text text) { options.method = parse_method(text); })
      .suggest({kAuditMethodNames.begin(), kAuditMethodNames.end()})
      .option("--sample", "K",
              "This many recorded units at random, a share such as 10%, or all; or this many parts "
              "(default: 3, or the parts that fit --time-limit)",
              [given](Text text) {
                if (text == "all" || text.ends_with('%'))
                  given->sample_share =
                      text == "all" ? 1 : support::parse_percent(text, "--sample");
                else
                  given->sample =
                      parse_number(text, "--sample, if not 'all' or a share,", 1, kMaxUnits);
              })
      .number("--seed", "S", "Repeats a sample (default: a fresh one, or 0 for a shard)",
              options.seed, {})
      .option(
          "--unit", "I", "This unit, in place of a sample; repeatable",
          [&options](Text text) {
            options.units.insert(parse_number(text, "--unit", 0, kMaxUnits - 1));
          },
          Times::kAny)
      .text("--ledger", "FILE", "Keep the results in this other ledger, and resume from it",
            options.ledger);
  add_shard_option(command, given->shard, "Audit");
  add_time_limit_option(command, given->time_limit);
  add_threads_option(command, options.counting.threads);
  add_isa_option(command, options.counting.isa);
  add_memory_option(command, options.counting.memory);
  add_json_flag(command, given->json);
  command.action([given] { return run(*given); });
}

}  // namespace nqueens::app
